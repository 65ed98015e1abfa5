//! A node's settings as a phrase.

use wiles_project::Project;
use wiles_runtime::tooling::{Args, Expr, Id, NodeKind, Recipient, SetOp, asset_name};
use wiles_runtime::{ActionDecl, Manifest};

use super::title;

/// "Wait 2 s", "Move to last_seen".
pub fn caption(project: &Project, kind: &NodeKind) -> String {
    let name_of = |id: &Id| match project.find(id) {
        Some((path, _)) => words(asset_name(path)),
        None if id.is_empty() => format!("{} …", title(kind)),
        None => format!("Missing {id}"),
    };
    match kind.call() {
        Some((asset, _)) if matches!(kind, NodeKind::Monitor { .. }) => {
            format!("While {}", name_of(asset))
        }
        Some((asset, args)) => with_args(name_of(asset), args),
        None => phrase(project.manifest(), kind),
    }
}

/// "Move to" for `MoveTo` or `move_to`. Acronyms keep their capitals.
pub(super) fn words(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let is_upper = |at: usize| letters.get(at).is_some_and(|letter| letter.is_uppercase());
    let is_lower = |at: usize| letters.get(at).is_some_and(|letter| letter.is_lowercase());
    let starts_word =
        |at: usize| is_upper(at) && (is_lower(at - 1) || is_upper(at - 1) && is_lower(at + 1));
    let mut text = String::new();
    for (at, &letter) in letters.iter().enumerate() {
        match letter {
            '_' => text.push(' '),
            _ if at == 0 => text.extend(letter.to_uppercase()),
            _ if !starts_word(at) => text.push(letter),
            _ if is_upper(at + 1) && !starts_word(at + 1) => text.extend([' ', letter]),
            _ => text.extend([' '].into_iter().chain(letter.to_lowercase())),
        }
    }
    text
}

fn short(expr: &Expr) -> String {
    match expr.as_str().trim() {
        "" => "…".to_owned(),
        text if expr.as_number().is_some() => text.strip_suffix(".0").unwrap_or(text).to_owned(),
        text => text.to_owned(),
    }
}

fn seconds(expr: &Expr) -> String {
    if expr.as_number().is_some() { format!("{} s", short(expr)) } else { short(expr) }
}

fn with_args(name: String, args: &Args) -> String {
    let values: Vec<String> = args.values().map(short).collect();
    if values.is_empty() { name } else { format!("{name} ({})", values.join(", ")) }
}

fn action_phrase(action: &ActionDecl, args: &Args) -> String {
    if action.caption.is_empty() {
        return with_args(words(&action.name), args);
    }
    action.params.iter().fold(action.caption.clone(), |text, param| {
        let value = args.get(&param.name).unwrap_or(&param.default);
        let hole = format!("{{{}}}", param.name);
        let is_left_out = *value == param.default && matches!(value.as_str(), "''" | "\"\"");
        let text = if is_left_out { text.replace(&format!(" {hole}"), "") } else { text };
        text.replace(&hole, &short(value))
    })
}

fn phrase(manifest: &Manifest, kind: &NodeKind) -> String {
    use NodeKind::*;
    let name = title(kind);
    let or_dots = |text: &str| short(&text.into());
    match kind {
        Sequence { shuffle: true } => "Shuffled sequence".to_owned(),
        Selector { shuffle: true } => "Random selector".to_owned(),
        Parallel { succeed_at, .. } if !succeed_at.is_empty() => {
            format!("Parallel, needs {}", short(succeed_at))
        }
        Monitor { test, .. } => format!("While {}", short(test)),
        Repeat { times } | Retry { times } if times.is_empty() => format!("{name} forever"),
        Repeat { times } | Retry { times } => format!("{name} {} times", short(times)),
        Cooldown { secs, .. } | Timeout { secs } => format!("{name} {}", seconds(secs)),
        Chance { probability } => match probability.as_number() {
            Some(odds) => format!("Chance {}%", (odds * 1000.0).round() / 10.0),
            None => format!("Chance {}", short(probability)),
        },
        ForEach { list, item } => format!("For each {item} in {}", short(list)),
        Scope { on_enter: effects, .. } | Scope { on_exit: effects, .. } if !effects.is_empty() => {
            format!("Scope: {}", phrase(manifest, &effects[0]))
        }
        Claim { key, .. } => format!("Claim {}", short(key)),
        Uninterruptible { max_secs } => format!("{name} for {}", seconds(max_secs)),
        Wait { secs, up_to } if up_to.is_empty() => format!("Wait {}", seconds(secs)),
        Wait { secs, up_to } => format!("Wait {} to {}", short(secs), seconds(up_to)),
        Condition { test } => format!("If {}", short(test)),
        Set { key, op, value } => set_phrase(&short(key), *op, &short(value)),
        Lock { key, secs } => format!("Lock {} for {}", short(key), seconds(secs)),
        Send { event, to, .. } => match to {
            Recipient::Me => format!("Send {}", or_dots(event)),
            Recipient::Agent(agent) => format!("Send {} to {}", or_dots(event), short(agent)),
            Recipient::Team => format!("Send {} to team", or_dots(event)),
            Recipient::Radius(far) => format!("Send {} within {}", or_dots(event), short(far)),
        },
        WaitFor { event, or_fail: true, .. } if !event.is_empty() => format!("If told {event}"),
        WaitFor { event, .. } if !event.is_empty() => format!("Wait for {event}"),
        WaitFor { test, .. } => format!("Wait until {}", short(test)),
        Log { text, .. } => format!("Log “{text}”"),
        Action { name, args } => match manifest.actions.iter().find(|a| a.name == *name) {
            Some(action) => action_phrase(action, args),
            None => with_args(name.clone(), args),
        },
        Placeholder { name, args } if !name.is_empty() => with_args(name.clone(), args),
        _ => name,
    }
}

fn set_phrase(key: &str, op: SetOp, value: &str) -> String {
    match op {
        SetOp::Assign => format!("Set {key} to {value}"),
        SetOp::Add => format!("Add {value} to {key}"),
        SetOp::Min => format!("Lower {key} to {value}"),
        SetOp::Max => format!("Raise {key} to {value}"),
        SetOp::Push => format!("Push {value} to {key}"),
        SetOp::Remove => format!("Remove {value} from {key}"),
        SetOp::Clear => format!("Clear {key}"),
    }
}

#[cfg(test)]
mod tests {
    use wiles_runtime::{ParamDecl, Type};

    use super::*;

    #[test]
    fn captions_read_as_phrases() {
        let walk = ActionDecl::new("MoveTo")
            .param(ParamDecl::new("target", Type::Vec2))
            .param(ParamDecl::new("speed", Type::Float).defaults_to("1.5"))
            .caption("Move to {target} at {speed}");
        let manifest = Manifest::new().action(walk).action(ActionDecl::new("LookAround"));
        let manifest = manifest.action(wiles_speech::Cue::chat_action());
        let args = Args::from([("target".to_owned(), "last_seen".into())]);
        let action = |name: &str, args| NodeKind::Action { name: name.to_owned(), args };
        let cases = [
            (NodeKind::Wait { secs: 2.0.into(), up_to: Expr::default() }, "Wait 2 s"),
            (NodeKind::Wait { secs: 0.5.into(), up_to: "rest".into() }, "Wait 0.5 to rest"),
            (NodeKind::Chance { probability: 0.3.into() }, "Chance 30%"),
            (NodeKind::Retry { times: Expr::default() }, "Retry forever"),
            (action("MoveTo", args), "Move to last_seen at 1.5"),
            (action("LookAround", Args::new()), "Look around"),
            (action("Chat", Args::new()), "Chat"),
            (action("Chat", [("topic".to_owned(), "'art'".into())].into()), "Chat 'art'"),
        ];
        for (kind, expected) in cases {
            assert_eq!(phrase(&manifest, &kind), expected);
        }
    }
}

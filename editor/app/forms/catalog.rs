//! Every node that can be added: the built-in kinds, the game's vocabulary and the project's brains.

use egui::Context;
use wiles_project::Project;
use wiles_runtime::tooling::{
    Args, Arity, AssetKind, Expr, Id, NodeKind, Recipient, SetOp, asset_name, quote_name,
};
use wiles_runtime::{FunctionDecl, Type};

use super::caption::words;
use super::declare::typed_action;
use super::kind::args_mut;
use super::lookup::{asset_description, keys_in, params_of};
use crate::theme::{Family, Theme, icon as glyph};
use crate::widgets::Choice;

/// The kind's name as words: "Reactive selector".
pub fn title(kind: &NodeKind) -> String {
    words(kind.name())
}

/// The title, but an action goes by its own name.
pub fn specific_title(kind: &NodeKind) -> String {
    match kind {
        NodeKind::Action { name, .. } if !name.is_empty() => words(name),
        _ => title(kind),
    }
}

pub fn icon(kind: &NodeKind) -> &'static str {
    about(kind).0
}

/// What the node does: in the game's words for an action, and in its author's for a call.
pub fn description<'a>(project: &'a Project, kind: &NodeKind) -> &'a str {
    let own = match kind {
        NodeKind::Action { name, .. } => (project.manifest().actions.iter())
            .find(|action| action.name == *name)
            .map(|action| action.description.as_str()),
        NodeKind::Monitor { .. } => None,
        _ => (kind.call().and_then(|(id, _)| project.find(id)))
            .map(|(_, asset)| asset_description(asset)),
    };
    own.filter(|text| !text.is_empty()).unwrap_or(about(kind).1)
}

#[rustfmt::skip]
fn about(kind: &NodeKind) -> (&'static str, &'static str) {
    use NodeKind::*;
    match kind {
        Sequence { .. } => (glyph::ARROW_RIGHT, "Runs its children in order, until one fails."),
        Selector { .. } => (glyph::QUESTION_MARK, "Tries its children in order, until one succeeds."),
        ReactiveSequence { .. } => (glyph::ARROW_FAT_LINES_RIGHT, "A sequence that checks its earlier children again on every tick, and stops the running one when they fail."),
        ReactiveSelector { .. } => (glyph::RANKING, "Priorities: tries its earlier children again on every tick, and one that can run interrupts the later one."),
        Parallel { .. } => (glyph::ARROWS_SPLIT, "Runs all its children at once, until enough succeed or fail."),
        Monitor { .. } => (glyph::EYE, "Runs its child while a condition holds, and stops it the moment that it does not."),
        Invert {} => (glyph::SWAP, "Turns its child's success into failure, and failure into success."),
        ForceSuccess {} => (glyph::CHECK_CIRCLE, "Succeeds when its child finishes, however that went."),
        ForceFailure {} => (glyph::X_CIRCLE, "Fails when its child finishes, however that went."),
        Repeat { .. } => (glyph::REPEAT, "Loops its child a number of times or forever, until it fails."),
        Retry { .. } => (glyph::ARROW_CLOCKWISE, "Runs its child again when it fails, a number of times or forever."),
        Cooldown { .. } => (glyph::SNOWFLAKE, "Fails for a time after its child has succeeded."),
        Timeout { .. } => (glyph::TIMER, "Stops its child and fails if it takes too long."),
        Chance { .. } => (glyph::DICE_FIVE, "Runs its child with a probability, and otherwise fails."),
        ForEach { .. } => (glyph::LIST_NUMBERS, "Runs its child for each item of a list, until it fails."),
        Scope { .. } => (glyph::BRACKETS_CURLY, "Applies effects on entry and on exit, even when it is interrupted."),
        Claim { .. } => (glyph::HAND_GRABBING, "Takes a slot in a shared key while its child runs. Fails if others hold them all."),
        Uninterruptible { .. } => (glyph::SHIELD, "Holds off interruptions of its child, for at most a time."),
        Wait { .. } => (glyph::HOURGLASS, "Succeeds after a time, fixed or random."),
        Condition { .. } => (glyph::DIAMOND, "Succeeds if an expression is true, and otherwise fails."),
        Set { .. } => (glyph::PENCIL_SIMPLE, "Writes a blackboard key: sets it, adds to it, or changes a list."),
        Lock { .. } => (glyph::LOCK, "Makes a key ignore writes for a time."),
        Send { .. } => (glyph::PAPER_PLANE_TILT, "Sends an event to this agent, another, the team or those nearby."),
        WaitFor { .. } => (glyph::BELL, "Runs until an event arrives or a condition holds."),
        Log { .. } => (glyph::CHAT_TEXT, "Writes a line to the game's log."),
        Action { .. } => (glyph::LIGHTNING, "Work that the game does."),
        Subtree { .. } => (glyph::TREE_STRUCTURE, "Runs another tree."),
        Utility { .. } => (glyph::CHART_BAR, "Runs a utility set: its best option."),
        StateMachine { .. } => (glyph::FLOW_ARROW, "Runs a state machine."),
        Placeholder { .. } => (glyph::PUZZLE_PIECE, "Stands for something that is not built yet. It fails."),
    }
}

/// What other behaviour-tree editors call the kind, or the nearest thing to it.
fn aliases(kind: &NodeKind) -> &'static [&'static str] {
    use NodeKind::*;
    match kind {
        Selector { .. } => &["fallback", "random selector"],
        ReactiveSequence { .. } => &["dynamic sequence"],
        ReactiveSelector { .. } => &["reactive fallback", "dynamic selector", "priority"],
        Parallel { .. } => &["simple parallel"],
        Monitor { .. } => &["while", "blackboard", "precondition", "observer"],
        Invert {} => &["inverter", "not"],
        ForceSuccess {} => &["always succeed", "succeeder"],
        ForceFailure {} => &["always fail"],
        Repeat { .. } => &["loop", "repeater"],
        Timeout { .. } => &["time limit"],
        Chance { .. } => &["probability"],
        Wait { .. } => &["delay", "sleep"],
        Condition { .. } => &["if", "check var"],
        Set { .. } => &["set blackboard", "set var", "assign"],
        Log { .. } => &["print", "console print"],
        _ => &[],
    }
}

/// With settings that run as they are, where there are such.
fn built_in() -> Vec<NodeKind> {
    use NodeKind::*;
    let none = Expr::default;
    let (text, args) = (String::new, Args::new);
    vec![
        Sequence { shuffle: false },
        Selector { shuffle: false },
        ReactiveSequence { late_abort: false },
        ReactiveSelector { late_abort: false },
        Parallel { succeed_at: none(), fail_at: none() },
        Monitor { test: true.into(), subtree: Id::default(), args: args() },
        Repeat { times: none() },
        Retry { times: 3.into() },
        Cooldown {
            secs: 5.0.into(),
            starts_cooling: false,
            on_failure: false,
            on_abort: false,
            name: text(),
        },
        Timeout { secs: 5.0.into() },
        Chance { probability: 0.5.into() },
        Invert {},
        ForceSuccess {},
        ForceFailure {},
        ForEach { list: none(), item: "item".to_owned() },
        Scope { on_enter: Vec::new(), on_exit: Vec::new() },
        Claim { key: none(), slots: none() },
        Uninterruptible { max_secs: 2.0.into() },
        Wait { secs: 1.0.into(), up_to: none() },
        Condition { test: true.into() },
        Set { key: none(), op: SetOp::Assign, value: none() },
        Lock { key: none(), secs: 1.0.into() },
        Send { event: text(), to: Recipient::Me, payload: none(), delay_secs: none() },
        WaitFor {
            event: text(),
            test: none(),
            payload_to: none(),
            sender_to: none(),
            or_fail: false,
        },
        Log { text: "Here".to_owned(), values: Vec::new() },
        Placeholder { name: text(), args: args() },
    ]
}

/// A call with its required parameters' names in place, for the designer to replace.
fn call_text(function: &FunctionDecl) -> String {
    let required = function.params.iter().filter(|param| param.default.is_empty());
    let names: Vec<String> = required.map(|param| quote_name(&param.name)).collect();
    let name = quote_name(&function.name);
    if names.is_empty() { name } else { format!("{name}({})", names.join(", ")) }
}

/// The nodes that the asset at `path` can use, as far as `accept` makes a value of them.
/// What is picked goes to [`super::declare::declare_if_new`].
pub fn kind_choices<T>(
    ctx: &Context,
    project: &Project,
    path: &str,
    accept: impl Fn(NodeKind) -> Option<T>,
) -> Vec<Choice<T>> {
    let (mut choices, theme) = (Vec::new(), Theme::of(ctx));
    let mut offer = |kind: NodeKind, name: String, group: &str, own_words: &str| {
        let about = if own_words.is_empty() { description(project, &kind) } else { own_words };
        let (icon, color) = (icon(&kind), theme.family(Family::of(&kind)));
        let aliases = if name == title(&kind) { aliases(&kind) } else { &[] };
        choices.extend(accept(kind).map(|value| {
            let choice = Choice::new(value, name).icon(icon).icon_color(color);
            choice.group(group).description(about).aliases(aliases)
        }));
    };
    for kind in built_in() {
        let group = match kind.arity() {
            Arity::Many if !matches!(kind, NodeKind::Placeholder { .. }) => "Composites",
            Arity::One => "Decorators",
            _ => "Leaves",
        };
        offer(kind.clone(), title(&kind), group, "");
    }

    let manifest = project.manifest();
    let mut actions: Vec<_> = manifest.actions.iter().collect();
    actions.sort_by_key(|action| &action.category);
    for action in actions {
        let kind = NodeKind::Action { name: action.name.clone(), args: Args::new() };
        let group = if action.category.is_empty() { "Actions" } else { &action.category };
        offer(kind, words(&action.name), group, "");
    }

    let asked = manifest.conditions.iter().map(|asked| (call_text(asked), &asked.description));
    let flags = (keys_in(project, path).filter(|key| key.ty == Type::Bool))
        .map(|key| (format!("{}{}", key.scope.prefix(), quote_name(&key.name)), &key.description));
    for (test, about) in asked.chain(flags) {
        let name = format!("If {test}");
        offer(NodeKind::Condition { test: test.into() }, name, "Conditions", about);
    }

    for (other, brain) in project.assets().filter(|(other, _)| *other != path) {
        let (asset, args) = (brain.id().clone(), Args::new());
        let kind = match brain.kind() {
            AssetKind::Tree => NodeKind::Subtree { asset, args },
            AssetKind::Utility => NodeKind::Utility { asset, args },
            AssetKind::Fsm => NodeKind::StateMachine { asset, args },
            _ => continue,
        };
        let name = format!("{} ({})", words(asset_name(other)), brain.kind().noun());
        offer(kind, name, "This project's brains", "");
    }

    if let Some((name, kind)) = typed_action(ctx, project) {
        choices.extend(accept(kind).map(|value| {
            Choice::new(value, format!("Declare the action {name}"))
                .icon(glyph::PLUS)
                .description("Plans it in host.ron, for the game to code later.")
                .offered_for_any_query()
        }));
    }
    choices
}

/// Gives `new` those of `old`'s arguments that it has parameters for.
pub fn carry_args(project: &Project, old: &NodeKind, new: &mut NodeKind) {
    let params = params_of(project, new);
    if let (Some(old), Some(new)) = (args_mut(&mut old.clone()), args_mut(new)) {
        old.retain(|name, _| params.iter().any(|param| param.name == *name));
        new.append(old);
    }
}

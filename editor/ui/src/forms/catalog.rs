//! Every node that can be added: the built-in kinds, the game's vocabulary and the project's brains.

use egui::Context;
use wiles_project::Project;
use wiles_project::node::{Setting, about, every_kind, settings, title, words};
use wiles_runtime::tooling::{Args, Arity, Asset, AssetKind, NodeKind, asset_name, quote_name};
use wiles_runtime::{FunctionDecl, Type};

use super::declare::typed_action;
use super::lookup::{asset_description, keys_in, params_of};
use crate::theme::{Family, Theme, icon as glyph};
use crate::widgets::Choice;

/// The title, but an action goes by its own name.
pub fn specific_title(kind: &NodeKind) -> String {
    kind.action().filter(|name| !name.is_empty()).map_or_else(|| title(kind), words)
}

/// What the node does: in the game's words for an action, and in its author's for a call.
pub fn description<'a>(project: &'a Project, path: &str, kind: &NodeKind) -> &'a str {
    let own = match kind {
        NodeKind::Action { name, .. } | NodeKind::GameDecorator { name, .. } => {
            (project.manifest_for(path).actions.iter())
                .find(|action| action.name == *name)
                .map(|action| action.description.as_str())
        }
        NodeKind::Monitor { .. } => None,
        _ => (kind.call().and_then(|(id, _)| project.find(id)))
            .map(|(_, asset)| asset_description(asset)),
    };
    own.filter(|text| !text.is_empty()).unwrap_or(about(kind).help)
}

pub fn icon(kind: &NodeKind) -> &'static str {
    use NodeKind::*;
    match kind {
        Sequence { .. } => glyph::ARROW_RIGHT,
        Selector { .. } => glyph::QUESTION_MARK,
        ReactiveSequence { .. } => glyph::ARROW_FAT_LINES_RIGHT,
        ReactiveSelector { .. } => glyph::RANKING,
        Parallel { .. } => glyph::ARROWS_SPLIT,
        Monitor { .. } => glyph::EYE,
        Invert {} => glyph::SWAP,
        ForceSuccess {} => glyph::CHECK_CIRCLE,
        ForceFailure {} => glyph::X_CIRCLE,
        Repeat { .. } => glyph::REPEAT,
        Retry { .. } => glyph::ARROW_CLOCKWISE,
        Cooldown { .. } => glyph::SNOWFLAKE,
        Timeout { .. } => glyph::TIMER,
        Chance { .. } => glyph::DICE_FIVE,
        ForEach { .. } => glyph::LIST_NUMBERS,
        Scope { .. } => glyph::BRACKETS_CURLY,
        Claim { .. } => glyph::HAND_GRABBING,
        Uninterruptible { .. } => glyph::SHIELD,
        Wait { .. } => glyph::HOURGLASS,
        Condition { .. } => glyph::DIAMOND,
        Set { .. } => glyph::PENCIL_SIMPLE,
        Lock { .. } => glyph::LOCK,
        SetCooldown { .. } => glyph::SNOWFLAKE,
        Query { .. } => glyph::CROSSHAIR_SIMPLE,
        Send { .. } => glyph::PAPER_PLANE_TILT,
        WaitFor { .. } => glyph::BELL,
        Log { .. } => glyph::CHAT_TEXT,
        Action { .. } => glyph::LIGHTNING,
        Subtree { .. } => glyph::TREE_STRUCTURE,
        Utility { .. } => glyph::CHART_BAR,
        StateMachine { .. } => glyph::FLOW_ARROW,
        Placeholder { .. } => glyph::PUZZLE_PIECE,
        RunLimit { .. } => glyph::NUMBER_CIRCLE_ONE,
        Idle {} => glyph::INFINITY,
        Decorator { .. } => glyph::BRACKETS_ROUND,
        Composite { .. } => glyph::BRACKETS_SQUARE,
        Slot { .. } => glyph::PLUG,
        Switch { .. } => glyph::SIGNPOST,
        GameDecorator { .. } => glyph::CODE,
    }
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
        let help = if own_words.is_empty() { description(project, path, &kind) } else { own_words };
        let (icon, color) = (icon(&kind), theme.family(Family::of(&kind)));
        let aliases = if group == "Conditions" { &[] } else { about(&kind).aliases };
        choices.extend(accept(kind).map(|value| {
            let choice = Choice::new(value, name).icon(icon).icon_color(color);
            choice.group(group).description(help).aliases(aliases)
        }));
    };
    for kind in every_kind() {
        let group = match kind.arity() {
            _ if matches!(kind, NodeKind::Query { .. }) => "Leaves",
            // These are offered below, each with what it runs.
            _ if kind.call().is_some() || kind.action().is_some() => continue,
            _ if Family::of(&kind) == Family::Composite => "Composites",
            Arity::One => "Decorators",
            Arity::None | Arity::Many => "Leaves",
        };
        offer(kind.clone(), title(&kind), group, "");
    }

    let manifest = project.manifest_for(path);
    let mut actions: Vec<_> = manifest.actions.iter().collect();
    actions.sort_by_key(|action| (&action.category, !action.decorator));
    for action in actions {
        let (name, args) = (action.name.clone(), Args::new());
        let (kind, usual) = match action.decorator {
            true => (NodeKind::GameDecorator { name, args }, "The game's decorators"),
            false => (NodeKind::Action { name, args }, "Actions"),
        };
        let group = if action.category.is_empty() { usual } else { &action.category };
        offer(kind, words(&action.name), group, "");
    }

    let asked = manifest.conditions.iter().map(|asked| (call_text(asked), &asked.description));
    let flags = (keys_in(project, path).filter(|key| key.ty == Type::Bool))
        .map(|key| (format!("{}{}", key.scope.prefix(), quote_name(&key.name)), &key.description));
    for (test, about) in asked.chain(flags) {
        let name = format!("If {test}");
        offer(NodeKind::Condition { test: test.into() }, name, "Conditions", about);
    }

    let arity =
        |brain: &Asset| if let Asset::Tree(tree) = brain { tree.arity() } else { Arity::None };
    let brains = project.all_for::<Asset>(path).filter(|(other, _)| *other != path);
    let mut brains: Vec<_> = brains.map(|(other, brain)| (arity(brain), other, brain)).collect();
    brains.sort_by_key(|(arity, ..)| *arity == Arity::None);
    for (arity, other, brain) in brains {
        let (asset, args, noun) = (brain.id().clone(), Args::new(), brain.kind().noun());
        let (kind, noun) = match (brain.kind(), arity) {
            (_, Arity::One) => (NodeKind::Decorator { asset, args }, "decorator"),
            (_, Arity::Many) => (NodeKind::Composite { asset, args }, "composite"),
            (AssetKind::Tree, _) => (NodeKind::Subtree { asset, args }, noun),
            (AssetKind::Utility, _) => (NodeKind::Utility { asset, args }, noun),
            (AssetKind::Fsm, _) => (NodeKind::StateMachine { asset, args }, noun),
            _ => continue,
        };
        let group =
            if arity == Arity::None { "This project's brains" } else { "This project's nodes" };
        offer(kind, format!("{} ({noun})", words(asset_name(other))), group, "");
    }

    if let Some((name, kind)) = typed_action(ctx, project, path) {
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
pub fn carry_args(project: &Project, path: &str, old: &NodeKind, new: &mut NodeKind) {
    let params = params_of(project, path, new);
    if let (Some(old), Some(new)) = (args_mut(&mut old.clone()), args_mut(new)) {
        old.retain(|name, _| params.iter().any(|param| param.name == *name));
        new.append(old);
    }
}

fn args_mut(kind: &mut NodeKind) -> Option<&mut Args> {
    settings(kind).into_iter().find_map(|(_, setting)| match setting {
        Setting::Args(args) => Some(args),
        _ => None,
    })
}

//! The parameters, local keys and loop items that nodes refer to.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use crate::lex::{Token, TokenKind, lex, unquote_name};
use wiles_runtime::tooling::{Expr, Node, NodeKind, Recipient, Tree};
use wiles_runtime::{KeyDecl, ParamDecl};

/// Every expression of a kind, those of its effects too.
fn kind_expressions(kind: &mut NodeKind) -> Vec<&mut Expr> {
    use NodeKind::*;
    match kind {
        Sequence { .. } | Selector { .. } | ReactiveSequence { .. } | ReactiveSelector { .. } => {
            vec![]
        }
        Invert {} | ForceSuccess {} | ForceFailure {} => vec![],
        Repeat { times: one }
        | Retry { times: one }
        | Cooldown { secs: one, .. }
        | Timeout { secs: one }
        | Chance { probability: one }
        | ForEach { list: one, .. }
        | Uninterruptible { max_secs: one }
        | Condition { test: one } => vec![one],
        Parallel { succeed_at: one, fail_at: two }
        | Claim { key: one, slots: two }
        | Wait { secs: one, up_to: two }
        | Set { key: one, value: two, .. }
        | Lock { key: one, secs: two }
        | Send { to: Recipient::Me | Recipient::Team, payload: one, delay_secs: two, .. } => {
            vec![one, two]
        }
        Send {
            to: Recipient::Agent(one) | Recipient::Radius(one),
            payload: two,
            delay_secs: three,
            ..
        }
        | WaitFor { test: one, payload_to: two, sender_to: three, .. } => vec![one, two, three],
        Monitor { test, args, .. } => args.values_mut().chain([test]).collect(),
        Scope { on_enter, on_exit } => {
            on_enter.iter_mut().chain(on_exit).flat_map(kind_expressions).collect()
        }
        Log { values, .. } => values.iter_mut().collect(),
        Action { args, .. }
        | Subtree { args, .. }
        | Utility { args, .. }
        | StateMachine { args, .. }
        | Placeholder { args, .. } => args.values_mut().collect(),
    }
}

pub(super) fn expressions(node: &mut Node) -> impl Iterator<Item = &mut Expr> {
    kind_expressions(&mut node.kind).into_iter().chain([&mut node.weight])
}

pub(super) fn key_expressions(key: &mut KeyDecl) -> [&mut Expr; 4] {
    [&mut key.default, &mut key.derived, &mut key.rise, &mut key.fall]
}

/// The names that are looked up in scope: not members, functions, argument labels or a lambda's item.
fn free_names(text: &str) -> Vec<(Range<usize>, String)> {
    let tokens = lex(text);
    let spelling = |at: usize| tokens.get(at).map_or("", |token| &text[token.span.clone()]);
    let mut lambda_items: Vec<(usize, String)> = Vec::new();
    let mut depth = 0_usize;
    let mut found = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        match spelling(at) {
            "(" | "[" => depth += 1,
            end @ (")" | "]" | ",") => {
                lambda_items.retain(|(opened, _)| *opened < depth);
                depth = depth.saturating_sub(usize::from(end != ","));
            }
            word if token.kind == TokenKind::Name => {
                let name = unquote_name(word);
                match (spelling(at.wrapping_sub(1)), spelling(at + 1)) {
                    (_, "=>") => lambda_items.push((depth, name)),
                    (".", _) | (_, "(") | ("(" | ",", ":") => {}
                    _ if lambda_items.iter().any(|(_, item)| *item == name) => {}
                    _ => found.push((token.span.clone(), name)),
                }
            }
            _ => {}
        }
    }
    found
}

fn names_in<'a>(exprs: impl IntoIterator<Item = &'a mut Expr>) -> Vec<String> {
    exprs.into_iter().flat_map(|expr| free_names(expr.as_str())).map(|(_, name)| name).collect()
}

/// The names that the nodes use.
pub(super) fn used_by<'a>(nodes: impl IntoIterator<Item = &'a Node>) -> BTreeSet<String> {
    nodes.into_iter().flat_map(|node| names_in(expressions(&mut node.clone()))).collect()
}

/// The names that a key's own default, derivation and rates use.
pub(super) fn used_by_key(key: &KeyDecl) -> Vec<String> {
    names_in(key_expressions(&mut key.clone()))
}

/// The tree's declarations of `names`, and of whatever those need in turn.
pub(super) fn declarations(tree: &Tree, names: BTreeSet<String>) -> (Vec<ParamDecl>, Vec<KeyDecl>) {
    let mut waiting: Vec<String> = names.into_iter().collect();
    let mut needed = BTreeSet::new();
    while let Some(name) = waiting.pop() {
        let key = tree.keys.iter().find(|key| key.name == name);
        if needed.insert(name) {
            waiting.extend(key.map(used_by_key).unwrap_or_default());
        }
    }
    (
        tree.params.iter().filter(|param| needed.contains(&param.name)).cloned().collect(),
        tree.keys.iter().filter(|key| needed.contains(&key.name)).cloned().collect(),
    )
}

pub(super) fn declares(tree: &Tree, name: &str) -> bool {
    tree.params.iter().any(|param| param.name == name)
        || tree.keys.iter().any(|key| key.name == name)
}

/// Writes expressions in the place of names, in brackets where they might bind differently.
pub(super) fn substitute(expr: &mut Expr, values: &BTreeMap<String, Expr>) {
    let is_path = |text: &str| {
        let plain =
            |token: &Token| token.kind != TokenKind::Symbol || &text[token.span.clone()] == ".";
        lex(text).iter().all(plain)
    };
    for (span, name) in free_names(expr.as_str()).into_iter().rev() {
        let Some(value) = values.get(&name).map(|value| value.as_str().trim()) else { continue };
        let bare = is_path(value) || expr.as_str().trim().len() == span.len();
        expr.0.replace_range(span, &if bare { value.to_owned() } else { format!("({value})") });
    }
}

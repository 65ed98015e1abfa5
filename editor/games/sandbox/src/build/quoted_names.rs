//! Checks the names that expressions give as text, which the compiler takes on trust.

use wiles_project::Project;
use wiles_project::node::words;
use wiles_runtime::Diagnostic;
use wiles_runtime::tooling::{Expr, TokenKind, asset_name, lex, suggest};
use wiles_space::MapFile;

use crate::files::{Kind, Scenario};

/// What the function's last argument may name, in any scenario.
fn known(project: &Project, function: &str) -> Option<(&'static str, Vec<String>)> {
    let maps = || project.all::<MapFile>().map(|(_, map)| map);
    Some(match function {
        "named" => {
            let markers = maps().flat_map(|map| &map.markers).map(|it| &it.name);
            let areas = maps().flat_map(|map| &map.areas).map(|it| &it.name);
            let spawns = project.all::<Scenario>().flat_map(|(_, it)| &it.spawns);
            let given = markers.chain(areas).chain(spawns.map(|it| &it.name)).cloned();
            let kinds = project.all::<Kind>().map(|(path, _)| words(asset_name(path)));
            ("marker, area or body", given.chain(kinds).collect())
        }
        "route" => {
            let routes = maps().flat_map(|map| &map.routes);
            ("route", routes.flat_map(|it| [it.name.clone(), it.id.to_string()]).collect())
        }
        "is_doing" => {
            ("action", project.manifest().actions.iter().map(|it| it.name.clone()).collect())
        }
        _ => return None,
    })
}

/// A warning, with no place, for each that nothing has.
pub(super) fn check(project: &Project, expr: &Expr) -> Vec<Diagnostic> {
    let (text, mut warnings) = (expr.as_str(), Vec::new());
    // The name before each bracket that is open.
    let (mut calls, mut last) = (Vec::new(), (TokenKind::Symbol, ""));
    for token in lex(text) {
        let word = &text[token.span];
        match word {
            "(" => calls.push(last.1),
            ")" => {
                let literal = (last.0 == TokenKind::Text && !last.1.contains('\\'))
                    .then(|| &last.1[1..last.1.len() - 1]);
                let found = calls.pop().zip(literal);
                warnings.extend(found.and_then(|(call, name)| check_name(project, call, name)));
            }
            _ => {}
        }
        last = (token.kind, word);
    }
    warnings
}

fn check_name(project: &Project, function: &str, name: &str) -> Option<Diagnostic> {
    let (noun, all) = known(project, function)?;
    // Several bodies of one spawn or kind are numbered.
    let stem = name.trim_end_matches(|it: char| it.is_ascii_digit()).trim_end();
    all.iter().all(|it| it != name && (it != stem || function != "named")).then(|| {
        let remedy = suggest(name, all.iter().map(String::as_str), "Add one, or mend the name.");
        Diagnostic::warning("", format!("no {noun} is named “{name}”"), remedy)
    })
}

//! States and rows in a few words.

use wiles_project::Project;
use wiles_runtime::tooling::{Ending, EventOrder, Fsm, Id, Outcome, Row};

use super::edits;

pub const OUTCOMES: [(Option<Outcome>, &str, &str); 4] = [
    (None, "—", "The row does not wait for the state's behaviour."),
    (Some(Outcome::Finished), "Finished", "The behaviour has succeeded or failed."),
    (Some(Outcome::Success), "Succeeded", "The behaviour has succeeded."),
    (Some(Outcome::Failure), "Failed", "The behaviour has failed."),
];

pub const ENDINGS: [(Option<Ending>, &str, &str); 4] = [
    (None, "No", "An ordinary state."),
    (Some(Ending::Hold), "Holds", "The machine stays here, and rows from any state skip it."),
    (Some(Ending::Success), "Succeeds", "The machine succeeds once the behaviour has finished."),
    (Some(Ending::Failure), "Fails", "The machine fails once the behaviour has finished."),
];

pub const EVENT_ORDERS: [(EventOrder, &str, &str); 2] = [
    (EventOrder::InOrder, "In order", "Each new event in the order sent, innermost machine first."),
    (EventOrder::ByRow, "By row", "The first row that matches any waiting event, one a tick."),
];

pub const HISTORY: &str = "On re-entry, its machine resumes in the state that it was in.";
pub const CHOICE: &str = "Its rows are tried as soon as it is entered.";

/// The names of the states that a row enters within its target, as in " › Ranged".
pub fn entered(project: &Project, fsm: &Fsm, row: &Row) -> String {
    let mut parent = edits::state(fsm, &row.to);
    let step = |id: &Id| {
        parent = parent.and_then(|it| edits::state(edits::nested(project, it)?.1, id));
        format!(" › {}", parent.map_or(id.as_str(), |state| &state.name))
    };
    row.enter.iter().map(step).collect()
}

pub fn state_name<'a>(fsm: &'a Fsm, id: &'a Id) -> &'a str {
    edits::state(fsm, id)
        .map_or(if id.is_empty() { "No state" } else { id.as_str() }, |state| &state.name)
}

pub fn sources(fsm: &Fsm, row: &Row) -> String {
    let list = |ids: &[Id]| ids.iter().map(|id| state_name(fsm, id)).collect::<Vec<_>>().join(", ");
    match (row.from_any, row.from.is_empty(), row.except.is_empty()) {
        (true, _, true) => "Any state".to_owned(),
        (true, _, false) => format!("Any but {}", list(&row.except)),
        (false, true, _) => "No state".to_owned(),
        (false, false, _) => list(&row.from),
    }
}

/// Everything that must hold for the row to fire.
pub fn clauses(row: &Row) -> String {
    let result = OUTCOMES[1..].iter().find(|(outcome, ..)| *outcome == row.result);
    let after = row
        .after_secs
        .as_number()
        .map_or_else(|| row.after_secs.to_string(), |secs| format!("{secs} s"));
    let clauses = [
        (!row.event.is_empty()).then(|| format!("on {}", row.event)),
        (!row.when.is_empty())
            .then(|| row.when.as_str().split_whitespace().collect::<Vec<_>>().join(" ")),
        (!row.after_secs.is_empty()).then(|| format!("after {after}")),
        result.map(|(_, name, _)| name.to_lowercase()),
    ];
    let text = clauses.into_iter().flatten().collect::<Vec<_>>().join(", ");
    if text.is_empty() { "at once".to_owned() } else { text }
}

pub fn sentence(fsm: &Fsm, row: &Row) -> String {
    format!("{} → {}: {}", sources(fsm, row), state_name(fsm, &row.to), clauses(row))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_reads_as_a_phrase() {
        let mut fsm = edits::tests::machine("abc", &["ab>c", "*>a"]);
        let row = &mut fsm.rows[1];
        (row.except, row.event, row.when) = (vec!["b".into()], "hit".into(), "hp <\n 3".into());
        (row.after_secs, row.result) = (2.0.into(), Some(Outcome::Failure));
        assert_eq!(sentence(&fsm, &fsm.rows[0]), "A, B → C: at once");
        assert_eq!(
            sentence(&fsm, &fsm.rows[1]),
            "Any but B → A: on hit, hp < 3, after 2 s, failed"
        );
    }
}

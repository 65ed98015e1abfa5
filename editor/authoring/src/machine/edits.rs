//! Changes to a machine that keep its states, rows and layout in agreement.

use wiles_project::Project;
use wiles_runtime::tooling::{Asset, Fsm, Id, Row, State};
use wiles_ui::sheet::{move_before, unused_name};

pub fn state<'a>(fsm: &'a Fsm, id: &Id) -> Option<&'a State> {
    fsm.states.iter().find(|state| state.id == *id)
}

pub fn state_mut<'a>(fsm: &'a mut Fsm, id: &Id) -> Option<&'a mut State> {
    fsm.states.iter_mut().find(|state| state.id == *id)
}

pub fn initial(fsm: &Fsm) -> Option<&Id> {
    if fsm.initial.is_empty() {
        fsm.states.first().map(|state| &state.id)
    } else {
        Some(&fsm.initial)
    }
}

/// The machine that a parent state runs, and its path.
pub fn nested<'a>(project: &'a Project, state: &State) -> Option<(&'a str, &'a Fsm)> {
    match project.find(state.machine()?)? {
        (path, Asset::Fsm(fsm)) => Some((path, fsm)),
        _ => None,
    }
}

/// Leads `row` to the first of these states, and into the others within it.
pub fn redirect(row: &mut Row, states: &[Id]) {
    if let Some((to, enter)) = states.split_first() {
        (row.to, row.enter) = (to.clone(), enter.to_vec());
    }
}

/// Whether a row is drawn as one label above its target, since an arrow from each source would clutter.
pub fn has_many_sources(row: &Row) -> bool {
    row.from_any || row.from.len() > 2
}

/// Whether `row` is tried while the machine is in `state`.
pub fn leaves(row: &Row, state: &State) -> bool {
    let by_any = state.id != row.to && state.ending.is_none() && !row.except.contains(&state.id);
    row.from.contains(&state.id) || (row.from_any && by_any)
}

/// Adds `template` under a new id, and a name that no other state has.
pub fn add_state(fsm: &mut Fsm, id: Id, template: State, at: (i32, i32)) {
    let name = unused_name(&template.name, fsm.states.iter().map(|state| state.name.as_str()));
    fsm.layout.positions.insert(id.clone(), at);
    fsm.states.push(State { id, name, ..template });
}

/// Adds a row of the lowest priority. Without `from` it leaves any state.
pub fn add_row(fsm: &mut Fsm, id: Id, from: Option<Id>, to: &[Id]) {
    let from_any = from.is_none();
    let row = Row { id, from: from.into_iter().collect(), from_any, ..Default::default() };
    redirect(fsm.rows.push_mut(row), to);
}

/// Removes a state, row, note or group. A state takes along the rows that need it.
pub fn remove(fsm: &mut Fsm, id: &Id) {
    fsm.states.retain(|state| state.id != *id);
    fsm.rows.retain(|row| {
        let only_source =
            !row.from_any && !row.from.is_empty() && row.from.iter().all(|from| from == id);
        row.id != *id && row.to != *id && !only_source
    });
    for row in &mut fsm.rows {
        row.from.retain(|from| from != id);
        row.except.retain(|except| except != id);
    }
    if fsm.initial == *id {
        fsm.initial = Id::default();
    }
    let layout = &mut fsm.layout;
    layout.positions.remove(id);
    layout.collapsed.remove(id);
    layout.notes.retain(|note| note.id != *id);
    layout.groups.retain_mut(|group| {
        group.members.retain(|member| member != id);
        group.id != *id && !group.members.is_empty()
    });
}

/// Reorders the states. The machine starts where it did, even if that was only for being first.
pub fn move_state(fsm: &mut Fsm, from: usize, before: usize) {
    let start = initial(fsm).cloned();
    move_before(&mut fsm.states, from, before);
    if initial(fsm) != start.as_ref() {
        fsm.initial = start.unwrap_or_default();
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;

    /// States named by single letters, and rows such as `"a>b"`, `"ab>c"` and `"*>a"`.
    pub fn machine(states: &str, rows: &[&str]) -> Fsm {
        let ids = |letters: &str| -> Vec<Id> {
            letters.chars().filter(|&c| c != '*').map(|c| Id::new(&c.to_string())).collect()
        };
        let state = |id: Id| State { name: id.as_str().to_uppercase(), id, ..Default::default() };
        let row = |text: &&str| {
            let (from, to) = text.split_once('>').unwrap();
            let (id, from_any) = (Id::new(text), from == "*");
            Row { id, from: ids(from), from_any, to: to.into(), ..Default::default() }
        };
        let states = ids(states).into_iter().map(state).collect();
        Fsm { states, rows: rows.iter().map(row).collect(), ..Default::default() }
    }

    #[test]
    fn deleting_a_state_leaves_no_mention_of_it() {
        let mut fsm = machine("abc", &["a>b", "b>c", "ab>c", "*>b", "*>a", "c>a"]);
        fsm.initial = "b".into();
        fsm.rows[4].except = vec!["b".into()];
        fsm.layout.positions.insert("b".into(), (1, 2));
        remove(&mut fsm, &"b".into());
        let kept: Vec<&str> = fsm.rows.iter().map(|row| row.id.as_str()).collect();
        assert_eq!(kept, ["ab>c", "*>a", "c>a"]);
        assert!(!format!("{fsm:?}").contains("\"b\""), "{fsm:?}");
    }

    #[test]
    fn reordering_states_keeps_the_initial_one() {
        let mut fsm = machine("abc", &[]);
        move_state(&mut fsm, 2, 1);
        assert!(fsm.initial.is_empty());
        move_state(&mut fsm, 0, 3);
        assert_eq!((fsm.states[0].name.as_str(), initial(&fsm)), ("C", Some(&"a".into())));
    }

    #[test]
    fn an_any_row_skips_its_target_its_exceptions_and_final_states() {
        let mut fsm = machine("abcd", &["*>a"]);
        fsm.rows[0].except = vec!["b".into()];
        fsm.states[2].ending = Some(Default::default());
        let left: Vec<bool> = fsm.states.iter().map(|state| leaves(&fsm.rows[0], state)).collect();
        assert_eq!(left, [false, false, false, true]);
    }
}

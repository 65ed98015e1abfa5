//! Where the selected agent is in a machine.

use wiles_runtime::tooling::{AgentView, CallView, Fsm, Id, ItemStatus, Row};

#[derive(Clone, Copy, Default)]
pub struct Activity<'a> {
    view: Option<&'a AgentView>,
    call: Option<&'a CallView>,
    now_secs: f64,
    last_fired: Option<&'a Id>,
}

impl<'a> Activity<'a> {
    pub fn of(view: Option<&'a AgentView>, fsm: &'a Fsm) -> Self {
        view.map_or_else(Self::default, |view| Self::in_call(view, view.call_of(&fsm.id), fsm))
    }

    /// In the machine that this state runs, though others may run the same one.
    pub fn within(&self, state: &Id, nested: &'a Fsm) -> Self {
        let Some((view, own)) = self.view.zip(self.call) else { return Self::default() };
        let is_called = |call: &&CallView| {
            call.caller.as_ref().is_some_and(|(caller, item)| {
                item == state && view.calls.get(*caller).is_some_and(|it| std::ptr::eq(it, own))
            })
        };
        Self::in_call(view, view.calls.iter().find(is_called), nested)
    }

    fn in_call(view: &'a AgentView, call: Option<&'a CallView>, fsm: &'a Fsm) -> Self {
        let activity = Self { view: Some(view), call, now_secs: view.now_secs, last_fired: None };
        let fired =
            fsm.rows.iter().filter_map(|row| Some((activity.secs_since_fired(&row.id)?, row)));
        // Of those that fired in one tick, the last led to the current state.
        let is_past = |row: &Row| !activity.is_current(&row.to);
        let last = fired.min_by(|a, b| a.0.total_cmp(&b.0).then(is_past(a.1).cmp(&is_past(b.1))));
        Self { last_fired: last.map(|(_, row)| &row.id), ..activity }
    }

    pub fn is_current(&self, state: &Id) -> bool {
        self.call
            .and_then(|call| call.items.get(state))
            .is_some_and(|item| item.status == ItemStatus::Running)
    }

    pub fn secs_in(&self, state: &Id) -> Option<f64> {
        let started_secs = self.call?.items.get(state)?.started_secs?;
        self.is_current(state).then_some(self.now_secs - started_secs)
    }

    pub fn is_last_fired(&self, row: &Id) -> bool {
        self.last_fired == Some(row)
    }

    /// Whether `state` ended when `row` last fired, which tells apart the arrows of a row from several.
    pub fn was_left_by(&self, state: &Id, row: &Id) -> bool {
        let ended = |id| self.call?.items.get(id)?.ended_secs;
        ended(state) == ended(row)
    }

    pub fn secs_since_fired(&self, row: &Id) -> Option<f64> {
        Some(self.now_secs - self.call?.items.get(row)?.ended_secs?)
    }
}

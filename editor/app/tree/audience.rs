//! Whose statuses the canvas shows.

use egui::{Label, RichText, Ui};

use super::doc::Doc;

#[derive(Default)]
pub(super) struct Audience {}

impl Audience {
    pub fn show(&mut self, ui: &mut Ui, doc: &mut Doc) {
        let live = doc.cx.live;
        let runs_it = live.view().is_some_and(|view| view.call_of(&doc.tree.id).is_some());
        if let Some(agent) = live.agent().filter(|_| runs_it) {
            ui.add(Label::new(RichText::new(live.agent_name(agent)).weak()).truncate());
        }
    }
}

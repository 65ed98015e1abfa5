//! What the editors that are plain forms have in common.

use egui::{Label, RichText, Ui};

use crate::shell::{Cx, FileKind, Request, Tool};
use crate::theme::{icon, size};
use crate::widgets::{Tone, alert, button, property_row, scrolled};

/// A scrolling column, no wider than a form can be read at.
pub(super) fn page(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    scrolled(ui, |ui| {
        ui.set_max_width(ui.available_width().min(size::FORM_WIDTH));
        contents(ui);
    });
}

pub(super) fn note(ui: &mut Ui, text: &str) {
    ui.add(Label::new(RichText::new(text).weak()).wrap());
}

/// The inspector of an asset whose editor already shows all of it.
pub(super) fn about(ui: &mut Ui, cx: &mut Cx, path: &str) {
    const MOST_PROBLEMS: usize = 5;
    note(ui, FileKind::of(path).purpose());
    property_row(ui, "File", |ui| ui.add(Label::new(path).truncate()));
    for problem in cx.problems(path).take(MOST_PROBLEMS) {
        let tone = if problem.is_error() { Tone::Error } else { Tone::Warning };
        alert(ui, tone, &format!("{}. {}", problem.message, problem.remedy));
    }
    if cx.problems(path).count() > MOST_PROBLEMS
        && button(ui, icon::WARNING, "All problems").clicked()
    {
        cx.request(Request::Show(Tool::Problems));
    }
}

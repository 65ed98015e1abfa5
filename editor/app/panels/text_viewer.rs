//! Shows a file that has no editor of its own.

use egui::{ScrollArea, Ui};

use crate::shell::{Cx, Editor};
use crate::theme::font;
use crate::widgets::padded;

#[derive(Default)]
pub struct TextViewer {
    lines: Vec<String>,
    revision: Option<u64>,
}

impl Editor for TextViewer {
    fn ui(&mut self, ui: &mut Ui, cx: &mut Cx, path: &str) {
        if self.revision.replace(cx.project.revision()) != Some(cx.project.revision()) {
            self.lines =
                cx.project.text(path).unwrap_or_default().lines().map(str::to_owned).collect();
        }
        let height = ui.fonts_mut(|fonts| fonts.row_height(&font::mono()));
        padded(ui, |ui| {
            ScrollArea::both().auto_shrink(false).show_rows(
                ui,
                height,
                self.lines.len(),
                |ui, rows| {
                    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
                    for line in &self.lines[rows] {
                        ui.monospace(line);
                    }
                },
            );
        });
    }

    fn inspector(&mut self, ui: &mut Ui, _: &mut Cx, _: &str) {
        ui.weak("This file is edited as text. Changes to it are picked up at once.");
    }
}

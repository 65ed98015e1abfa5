//! What the Simulation panel shows while a recording, or an experiment's run, is played in.

use egui::{ProgressBar, Ui};

use super::log::clock;
use crate::shell::{Control, Cx};
use crate::theme::{Theme, icon, size};
use crate::widgets::{button, empty_hint};

pub(super) fn progress(ui: &mut Ui, cx: &mut Cx, (tick, end): (u64, u64)) {
    let hint = format!("Replayed {} of {}", clock(tick), clock(end));
    empty_hint(ui, icon::FILM_REEL, "Opening the run", &hint);
    ui.vertical_centered(|ui| {
        let bar = ProgressBar::new(tick as f32 / end.max(1) as f32).fill(Theme::of(ui).accent);
        ui.add_space(size::GAP / 2.0);
        ui.add(bar.desired_width(8.0 * size::ROW).desired_height(6.0));
        ui.add_space(size::GAP);
        if button(ui, icon::STOP, "Stop here").on_hover_text("Opens this much of it.").clicked() {
            cx.control(Control::Pause);
        }
    });
}

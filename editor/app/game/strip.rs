//! What the selected agent has done lately, as a strip to scrub along.

use std::collections::HashSet;

use egui::{Align2, Rect, Sense, Stroke, Ui, WidgetInfo, pos2, vec2};
use wiles_link::tooling::Report;
use wiles_runtime::tooling::asset_name;

use super::GuestRequest;
use super::reports::Reports;
use crate::shell::Cx;
use crate::theme::{Theme, font, size};
use crate::widgets::elided;

const LABEL: &str = "Recent history";
/// The strip does not stretch less history than this to its full width.
const LEAST_SECS: f64 = 20.0;
const LANES: usize = 3;
const HEIGHT: f32 = 48.0;

/// The two outermost states, options or captions, and then the innermost thing that runs.
fn lane_of<'a>(report: &'a Report, lane: usize, assets: &HashSet<&str>) -> Option<&'a str> {
    let (innermost, outer) = report.detail.as_ref()?.activity.split_last()?;
    let mut outer = outer.iter().filter(|step| !assets.contains(step.as_str()));
    if lane + 1 == LANES { Some(innermost) } else { outer.nth(lane) }.map(String::as_str)
}

pub fn show(ui: &mut Ui, cx: &mut Cx, reports: &Reports) {
    let all: Vec<&Report> = reports.all().collect();
    let (Some(first), Some(last), Some(shown)) = (all.first(), all.last(), reports.shown()) else {
        return;
    };
    let theme = Theme::of(ui);
    let room = vec2(ui.available_width(), HEIGHT);
    let (rect, response) = ui.allocate_exact_size(room, Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::slider(true, shown.now_secs, LABEL));
    let span_secs = (last.now_secs - first.now_secs).max(LEAST_SECS);
    let x_of =
        |secs: f64| rect.left() + ((secs - first.now_secs) / span_secs) as f32 * rect.width();
    let secs_at = |x: f32| first.now_secs + f64::from((x - rect.left()) / rect.width()) * span_secs;

    let painter = ui.painter_at(rect.expand(1.0));
    painter.rect_filled(rect, size::RADIUS, theme.canvas);
    let assets: HashSet<&str> = cx.project.assets().map(|(path, _)| asset_name(path)).collect();
    let is_used = |&lane: &usize| all.iter().any(|report| lane_of(report, lane, &assets).is_some());
    let lanes: Vec<usize> = (0..LANES).filter(is_used).collect();
    for (row, &lane) in lanes.iter().enumerate() {
        let lane_height = HEIGHT / lanes.len() as f32;
        let top = rect.top() + row as f32 * lane_height;
        let mut spells =
            all.chunk_by(|a, b| lane_of(a, lane, &assets) == lane_of(b, lane, &assets)).peekable();
        while let Some(spell) = spells.next() {
            let Some(name) = lane_of(spell[0], lane, &assets) else { continue };
            let end_secs = spells.peek().map_or(last.now_secs, |next| next[0].now_secs);
            let (left, right) = (x_of(spell[0].now_secs), x_of(end_secs));
            let block = Rect::from_min_max(pos2(left, top), pos2(right, top + lane_height));
            let color = theme.series(egui::util::hash(name) as usize).gamma_multiply(0.3);
            painter.rect_filled(block.shrink(0.5), 2.0, color);
            if block.width() > size::ROW {
                let text = elided(ui, name, font::small(), theme.strong, block.width() - 6.0);
                let place = Align2::LEFT_CENTER.align_size_within_rect(text.size(), block);
                painter.galley(place.min + vec2(4.0, 0.0), text, theme.strong);
            }
        }
    }
    let color = if reports.is_past() { theme.warning } else { theme.accent };
    painter.vline(x_of(shown.now_secs), rect.y_range(), Stroke::new(2.0, color));

    if let Some(pointer) = response.interact_pointer_pos() {
        cx.ask_guest(GuestRequest::Show(Some(secs_at(pointer.x))));
    }
    response
        .on_hover_text("Click or drag to pause and see the agent as it was. Play returns to now.");
}

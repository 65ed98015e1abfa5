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

/// What each lane shows at one moment.
type Moment<'a> = (f64, [Option<&'a str>; LANES]);

/// The two outermost states, options or captions, and then the leaf that runs.
fn moments<'a>(reports: &[&'a Report], assets: &HashSet<&str>) -> Vec<Moment<'a>> {
    let steps = |report: &&'a Report| report.detail.as_ref().map_or(&[][..], |it| &it.activity);
    let callers = reports.iter().filter_map(|report| steps(report).split_last());
    // A state stays in its lane while nothing runs in it.
    let branches: HashSet<&String> = callers.flat_map(|(_, outer)| outer).collect();
    let moment = |report: &&'a Report| {
        let (outer, leaf) = match steps(report).split_last() {
            Some((last, outer)) if !branches.contains(last) => (outer, Some(last.as_str())),
            _ => (steps(report), None),
        };
        let mut outer = outer.iter().map(String::as_str).filter(|step| !assets.contains(step));
        (report.now_secs, [outer.next(), outer.next(), leaf])
    };
    reports.iter().map(moment).collect()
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
    let moments = moments(&all, &assets);
    let is_used = |&lane: &usize| moments.iter().any(|(_, names)| names[lane].is_some());
    let lanes: Vec<usize> = (0..LANES).filter(is_used).collect();
    for (row, &lane) in lanes.iter().enumerate() {
        let lane_height = HEIGHT / lanes.len() as f32;
        let top = rect.top() + row as f32 * lane_height;
        let mut spells = moments.chunk_by(|(_, a), (_, b)| a[lane] == b[lane]).peekable();
        while let Some(spell) = spells.next() {
            let (start_secs, names) = spell[0];
            let Some(name) = names[lane] else { continue };
            let end_secs = spells.peek().map_or(last.now_secs, |next| next[0].0);
            let (left, right) = (x_of(start_secs), x_of(end_secs));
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

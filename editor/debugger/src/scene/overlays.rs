//! What the editor adds to a game's scene, from what the selected agent knows.

use std::collections::HashMap;

use egui::{Pos2, Shape, Stroke, Ui};
use wiles_authoring::utility::{explain, motive_name};
use wiles_debug::{Axes, Point};
use wiles_lab::timeline::scores::leader;
use wiles_runtime::tooling::{AgentView, CallView, Candidate, KeyView, Part, Utility};
use wiles_runtime::{Entity, Value};
use wiles_ui::pane::Cx;
use wiles_ui::theme::{Theme, icon};
use wiles_ui::widgets::describe;

use super::camera::Camera;
use super::shapes::{Figures, arrow};
use super::tags::Tags;

pub struct Overlays {
    pub activities: bool,
    /// `None` until the user has chosen.
    keys: Option<bool>,
    pub candidates: bool,
}

impl Default for Overlays {
    fn default() -> Self {
        Self { activities: true, keys: None, candidates: true }
    }
}

/// Where values lie on screen.
pub struct Places<'a> {
    pub axes: Axes,
    pub camera: &'a Camera,
    pub figures: &'a Figures<'a>,
}

impl Places<'_> {
    /// With the radius of what is there.
    fn of(&self, value: &Value) -> Option<(Pos2, f32)> {
        let is_y_up = matches!(self.axes, Axes::XRightZDown | Axes::XRightZUp);
        let point = match *value {
            Value::Entity(entity) => return self.figures.get(&entity).map(|it| (it.at, it.radius)),
            // Two numbers in a 3D world are a place on the ground.
            Value::Vec2([x, z]) if is_y_up => Point::from([x, 0.0, z]),
            Value::Vec2(xy) => xy.into(),
            Value::Vec3(xyz) => xyz.into(),
            _ => return None,
        };
        Some((self.camera.to_screen(self.axes.project(point).into()), 3.0))
            .filter(|it| it.0.is_finite())
    }
}

impl Overlays {
    /// The sandbox adds each body's values to its keys, and that many arrows would hide the game.
    fn shows_keys(&self, cx: &Cx) -> bool {
        self.keys.unwrap_or(!cx.live.is_in_sandbox(cx.project))
    }

    pub fn menu(&mut self, ui: &mut Ui, cx: &Cx) {
        ui.checkbox(&mut self.activities, "Activities").on_hover_text("What each agent is doing.");
        let mut shows_keys = self.shows_keys(cx);
        let about = "The places and entities in the selected agent's keys.";
        if ui.checkbox(&mut shows_keys, "Keys").on_hover_text(about).changed() {
            self.keys = Some(shows_keys);
        }
        ui.checkbox(&mut self.candidates, "Candidates")
            .on_hover_text("The targets that the selected agent scores.");
    }

    pub fn paint_candidates(&self, ui: &Ui, tags: &mut Tags, cx: &Cx, places: &Places) {
        if let Some(view) = cx.live.view().filter(|_| self.candidates) {
            candidates(ui, tags, cx, places, view);
        }
    }

    pub fn paint_keys(&self, ui: &Ui, tags: &mut Tags, cx: &Cx, places: &Places) {
        let Some((agent, view)) = cx.live.agent().zip(cx.live.view()) else { return };
        if let Some(own) = places.figures.get(&Entity::Agent(agent)).filter(|_| self.shows_keys(cx))
        {
            keys(ui, tags, places, view, own.at);
        }
    }
}

fn keys(ui: &Ui, tags: &mut Tags, places: &Places, view: &AgentView, from: Pos2) {
    let color = Theme::of(ui).accent;
    let is_in_use = |call: usize| view.calls.get(call).is_some_and(|call| call.running);
    for key in
        view.keys.iter().filter(|key| key.age_secs.is_some() && key.call.is_none_or(is_in_use))
    {
        let Some((at, radius)) = places.of(&key.value) else { continue };
        if at.distance(from) <= radius + 4.0 || is_a_direction(key) {
            continue;
        }
        let stroke = Stroke::new(1.0, color.gamma_multiply(0.7));
        if matches!(key.value, Value::Entity(_)) {
            arrow(ui, from, at + (from - at).normalized() * (radius + 2.0), stroke);
        } else if places.camera.screen.contains(at) {
            ui.painter().line_segment([from, at], Stroke::new(1.0, color.gamma_multiply(0.3)));
            ui.painter().add(Shape::circle_stroke(at, radius, (1.5, color)));
        }
        // On the way there, since the place has a label of its own.
        tags.label_in_place(from.lerp(at, 0.6), &key.name, color);
    }
}

/// A unit vector or a velocity is no place.
fn is_a_direction(key: &KeyView) -> bool {
    let length = match key.value {
        Value::Vec2(parts) => glam::Vec2::from(parts).length(),
        Value::Vec3(parts) => glam::Vec3::from(parts).length(),
        _ => return false,
    };
    (length - 1.0).abs() < 1e-4 || key.unit.contains('/')
}

/// A query is over in a moment, so it is shown for as long as its caller runs, and a little longer.
fn is_current(view: &AgentView, call: &CallView) -> bool {
    const LINGER_SECS: f64 = 1.0;
    let caller = call.caller.as_ref().and_then(|(caller, _)| view.calls.get(*caller));
    let is_recent = call.scores.as_ref().is_some_and(|it| view.now_secs - it.at_secs < LINGER_SECS);
    call.running || call.is_query && (is_recent || caller.is_some_and(|caller| caller.running))
}

/// "Hide: 0.62, chosen" and each motive's share, or why it is barred.
fn finding(cx: &Cx, part: &Part, candidate: &Candidate) -> String {
    let set = cx.project.find(&part.asset).and_then(|(path, _)| cx.project.get::<Utility>(path));
    let option = set.and_then(|set| explain::option_of(set, &part.item));
    let name = wiles_project::part_title(cx.project, part).unwrap_or_default();
    if let Some(why) = option.and_then(|option| explain::why_barred(candidate, option)) {
        return format!("\n{name}: {why}");
    }
    let shares = candidate.motives.iter().map(|it| {
        format!("\n    {:.2}  {}", it.output * it.weight, motive_name(cx.project, &it.motive))
    });
    let chosen = if candidate.chosen { ", chosen" } else { "" };
    format!("\n{name}: {:.2}{chosen}{}", candidate.total, shares.collect::<String>())
}

/// The best that any current set or query makes of each target, from red for the worst to green.
fn candidates(ui: &Ui, tags: &mut Tags, cx: &Cx, places: &Places, view: &AgentView) {
    /// With more, figures would hide the colours, so only the chosen have theirs.
    const MOST_LABELLED: usize = 12;
    let theme = Theme::of(ui);
    let mut by_target: Vec<Vec<(Part, &Candidate)>> = Vec::new();
    let mut by_place = HashMap::new();
    for call in view.calls.iter().filter(|call| is_current(view, call)) {
        for candidate in call.scores.iter().flat_map(|scores| &scores.candidates) {
            let Some((at, radius)) = candidate.target.as_ref().and_then(|it| places.of(it)) else {
                continue;
            };
            let place = [at.x, at.y, radius].map(f32::to_bits);
            let nth = *by_place.entry(place).or_insert_with(|| {
                by_target.push(Vec::new());
                by_target.len() - 1
            });
            let part = Part { asset: call.asset.clone(), item: candidate.option.clone() };
            by_target[nth].push((part, candidate));
        }
    }
    let totals =
        || by_target.iter().flatten().filter(|it| it.1.barred.is_none()).map(|it| it.1.total);
    let (low, high) = (totals().fold(0.0, f32::min), totals().fold(f32::MIN_POSITIVE, f32::max));
    for (index, scorings) in by_target.iter().enumerate() {
        let all: Vec<Candidate> = scorings.iter().map(|it| it.1.clone()).collect();
        let Some((best, target)) = leader(&all).and_then(|it| Some((it, it.target.as_ref()?)))
        else {
            continue;
        };
        let Some((at, radius)) = places.of(target) else { continue };
        let color = match best.barred {
            Some(_) => theme.faint,
            None => theme
                .error
                .lerp_to_gamma(theme.success, ((best.total - low) / (high - low)).clamp(0.0, 1.0)),
        };
        ui.painter().circle_stroke(at, radius + 3.0, (if best.chosen { 3.0 } else { 1.5 }, color));
        match best.barred {
            _ if matches!(target, Value::Entity(_)) => {}
            None => _ = ui.painter().circle_filled(at, radius + 1.0, color),
            Some(_) => {
                for arm in [egui::vec2(radius, radius), egui::vec2(radius, -radius)] {
                    ui.painter().line_segment([at - arm, at + arm], (1.0, color));
                }
            }
        }
        if best.barred.is_none() && (best.chosen || by_target.len() <= MOST_LABELLED) {
            let mark = if best.chosen { icon::CHECK } else { "" };
            tags.label(at, radius + 3.0, format!("{mark} {:.2}", best.total).trim(), color);
        }
        let lines = scorings.iter().map(|(option, it)| finding(cx, option, it));
        let text = format!(
            "Candidate {}{}",
            crate::blackboard::value_text(cx, target),
            lines.collect::<String>()
        );
        describe(ui, ("candidate", index), at, radius + 3.0, &text);
    }
}

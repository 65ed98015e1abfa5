//! Keeps labels legible in a diagram that is zoomed out: those with room grow, and the rest show
//! only their row's number.

use egui::{Rect, vec2};

use super::scene::{LABEL_HEIGHT, Scene, number_width};

/// Text is never drawn at less than this share of its size.
const LEAST_TEXT_SCALE: f32 = 0.9;
/// Further out there is no room even for numbers, and everything shrinks together.
const LEAST_ZOOM: f32 = 0.25;

/// How much larger than the canvas's own scale text is drawn.
pub fn magnification(zoom: f32) -> f32 {
    if zoom < LEAST_ZOOM { 1.0 } else { (LEAST_TEXT_SCALE / zoom).max(1.0) }
}

impl Scene {
    pub fn magnify_labels(&mut self, factor: f32) {
        if std::mem::replace(&mut self.magnified, factor) == factor {
            return;
        }
        self.nested.values_mut().for_each(|nested| nested.scene.magnify_labels(factor));
        if factor == 1.0 {
            let labels = self.arrows.iter_mut().flat_map(|arrow| &mut arrow.labels);
            return labels.for_each(|label| (label.rect, label.is_brief) = (label.home, false));
        }
        // Every number gets a place on its arrow before any label takes more.
        let mut taken: Vec<Rect> = self.cards.iter().copied().chain(self.start_mark).collect();
        let first_label = taken.len();
        for arrow in &mut self.arrows {
            for label in &mut arrow.labels {
                let middle = label.home.center();
                let mut spots = arrow.path.clone();
                spots.sort_by(|a, b| a.distance_sq(middle).total_cmp(&b.distance_sq(middle)));
                let size = vec2(number_width(label.row), LABEL_HEIGHT) * factor;
                let disc = |at| Rect::from_center_size(at, size);
                let free = spots.into_iter().map(disc).find(|disc| is_free(*disc, &taken));
                label.rect = free.unwrap_or(disc(middle));
                taken.push(label.rect);
            }
        }
        let labels = self.arrows.iter_mut().flat_map(|arrow| &mut arrow.labels);
        for (own, label) in (first_label..).zip(labels) {
            let (disc, size) = (label.rect, label.home.size() * factor);
            let places = [
                Rect::from_center_size(disc.center(), size),
                Rect::from_min_size(disc.min, size),
                Rect::from_min_size(disc.max - size, size),
            ];
            taken[own] = Rect::NOTHING;
            let place = places.into_iter().find(|place| is_free(*place, &taken));
            (label.rect, label.is_brief) = (place.unwrap_or(disc), place.is_none());
            taken[own] = label.rect;
        }
    }
}

fn is_free(place: Rect, taken: &[Rect]) -> bool {
    !taken.iter().any(|other| other.intersects(place))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::machine::edits::tests::machine;

    #[test]
    fn no_label_covers_the_mark_of_the_initial_state() {
        let mut fsm = machine("ab", &["b>a"]);
        fsm.rows[0].when = "appetites > 1".into();
        let project = wiles_project::Project::in_memory([("", ""); 0], Default::default());
        let ctx = egui::Context::default();
        wiles_ui::theme::install(&ctx);
        let mut output = ctx.run_ui(Default::default(), |ui| {
            for gap in (170..400).step_by(10) {
                fsm.layout.positions = [("a".into(), (150 + gap, 0)), ("b".into(), (0, 0))].into();
                let mut scene = Scene::new(ui, &project, &fsm, &Default::default(), &[]);
                for factor in [1.0, 1.3, 1.6, 2.0] {
                    scene.magnify_labels(factor);
                    let mark = scene.start_mark.unwrap();
                    assert!(scene.labels().all(|it| !it.rect.intersects(mark)), "{gap} {factor}");
                }
            }
        });
        output.textures_delta.clear();
    }
}

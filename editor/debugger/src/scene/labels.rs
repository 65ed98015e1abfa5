//! What is written over a scene. Where there is no room for all, what matters least is left out.

use std::collections::HashMap;

use egui::{Pos2, Ui, vec2};
use wiles_debug::Shape;
use wiles_debug::tooling::Geometry;
use wiles_runtime::{AgentId, Entity};
use wiles_ui::pane::Live;
use wiles_ui::theme::Theme;

use super::shapes::{Figure, Figures, color_of};
use super::summary;
use super::tags::Tags;

/// In square points. With less of the world for each agent, only the selected one has its details.
const ROOM_FOR_DETAILS: f32 = 45_000.0;
/// The same for bars, which take less.
const ROOM_FOR_BARS: f32 = 8_000.0;

pub struct Labels<'a> {
    pub live: &'a Live,
    pub figures: &'a Figures<'a>,
    pub annotations: Vec<(&'a Shape, Pos2)>,
    /// The world's area on screen for each agent, in square points.
    pub room: f32,
    pub with_activities: bool,
}

impl Labels<'_> {
    fn has_details(&self, entity: Entity) -> bool {
        self.room > ROOM_FOR_DETAILS || self.live.agent().map(Entity::from) == Some(entity)
    }

    /// How far the figure that stands at a tag's place reaches.
    fn radius_at(&self, owner: Entity, at: Pos2) -> f32 {
        self.figures.get(&owner).filter(|it| it.at == at).map_or(0.0, |it| it.radius)
    }

    pub fn bars(&self, ui: &Ui, tags: &mut Tags) {
        let mut stacks: HashMap<(Entity, [i32; 2]), usize> = HashMap::new();
        for &(shape, at) in &self.annotations {
            let Geometry::Bar { fraction, .. } = shape.geometry else { continue };
            let is_an_agents = matches!(shape.owner, Entity::Agent(_));
            if !is_an_agents || self.room > ROOM_FOR_BARS || self.has_details(shape.owner) {
                let height = stacks.entry((shape.owner, [at.x as i32, at.y as i32])).or_default();
                let above =
                    at - vec2(0.0, self.radius_at(shape.owner, at) + 6.0 * (*height + 1) as f32);
                let color = color_of(shape).unwrap_or(Theme::of(ui).series(*height));
                let width = (2.2 * self.radius_at(shape.owner, at)).clamp(22.0, 90.0);
                tags.meter(above, width, fraction.max(0.0), color);
                *height += 1;
            }
        }
    }

    /// The game's own label for it, and what it is doing.
    pub fn agent(&self, ui: &Ui, tags: &mut Tags, agent: AgentId, figure: &Figure) {
        let (live, theme) = (self.live, Theme::of(ui));
        let color = if live.agent() == Some(agent) { theme.accent } else { theme.text };
        let kind = live.spawned_from(agent).filter(|_| self.with_activities);
        let Some(steps) = kind.map(|kind| live.outline(kind, live.activity(agent))) else {
            return figure
                .label
                .into_iter()
                .for_each(|text| tags.label(figure.at, figure.radius, text, color));
        };
        let name = figure.label.map_or_else(|| live.agent_name(agent), str::to_owned);
        let shown = if self.has_details(agent.into()) { steps.len() } else { steps.len().min(1) };
        tags.label(
            figure.at,
            figure.radius,
            &format!("{name} · {}", summary(&steps[..shown])),
            color,
        );
    }

    /// Those that [`Self::agent`] has not written. They stay where the game has put them.
    pub fn others(&self, ui: &Ui, tags: &mut Tags) {
        for &(shape, at) in &self.annotations {
            let Geometry::Label { text, .. } = &shape.geometry else { continue };
            let first = self.figures.get(&shape.owner).and_then(|figure| figure.label);
            if matches!(shape.owner, Entity::Agent(_)) && first == Some(text) {
                continue;
            }
            let color = color_of(shape).unwrap_or(Theme::of(ui).text);
            // One that would cover its own figure goes just below it.
            let figure =
                self.figures.get(&shape.owner).filter(|it| it.at.distance(at) < it.radius + 9.0);
            tags.label_in_place(
                figure.map_or(at, |it| it.at + vec2(0.0, it.radius + 9.0)),
                text,
                color,
            );
        }
    }
}

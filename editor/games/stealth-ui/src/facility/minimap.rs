//! The minimap, and the fog that clears round the player.

use egui::{
    Color32, ColorImage, Rect, Response, Sense, Stroke, StrokeKind, TextureHandle, TextureOptions,
    Ui, WidgetInfo, WidgetType, pos2, vec2,
};
use glam::Vec2;
use wiles_debugger::scene::pen::Pen;
use wiles_stealth::{Map, Role, Sim};
use wiles_ui::theme::{Theme, size};

use super::sight::is_in_sight;
use crate::map::colors::{WorldColors, toned};

const CLEARED_RADIUS: f32 = 8.0;
const PIXELS_PER_METRE: f32 = 10.0;
/// Every graphics card takes a texture this wide.
const MOST_PIXELS: f32 = 2048.0;
const UNEXPLORED: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Minimap {
    shown: Option<((Vec2, Vec2), Fog, TextureHandle)>,
}

impl Minimap {
    /// In the top right corner of `screen`, or filling it.
    pub fn show(&mut self, ui: &Ui, sim: &Sim, screen: Rect, large: bool) -> Response {
        let (theme, (min, max)) = (Theme::of(ui), sim.map().bounds());
        let extent = vec2(max.x - min.x, max.y - min.y);
        let room = screen.shrink(size::GAP);
        let space = if large { room.size() } else { (room.size() * 0.32).min(vec2(340.0, 240.0)) };
        let scale = (space / extent).min_elem().max(0.01);
        let place = if large { egui::Align2::CENTER_CENTER } else { egui::Align2::RIGHT_TOP };
        let rect = place.align_size_within_rect(extent * scale, room);

        let mut shapes = Vec::new();
        let pen = &mut Pen::new(&mut shapes, rect.min - vec2(min.x, min.y) * scale, scale);
        if large {
            pen.add(egui::Shape::rect_filled(screen, 0, theme.canvas.gamma_multiply(0.85)));
        }
        pen.add(egui::Shape::rect_filled(rect, 0, theme.canvas));
        plan(pen, WorldColors::of(ui), sim.map());
        let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
        pen.add(egui::Shape::image(self.fog(ui, sim), rect, whole, theme.popup));
        tokens(pen, WorldColors::of(ui), sim);
        ui.painter().extend(shapes);
        ui.painter().rect_stroke(rect, 2, (1.0, theme.outline), StrokeKind::Outside);

        let response = ui.interact(rect, ui.id().with("minimap"), Sense::CLICK);
        let explored = self.shown.as_ref().map_or(0.0, |it| it.1.explored());
        let name = if large { "Large map" } else { "Minimap" };
        let label = format!("{name}, {:.0}% explored", explored * 100.0);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &label));
        if large { response } else { response.on_hover_text(label) }
    }

    fn fog(&mut self, ui: &Ui, sim: &Sim) -> egui::TextureId {
        self.shown.take_if(|it| it.0 != sim.map().bounds());
        let (_, fog, texture) = self.shown.get_or_insert_with(|| {
            let fog = Fog::over(sim.map().bounds());
            let covered = ColorImage::filled(fog.size, Color32::WHITE);
            (sim.map().bounds(), fog, ui.load_texture("fog", covered, TextureOptions::NEAREST))
        });
        if let Some(patch) = fog.follow(sim.breakout().trail()) {
            texture.set_partial(patch.min, fog.picture(patch), TextureOptions::NEAREST);
        }
        texture.id()
    }
}

fn plan(pen: &mut Pen, colors: &WorldColors, map: &Map) {
    let level = map.level();
    for room in &level.rooms {
        wiles_space_ui::scenery::fill(pen, &room.outline, toned(colors.floor(room.floor), 0.08));
    }
    for obstacle in &level.obstacles {
        pen.convex(obstacle.corners(), colors.wood, Stroke::NONE);
    }
    pen.sides(map.wall_pieces().iter().map(|it| (it.a, it.b)), pen.stroke(0.2, colors.wall));
    for spot in &level.spots {
        pen.disc(spot.at, (2.0 / pen.scale).max(0.5), toned(colors.hiding_spot(), 0.2));
    }
}

/// What shows through the fog: the exits, the player, and whoever the player sees.
fn tokens(pen: &mut Pen, colors: &WorldColors, sim: &Sim) {
    let Some(player) = sim.player() else { return };
    let unit = (3.5 / pen.scale).max(0.7);
    for exit in &sim.map().level().exits {
        pen.edged_block(
            exit.at,
            Vec2::splat(2.0 * unit),
            colors.exit,
            Stroke::new(1.0, colors.ink),
        );
    }
    let others = sim.actors().iter().filter(|it| it.id != player.id);
    for actor in others.filter(|it| is_in_sight(sim, player, it.body.pos)) {
        let color = if actor.marker().is_some() { colors.alarmed } else { colors.role(actor.role) };
        pen.disc(actor.body.pos, 0.7 * unit, color);
    }
    let (pointer, edge) = ([(-1.0, -1.0), (1.6, 0.0), (-1.0, 1.0)], Stroke::new(1.0, colors.ink));
    let pen = &mut pen.frame(player.body.pos, player.body.facing, unit);
    pen.convex(pointer, colors.role(Role::Thief), edge);
}

/// A box of pixels, from `min` up to but not including `max`.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Patch {
    min: [usize; 2],
    max: [usize; 2],
}

struct Fog {
    origin: Vec2,
    pixels_per_metre: f32,
    size: [usize; 2],
    trail: Vec<Vec2>,
    /// For each pixel, the first point of the trail to clear it, so that a rewind can cover it again.
    cleared_by: Vec<u32>,
    cleared: usize,
}

impl Fog {
    fn over((min, max): (Vec2, Vec2)) -> Self {
        let pixels_per_metre = PIXELS_PER_METRE.min(MOST_PIXELS / (max - min).max_element());
        let size = ((max - min) * pixels_per_metre).to_array().map(|it| (it as usize).max(1));
        let cleared_by = vec![UNEXPLORED; size[0] * size[1]];
        Self { origin: min, pixels_per_metre, size, trail: Vec::new(), cleared_by, cleared: 0 }
    }

    fn explored(&self) -> f32 {
        self.cleared as f32 / self.cleared_by.len() as f32
    }

    /// Makes the fog that of `trail`, and gives the box round what may have changed.
    fn follow(&mut self, trail: &[Vec2]) -> Option<Patch> {
        let kept = self.trail.iter().zip(trail).take_while(|(a, b)| a == b).count();
        let undone = self.trail.split_off(kept);
        let patches = undone.iter().chain(&trail[kept..]).map(|&point| self.patch_round(point));
        let changed = patches.reduce(|a, b| Patch {
            min: [0, 1].map(|axis| a.min[axis].min(b.min[axis])),
            max: [0, 1].map(|axis| a.max[axis].max(b.max[axis])),
        })?;
        if !undone.is_empty() {
            for by in self.cleared_by.iter_mut().filter(|by| (kept as u32..UNEXPLORED).contains(by))
            {
                (*by, self.cleared) = (UNEXPLORED, self.cleared - 1);
            }
        }
        trail[kept..].iter().for_each(|&point| self.clear_round(point));
        Some(changed).filter(|it| it.min[0] < it.max[0] && it.min[1] < it.max[1])
    }

    fn patch_round(&self, point: Vec2) -> Patch {
        let corner = |by: f32, past: f32| {
            let pixel = (point - self.origin + by) * self.pixels_per_metre + past;
            [0, 1].map(|axis| (pixel[axis] as usize).min(self.size[axis]))
        };
        Patch { min: corner(-CLEARED_RADIUS, 0.0), max: corner(CLEARED_RADIUS, 1.0) }
    }

    fn clear_round(&mut self, point: Vec2) {
        let (patch, by) = (self.patch_round(point), self.trail.len() as u32);
        let centre = (point - self.origin) * self.pixels_per_metre;
        let radius = CLEARED_RADIUS * self.pixels_per_metre;
        for y in patch.min[1]..patch.max[1] {
            let half = (radius * radius - (y as f32 + 0.5 - centre.y).powi(2)).max(0.0).sqrt();
            let [from, to] = [-half, half].map(|it| ((centre.x + it) as usize).min(self.size[0]));
            for pixel in &mut self.cleared_by[y * self.size[0]..][from..to] {
                if *pixel == UNEXPLORED {
                    (*pixel, self.cleared) = (by, self.cleared + 1);
                }
            }
        }
        self.trail.push(point);
    }

    fn picture(&self, Patch { min, max }: Patch) -> ColorImage {
        let row = |y: usize| &self.cleared_by[y * self.size[0]..][min[0]..max[0]];
        let color =
            |by: &u32| if *by == UNEXPLORED { Color32::WHITE } else { Color32::TRANSPARENT };
        let pixels = (min[1]..max[1]).flat_map(row).map(color).collect();
        ColorImage::new([max[0] - min[0], max[1] - min[1]], pixels)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const GROUND: (Vec2, Vec2) = (Vec2::ZERO, Vec2::new(80.0, 34.0));

    #[test]
    fn only_the_ground_round_a_new_step_is_sent_again() {
        let (mut fog, trail) = (Fog::over(GROUND), [Vec2::new(10.0, 17.0), Vec2::new(40.0, 17.0)]);
        assert_eq!(fog.size, [800, 340]);
        fog.follow(&trail[..1]);
        assert_eq!(fog.follow(&trail[..1]), None);
        assert_eq!(fog.follow(&trail), Some(Patch { min: [320, 90], max: [481, 251] }));
        let discs = 2.0 * std::f32::consts::PI * CLEARED_RADIUS * CLEARED_RADIUS;
        assert!((fog.explored() - discs / (80.0 * 34.0)).abs() < 0.002);
    }

    #[test]
    fn another_past_gives_the_fog_that_it_would_have_had() {
        let [a, b, c] = [Vec2::ZERO, Vec2::new(5.0, 3.0), Vec2::new(79.0, 40.0)];
        let (mut rewound, mut fresh) = (Fog::over(GROUND), Fog::over(GROUND));
        rewound.follow(&[a, b]);
        rewound.follow(&[a, c]);
        fresh.follow(&[a, c]);
        assert!(rewound.cleared_by == fresh.cleared_by && rewound.cleared == fresh.cleared);
    }
}

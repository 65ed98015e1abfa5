//! Paints a level: everything in it that does not move.

mod art;
mod building;
mod floors;
mod furniture;
mod names;
mod terrain;

use std::sync::Arc;

use egui::epaint::{TessellationOptions, Tessellator};
use egui::{Mesh, Pos2, Ui};
use glam::Vec2;
use wiles_debugger::scene::camera::Camera;
use wiles_debugger::scene::pen::Pen;
use wiles_stealth::Map;

pub use self::floors::fill;
use self::names::RoomNames;
use crate::map::colors::WorldColors;

/// Keeps the level as one mesh, which is made again only when it or the zoom changes.
#[derive(Default)]
pub struct Scenery {
    drawing: Option<Drawing>,
    names: RoomNames,
}

struct Drawing {
    map: Arc<Map>,
    look: Look,
    /// Floors have their pattern only between these corners.
    detailed: (Vec2, Vec2),
    origin: Pos2,
    mesh: Arc<Mesh>,
}

#[derive(PartialEq)]
struct Look {
    scale: f32,
    pixels_per_point: f32,
    theme: egui::Theme,
    taken: Vec<usize>,
}

impl Scenery {
    /// `taken` are the indices of the artworks that are missing from their displays.
    pub fn paint(&mut self, ui: &Ui, camera: &Camera, map: &Arc<Map>, taken: Vec<usize>) {
        let (pixels_per_point, theme) = (ui.pixels_per_point(), ui.theme());
        let look = Look { scale: camera.scale, pixels_per_point, theme, taken };
        let (min, max) = camera.visible();
        self.drawing.take_if(|it| !Arc::ptr_eq(&it.map, map)).inspect(|_| self.names.forget());
        self.drawing.take_if(|it| {
            it.look != look || min.cmplt(it.detailed.0).any() || max.cmpgt(it.detailed.1).any()
        });
        let drawing = self.drawing.get_or_insert_with(|| Drawing::new(ui, camera, map, look));
        if drawing.origin != camera.origin() {
            Arc::make_mut(&mut drawing.mesh).translate(camera.origin() - drawing.origin);
            drawing.origin = camera.origin();
        }
        ui.painter().add(Arc::clone(&drawing.mesh));
        self.names.paint(ui, camera, map.level());
    }
}

impl Drawing {
    fn new(ui: &Ui, camera: &Camera, map: &Arc<Map>, look: Look) -> Self {
        let (colors, (min, max)) = (WorldColors::of(ui), camera.visible());
        let slack = (max - min) / 3.0;
        let detailed = (min - slack, max + slack);

        let mut shapes = Vec::new();
        let pen = &mut Pen::new(&mut shapes, camera.origin(), camera.scale);
        let level = map.level();
        level.rooms.iter().for_each(|room| floors::floor(pen, colors, room, detailed));
        building::underfoot(pen, colors, map);
        level.obstacles.iter().for_each(|it| furniture::obstacle(pen, colors, it));
        building::lighting(pen, colors, map);
        building::walls(pen, colors, map);
        for index in 0..level.artworks.len() {
            art::artwork(pen, colors, map, index, look.taken.contains(&index));
        }

        // Without the font atlas's discs, whose places change as it grows.
        let options = TessellationOptions { prerasterized_discs: false, ..Default::default() };
        let mut tessellator = Tessellator::new(look.pixels_per_point, options, [1, 1], Vec::new());
        let mut mesh = Mesh::default();
        shapes.into_iter().for_each(|shape| tessellator.tessellate_shape(shape, &mut mesh));
        Self { map: Arc::clone(map), look, detailed, origin: camera.origin(), mesh: mesh.into() }
    }
}

/// A number from 0 to 1 that looks random and is always the same for the same `seed`.
fn scatter(seed: impl std::hash::Hash) -> f32 {
    (egui::util::hash(seed) >> 40) as f32 / (1 << 24) as f32
}

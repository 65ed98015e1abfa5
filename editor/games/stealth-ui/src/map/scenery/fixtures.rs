//! Vents and exits.

use egui::Stroke;
use glam::Vec2;
use wiles_debugger::scene::pen::Pen;
use wiles_space_ui::scenery::wall_thickness;
use wiles_stealth::{Exit, Map, Vent};

use crate::map::colors::{WorldColors, toned};

/// An exit is drawn as a door in a wall that is at most this far ahead of it.
const EXIT_REACH: f32 = 2.0;

pub(super) fn vent(pen: &mut Pen, colors: &WorldColors, vent: &Vent) {
    pen.line([vent.from, vent.to], pen.stroke(0.45, colors.metal.gamma_multiply(0.35)));
    for mouth in [vent.from, vent.to] {
        let mut pen = pen.frame(mouth, (vent.to - vent.from).to_angle(), 1.0);
        let edge = pen.stroke(0.06, colors.metal);
        pen.edged_block(Vec2::ZERO, (0.6, 0.7), toned(colors.metal, -0.65), edge);
        let slats: &[f32] = if pen.scale > 14.0 { &[-0.15, 0.0, 0.15] } else { &[0.0] };
        for &x in slats {
            pen.line([(x, -0.28), (x, 0.28)], edge);
        }
    }
}

pub(super) fn exit(pen: &mut Pen, colors: &WorldColors, map: &Map, exit: &Exit) {
    let angle = exit.facing_deg.to_radians();
    let wall = map.fan(exit.at, angle, 0.0, EXIT_REACH).first().map(|it| it.distance(exit.at));
    let mut pen = pen.frame(exit.at, angle, 1.0);
    let edge = pen.stroke(0.05, colors.exit);
    pen.edged_block((-0.1, 0.0), (1.1, 1.9), colors.exit.gamma_multiply(0.25), edge);
    pen.convex([(-0.35, -0.5), (0.25, 0.0), (-0.35, 0.5)], colors.exit, Stroke::NONE);
    if let Some(distance) = wall.filter(|&distance| distance < EXIT_REACH - 0.01) {
        pen.block((distance, 0.0), (wall_thickness(&pen) * 1.5, 2.2), colors.exit);
    }
}

//! Walls, doors, light and shadow.

use std::f32::consts::{FRAC_PI_2, TAU};

use egui::{Color32, Mesh, Stroke};
use glam::Vec2;
use wiles_debugger::scene::pen::Pen;
use wiles_space::{Doorway, Layout, Space, Wall, WallPiece};

use super::floors;
use crate::colors::SceneryColors;

/// How far a wall's shadow reaches over the floor.
const SHADOW: f32 = 0.85;
/// In screen points.
const THINNEST_WALL: f32 = 2.0;

/// As it is drawn, in metres.
pub fn wall_thickness(pen: &Pen) -> f32 {
    Wall::THICKNESS.max(THINNEST_WALL / pen.scale)
}

/// What lies flat on the floor.
pub(super) fn underfoot<Kind>(
    pen: &mut Pen,
    colors: &SceneryColors,
    level: &Layout<Kind>,
    space: &Space,
) {
    for doorway in level.doorways {
        pen.line([doorway.from, doorway.to], pen.stroke(Wall::THICKNESS, colors.threshold));
    }
    let mut mesh = Mesh::default();
    for piece in space.wall_pieces().iter().filter(|piece| !piece.glass) {
        let across = (piece.b - piece.a).normalize_or_zero().perp() * SHADOW;
        // A shadow outside the building would only smudge its outline.
        let indoors =
            |side: &Vec2| space.room_at(piece.a.midpoint(piece.b) + *side / 2.0).is_some();
        for side in [across, -across].into_iter().filter(indoors) {
            let first = mesh.vertices.len() as u32;
            for end in [piece.a, piece.b] {
                mesh.colored_vertex(pen.pos(end), colors.shade);
                mesh.colored_vertex(pen.pos(end + side), Color32::TRANSPARENT);
            }
            mesh.add_triangle(first, first + 1, first + 2);
            mesh.add_triangle(first + 1, first + 2, first + 3);
        }
    }
    pen.add(mesh);
}

pub(super) fn lighting<Kind>(
    pen: &mut Pen,
    colors: &SceneryColors,
    level: &Layout<Kind>,
    space: &Space,
) {
    for room in level.rooms.iter().filter(|room| room.dark) {
        floors::fill(pen, &room.outline, colors.darkness);
    }
    for light in level.lights.iter().filter(|light| light.radius > 0.0) {
        let in_dark_room = space.room_at(light.at).is_some_and(|room| level.rooms[room].dark);
        let near = colors.lamplight.gamma_multiply(if in_dark_room { 1.0 } else { 0.3 });
        // The rim stays visible, because the dark begins exactly there.
        let rim = space.fan(light.at, 0.0, TAU, light.radius);
        pen.glow(light.at, &rim, light.radius, [near, near.gamma_multiply(0.22)]);
    }
}

pub(super) fn walls<Kind>(
    pen: &mut Pen,
    colors: &SceneryColors,
    level: &Layout<Kind>,
    space: &Space,
) {
    let thickness = wall_thickness(pen);
    level.doorways.iter().filter(|it| it.door).for_each(|it| doors(pen, colors, it));
    let (panes, solid): (Vec<&WallPiece>, _) = space.wall_pieces().iter().partition(|it| it.glass);
    for pane in panes {
        pen.line([pane.a, pane.b], pen.stroke(thickness, colors.glass.gamma_multiply(0.4)));
        pen.line([pane.a, pane.b], pen.stroke(0.06, colors.glass));
    }
    for piece in solid {
        pen.line([piece.a, piece.b], pen.stroke(thickness, colors.wall));
        pen.disc(piece.a, thickness / 2.0, colors.wall);
        pen.disc(piece.b, thickness / 2.0, colors.wall);
    }
    for doorway in level.doorways {
        let angle = (doorway.to - doorway.from).to_angle();
        for jamb in [doorway.from, doorway.to] {
            let size = (thickness, thickness * 1.7);
            pen.frame(jamb, angle, 1.0).block(Vec2::ZERO, size, colors.wall);
        }
    }
}

/// Two glazed leaves, ajar, with their swings as a plan shows them.
fn doors(pen: &mut Pen, colors: &SceneryColors, doorway: &Doorway) {
    const AJAR: f32 = 0.6;
    let (span, swing) = (doorway.to - doorway.from, colors.glass.gamma_multiply(0.35));
    for (hinge, along, turn) in [(doorway.from, span, 1.0), (doorway.to, -span, -1.0)] {
        let (width, shut) = (along.length() / 2.0, along.to_angle());
        pen.arc(hinge, width, shut, turn * FRAC_PI_2, Stroke::new(0.8, swing));
        let tip = hinge + Vec2::from_angle(shut + turn * AJAR) * width;
        pen.line([hinge, tip], pen.stroke(0.1, colors.glass));
    }
}

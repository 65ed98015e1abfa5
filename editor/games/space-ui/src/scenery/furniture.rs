//! Furniture, rocks and trees, seen from above.

use std::f32::consts::TAU;

use egui::{Color32, Stroke};
use glam::Vec2;
use wiles_debugger::scene::pen::Pen;
use wiles_runtime::tooling::Id;
use wiles_space::geometry::sides;
use wiles_space::{Obstacle, ObstacleKind};

use super::scatter;
use crate::colors::{SceneryColors, toned};

const ORIGIN: Vec2 = Vec2::ZERO;
/// The way that shadows fall.
const FALL: Vec2 = Vec2::new(0.6, 0.8);

pub(super) fn obstacle(pen: &mut Pen, colors: &SceneryColors, obstacle: &Obstacle) {
    let (size, angle) = (obstacle.size.abs(), obstacle.angle_deg.to_radians());
    let radius = size.x / 2.0;
    // What blocks sight is tall, and so throws a longer shadow.
    let fall = FALL * if obstacle.kind.blocks_sight() { 0.3 } else { 0.12 };
    if obstacle.kind.is_round() {
        pen.disc(obstacle.at + fall, radius, colors.shade);
    } else {
        pen.convex(obstacle.corners().map(|corner| corner + fall), colors.shade, Stroke::NONE);
    }
    let pen = &mut pen.frame(obstacle.at, angle, 1.0);
    match obstacle.kind {
        ObstacleKind::Screen => slab(pen, size, colors.wall.lerp_to_gamma(colors.stone, 0.4)),
        ObstacleKind::Crate => packing_case(pen, size, colors.wood),
        ObstacleKind::Table => {
            slab(pen, size, toned(colors.wood, -0.25));
            pen.block(ORIGIN, (size - 0.3).max(size / 2.0), toned(colors.wood, -0.08));
        }
        ObstacleKind::Bench => bench(pen, size, colors),
        ObstacleKind::Column => {
            pen.disc(ORIGIN, radius, toned(colors.stone, -0.25));
            pen.disc(ORIGIN, radius * 0.8, colors.wall);
            pen.ring(ORIGIN, radius * 0.5, pen.stroke(0.04, colors.stone));
        }
        ObstacleKind::Plant => plant(pen, radius, colors, scatter(&obstacle.id) * TAU),
        ObstacleKind::Fountain => fountain(pen, radius, colors),
        ObstacleKind::Rock => rock(pen, radius, colors, &obstacle.id),
        ObstacleKind::Tree => tree(pen, radius, colors, scatter(&obstacle.id) * TAU),
    }
}

fn slab(pen: &mut Pen, size: Vec2, color: Color32) {
    pen.edged_block(ORIGIN, size, color, pen.stroke(0.04, toned(color, -0.35)));
}

fn packing_case(pen: &mut Pen, size: Vec2, wood: Color32) {
    slab(pen, size, wood);
    let (inner, batten) = ((size - 0.35).max(size / 2.0), pen.stroke(0.12, wood));
    pen.block(ORIGIN, inner, toned(wood, -0.22));
    for corner in [inner / 2.0, inner * Vec2::new(0.5, -0.5)] {
        pen.line([corner, -corner], batten);
    }
}

fn bench(pen: &mut Pen, size: Vec2, colors: &SceneryColors) {
    slab(pen, size, toned(colors.wood, -0.3));
    let along = if size.x >= size.y { Vec2::X } else { Vec2::Y };
    let seat = size - size * along * 2.0 / 3.0;
    for place in [-1.0, 0.0, 1.0] {
        pen.block(seat * along * place * 0.97, (seat - 0.12).max(seat / 2.0), colors.upholstery);
    }
}

fn plant(pen: &mut Pen, radius: f32, colors: &SceneryColors, turn: f32) {
    pen.disc(ORIGIN, radius * 0.8, toned(colors.leaf, -0.5));
    for (count, length, tone) in [(9_u8, 1.1, -0.18), (6, 0.75, 0.1)] {
        for leaf in 0..count {
            let angle = turn + TAU * f32::from(leaf) / f32::from(count);
            let mut pen = pen.frame(ORIGIN, angle, radius * length);
            let blade = [(0.0, 0.0), (0.55, -0.22), (1.0, 0.0), (0.55, 0.22)];
            pen.convex(blade, toned(colors.leaf, tone), Stroke::NONE);
        }
    }
}

fn fountain(pen: &mut Pen, radius: f32, colors: &SceneryColors) {
    pen.disc(ORIGIN, radius, colors.stone);
    pen.disc(ORIGIN, radius * 0.85, toned(colors.water, -0.2));
    pen.disc(ORIGIN, radius * 0.78, colors.water);
    for share in [0.42, 0.62] {
        pen.ring(ORIGIN, radius * share, pen.stroke(0.03, toned(colors.water, 0.25)));
    }
    pen.disc(ORIGIN, radius * 0.22, colors.stone);
    pen.disc(ORIGIN, radius * 0.1, toned(colors.water, 0.6));
}

/// Facets round a flat top, each lit by how it faces.
fn rock(pen: &mut Pen, radius: f32, colors: &SceneryColors, id: &Id) {
    const FACETS: u8 = 9;
    let corner = |index: u8| {
        let angle = TAU * (f32::from(index) + scatter((id, index)) * 0.55) / f32::from(FACETS);
        Vec2::from_angle(angle) * radius * (1.0 + 0.1 * scatter((index, id)))
    };
    let (rim, grey): (Vec<Vec2>, _) =
        ((0..FACETS).map(corner).collect(), toned(colors.stone, -0.3));
    let top = |corner: Vec2| corner * 0.55 - FALL * radius * 0.15;
    pen.convex(rim.iter().copied(), grey, pen.stroke(0.05, toned(grey, -0.5)));
    for (a, b) in sides(&rim) {
        let tone = -0.1 - 0.22 * (a + b).normalize_or_zero().dot(FALL);
        pen.convex([a, b, top(b), top(a)], toned(grey, tone), Stroke::NONE);
    }
    pen.convex(rim.iter().copied().map(top), toned(grey, 0.14), Stroke::NONE);
}

/// Tiers of leafy lobes, lighter towards the top.
fn tree(pen: &mut Pen, radius: f32, colors: &SceneryColors, turn: f32) {
    for (count, size, tone) in [(9_u8, 1.06, -0.42), (7, 0.84, -0.2), (5, 0.52, 0.03)] {
        let (middle, color) = (-FALL * radius * (1.06 - size) * 0.3, toned(colors.leaf, tone));
        pen.disc(middle, radius * size * 0.7, color);
        for lobe in 0..count {
            let way = Vec2::from_angle(turn * size + TAU * f32::from(lobe) / f32::from(count));
            pen.disc(middle + way * radius * size * 0.64, radius * size * 0.36, color);
        }
    }
}

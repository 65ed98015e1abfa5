//! Paintings and sculptures. Each gets its own look from its id.

use std::f32::consts::TAU;

use egui::{Color32, Stroke};
use glam::Vec2;
use wiles_debugger::scene::pen::Pen;
use wiles_space_ui::scenery::scatter;
use wiles_stealth::{ArtKind, Artwork, Map};

use crate::map::colors::{WorldColors, toned};

const SPOTLIGHT: f32 = 2.4;

pub(super) fn artwork(pen: &mut Pen, colors: &WorldColors, map: &Map, index: usize, taken: bool) {
    let (artwork, viewpoint) = (&map.level().artworks[index], map.viewpoint(index));
    let angle = artwork.facing_deg.to_radians();
    // In a dark room, only what the agents count as light is drawn as light.
    if map.room_at(viewpoint).is_some_and(|room| !map.level().rooms[room].dark) {
        let lamp = artwork.at.midpoint(viewpoint);
        let glow = [colors.lamplight.gamma_multiply(0.5), Color32::TRANSPARENT];
        pen.glow(lamp, &map.fan(lamp, angle, TAU, SPOTLIGHT), SPOTLIGHT, glow);
    }
    let pen = &mut pen.frame(artwork.at, angle, 1.0);
    match artwork.kind {
        ArtKind::Painting => painting(pen, colors, artwork, taken),
        ArtKind::Sculpture => sculpture(pen, colors, artwork, taken),
    }
}

/// Tilted away from its wall, since from straight above it would be a line.
fn painting(pen: &mut Pen, colors: &WorldColors, artwork: &Artwork, taken: bool) {
    const DEPTH: f32 = 0.55;
    let draw = |purpose: u8| scatter((&artwork.id, purpose));
    let paint = |step: usize| {
        let first = (draw(0) * colors.paints.len() as f32) as usize;
        colors.paints[(first + step) % colors.paints.len()]
    };
    let (middle, width) = (Vec2::new(0.17 + DEPTH / 2.0, 0.0), 1.5 + 0.7 * draw(1));
    pen.block(middle + Vec2::X * 0.08, (DEPTH, width + 0.1), colors.shade);
    pen.block(middle, (DEPTH, width), if taken { colors.ink } else { paint(0) });
    if !taken {
        pen.block(middle + Vec2::X * DEPTH * 0.3, (DEPTH * 0.4, width), paint(3));
        let motif = middle + Vec2::Y * width * (draw(2) - 0.5) * 0.5;
        pen.oval(motif, (DEPTH * 0.28, width * (0.08 + 0.12 * draw(3))), paint(2), Stroke::NONE);
    }
    pen.edged_block(middle, (DEPTH, width), Color32::TRANSPARENT, pen.stroke(0.09, colors.gilt));
}

fn sculpture(pen: &mut Pen, colors: &WorldColors, artwork: &Artwork, taken: bool) {
    const RADIUS: f32 = Artwork::PLINTH_RADIUS;
    pen.disc(Vec2::ZERO, RADIUS + 0.12, colors.shade);
    pen.disc(Vec2::ZERO, RADIUS, toned(colors.stone, 0.45));
    pen.ring(Vec2::ZERO, RADIUS, pen.stroke(0.06, colors.gilt));
    if taken {
        return pen.disc(Vec2::ZERO, RADIUS * 0.6, colors.ink);
    }
    let draw = |purpose: u8| scatter((&artwork.id, purpose));
    let metal = colors.bronze.lerp_to_gamma(colors.gilt, draw(0) * 0.6);
    for limb in 1..=3 {
        let angle = TAU * (f32::from(limb) + draw(limb) * 0.6) / 3.0;
        let mut pen = pen.frame(Vec2::ZERO, angle, 1.0);
        pen.oval((0.2, 0.05), (0.26, 0.11), toned(metal, -0.15), Stroke::NONE);
    }
    pen.disc(Vec2::ZERO, 0.19, metal);
    pen.disc((0.04, -0.04), 0.08, toned(metal, 0.4));
}

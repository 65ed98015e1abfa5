//! Ground that nobody has paved: soft patches of tone, strewn with tufts, pebbles or ripples.

use egui::{Color32, Mesh};
use glam::{IVec2, Vec2};
use wiles_debugger::scene::pen::Pen;
use wiles_space::Floor;
use wiles_space::geometry::{encloses, extent};

use super::floors::{add_convex, between, triangles};
use super::scatter;
use crate::colors::toned;

/// In metres: the tone is chosen afresh this often, and one small thing lies in each square of this.
const PATCH: f32 = 2.5;
const SPACING: f32 = 1.1;
/// In screen points. Anything smaller would only be noise.
const LEAST_PATCH: f32 = 10.0;
const LEAST_SPACING: f32 = 14.0;

/// Drawn only between the corners of `detailed`.
pub(super) fn texture(
    pen: &mut Pen,
    (floor, color): (Floor, Color32),
    outline: &[Vec2],
    detailed: (Vec2, Vec2),
) {
    let squares = |points: &[Vec2], side: f32| {
        let (min, max) = extent(points.iter().copied()).unwrap_or_default();
        let min = (min.max(detailed.0) / side).floor().as_ivec2();
        let max = (max.min(detailed.1) / side).ceil().as_ivec2();
        (min.y..max.y).flat_map(move |y| (min.x..max.x).map(move |x| IVec2::new(x, y)))
    };
    let mut mesh = Mesh::default();
    for triangle in triangles(outline).iter().filter(|_| PATCH * pen.scale >= LEAST_PATCH) {
        for square in squares(triangle, PATCH) {
            let (min, max) = (square.as_vec2() * PATCH, (square + 1).as_vec2() * PATCH);
            let part = between(&between(triangle, Vec2::Y, min.y, max.y), Vec2::X, min.x, max.x);
            add_convex(pen, &mut mesh, &part, |at| {
                toned(color, -0.05).lerp_to_gamma(toned(color, 0.025), noise(at / PATCH))
            });
        }
    }
    pen.add(mesh);
    if SPACING * pen.scale >= LEAST_SPACING {
        for square in squares(outline, SPACING) {
            let draw = |purpose: u8| scatter((square, purpose));
            let at = (square.as_vec2() + Vec2::new(draw(0), draw(1))) * SPACING;
            let tone = if draw(2) < 0.5 { -0.14 } else { 0.08 };
            for piece in pieces(floor).iter().filter(|_| draw(3) < 0.6) {
                let corners = piece.map(|it| at + Vec2::from(it) * (0.7 + 0.6 * draw(4)));
                if corners.iter().all(|&corner| encloses(outline, corner)) {
                    pen.convex(corners, toned(color, tone), egui::Stroke::NONE);
                }
            }
        }
    }
}

/// The convex parts of a tuft, a ripple or a pebble.
fn pieces(floor: Floor) -> &'static [[(f32, f32); 4]] {
    match floor {
        Floor::Grass => &[
            [(-0.08, 0.0), (-0.16, -0.17), (-0.06, -0.07), (-0.03, 0.0)],
            [(-0.03, 0.0), (0.0, -0.25), (0.03, -0.09), (0.03, 0.0)],
            [(0.03, 0.0), (0.07, -0.08), (0.17, -0.15), (0.08, 0.0)],
        ],
        Floor::Sand => &[[(-0.4, 0.06), (-0.1, -0.03), (0.4, -0.04), (0.05, 0.03)]],
        _ => &[[(-0.08, 0.0), (-0.03, -0.06), (0.08, -0.02), (0.03, 0.06)]],
    }
}

/// From 0 to 1, at random on whole coordinates and blended between them.
fn noise(at: Vec2) -> f32 {
    let (corner, share) = (at.floor().as_ivec2(), at - at.floor());
    let row =
        |y: i32| scatter((corner.x, y)) * (1.0 - share.x) + scatter((corner.x + 1, y)) * share.x;
    row(corner.y) * (1.0 - share.y) + row(corner.y + 1) * share.y
}

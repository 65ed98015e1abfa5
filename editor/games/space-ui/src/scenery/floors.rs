//! Floors: a room's outline, filled and paved.

use earcut::Earcut;
use egui::{Color32, Mesh};
use glam::Vec2;
use wiles_debugger::scene::pen::Pen;
use wiles_space::geometry::{encloses, extent, sides};
use wiles_space::{Floor, Room};

use super::scatter;
use crate::colors::{SceneryColors, toned};

/// In screen points. Smaller slabs would only be noise.
const LEAST_SLAB: f32 = 2.5;
/// Joints show between slabs that are at least this many points across.
const LEAST_JOINTED_SLAB: f32 = 7.0;

struct Paving {
    slab: Vec2,
    /// Each row is shifted by this share of a slab.
    stagger: f32,
    /// How much slabs differ in tone at random, and as on a chessboard.
    grain: f32,
    check: f32,
    /// The most by which a joint is out of its place in its row, as a share of a slab.
    unevenness: f32,
}

impl Paving {
    fn of(floor: Floor) -> Option<Self> {
        let (slab, stagger, grain, check) = match floor {
            Floor::Parquet => ((3.0, 0.5), 0.37, 0.07, 0.0),
            Floor::Marble => ((2.0, 2.0), 0.0, 0.02, 0.07),
            Floor::Tiles => ((1.0, 1.0), 0.0, 0.06, 0.0),
            Floor::Concrete => ((4.0, 4.0), 0.0, 0.04, 0.0),
            Floor::Stone => ((1.7, 1.1), 0.41, 0.045, 0.0),
            Floor::Carpet | Floor::Grass | Floor::Earth | Floor::Sand => return None,
        };
        let unevenness = if floor == Floor::Stone { 0.5 } else { 0.0 };
        Some(Self { slab: slab.into(), stagger, grain, check, unevenness })
    }
}

/// The pattern is drawn only between the corners of `detailed`.
pub(super) fn floor<Kind>(
    pen: &mut Pen,
    colors: &SceneryColors,
    room: &Room<Kind>,
    detailed: (Vec2, Vec2),
) {
    let color = colors.floor(room.floor);
    let Some(paving) = Paving::of(room.floor) else {
        fill(pen, &room.outline, color);
        return match room.floor {
            Floor::Carpet => {
                carpet_border(pen, &room.outline, color.lerp_to_gamma(colors.gilt, 0.25))
            }
            floor => super::terrain::texture(pen, (floor, color), &room.outline, detailed),
        };
    };
    if paving.slab.min_element() * pen.scale < LEAST_SLAB {
        return fill(pen, &room.outline, color);
    }
    let joints = toned(color, if room.floor == Floor::Stone { -0.22 } else { -0.13 });
    fill(pen, &room.outline, joints);
    let mut mesh = Mesh::default();
    for triangle in triangles(&room.outline) {
        pave(pen, &mut mesh, triangle, &paving, color, detailed);
    }
    pen.add(mesh);
}

/// Fills any outline, convex or not.
pub fn fill(pen: &mut Pen, outline: &[Vec2], color: Color32) {
    let mut mesh = Mesh::default();
    triangles(outline).iter().for_each(|triangle| add_convex(pen, &mut mesh, triangle, |_| color));
    pen.add(mesh);
}

pub(crate) fn triangles(outline: &[Vec2]) -> Vec<[Vec2; 3]> {
    let mut indices: Vec<u32> = Vec::new();
    Earcut::new().earcut(outline.iter().map(|point| point.to_array()), &[], &mut indices);
    indices.as_chunks().0.iter().map(|it: &[u32; 3]| it.map(|i| outline[i as usize])).collect()
}

fn pave(
    pen: &Pen,
    mesh: &mut Mesh,
    triangle: [Vec2; 3],
    paving: &Paving,
    color: Color32,
    detailed: (Vec2, Vec2),
) {
    let Some((min, max)) = extent(triangle) else { return };
    let (min, max) = (min.max(detailed.0) / paving.slab, max.min(detailed.1) / paving.slab);
    let jointed = paving.slab.min_element() * pen.scale >= LEAST_JOINTED_SLAB;
    let joint = if jointed { 1.0 / pen.scale } else { 0.0 };
    for row in min.y.floor() as i32..max.y.ceil() as i32 {
        let (top, shift) = (row as f32 * paving.slab.y, (row as f32 * paving.stagger).fract());
        let strip = between(&triangle, Vec2::Y, top + joint, top + paving.slab.y);
        let edge = |column: i32| {
            (column as f32 + shift + paving.unevenness * scatter((column, row, 1))) * paving.slab.x
        };
        for column in
            (min.x - shift - paving.unevenness).floor() as i32..(max.x - shift).ceil() as i32
        {
            let slab = between(&strip, Vec2::X, edge(column) + joint, edge(column + 1));
            let check = if (row + column) % 2 == 0 { 0.0 } else { paving.check };
            let tone = (scatter((row, column)) - 0.75) * paving.grain * 1.4 - check;
            add_convex(pen, mesh, &slab, |_| toned(color, tone));
        }
    }
}

/// The part of a convex polygon that lies from `least` to `most` along an axis.
pub(super) fn between(polygon: &[Vec2], axis: Vec2, least: f32, most: f32) -> Vec<Vec2> {
    let beyond = |polygon: &[Vec2], axis: Vec2, limit: f32| {
        let mut kept = Vec::new();
        for (from, to) in sides(polygon) {
            let (a, b) = (from.dot(axis) - limit, to.dot(axis) - limit);
            kept.extend((a >= 0.0).then_some(from));
            kept.extend((a * b < 0.0).then(|| from.lerp(to, a / (a - b))));
        }
        kept
    };
    beyond(&beyond(polygon, axis, least), -axis, -most)
}

/// With hard edges, so that neighbours meet without a seam.
pub(super) fn add_convex(
    pen: &Pen,
    mesh: &mut Mesh,
    corners: &[Vec2],
    color_at: impl Fn(Vec2) -> Color32,
) {
    let first = mesh.vertices.len() as u32;
    for (index, &corner) in (first..).zip(corners) {
        mesh.colored_vertex(pen.pos(corner), color_at(corner));
        if index >= first + 2 {
            mesh.add_triangle(first, index - 1, index);
        }
    }
}

fn carpet_border(pen: &mut Pen, outline: &[Vec2], color: Color32) {
    let winding: f32 = sides(outline).map(|(from, to)| from.perp_dot(to)).sum();
    let inwards: Vec<Vec2> = sides(outline)
        .map(|(from, to)| (to - from).normalize_or_zero().perp() * winding.signum())
        .collect();
    for (inset, width) in [(0.95, 0.12), (1.25, 0.04)] {
        let corner = |(&(_, corner), (before, after)): (&(Vec2, Vec2), (Vec2, Vec2))| {
            corner + (before + after) * inset / (1.0 + before.dot(after)).max(0.2)
        };
        let ends: Vec<_> = sides(outline).collect();
        let border: Vec<Vec2> = ends.iter().zip(sides(&inwards)).map(corner).collect();
        if border.iter().all(|&point| encloses(outline, point)) {
            pen.sides(sides(&border), pen.stroke(width, color));
        }
    }
}

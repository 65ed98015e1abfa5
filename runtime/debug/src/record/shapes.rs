//! Layers as words, so that a scene compresses as a frame does. Recordings hold them, so the layout is frozen.

use wiles_runtime::tooling::{put_text, take_text};
use wiles_runtime::{AgentId, Entity};

use crate::shape::Geometry;
use crate::{Axes, Layer, Point, Shape};

/// By their numbers in a recording.
pub const AXES: [Axes; 4] =
    [Axes::XRightYUp, Axes::XRightYDown, Axes::XRightZDown, Axes::XRightZUp];

const OUTLINE: u32 = 1 << 8;
const COLORED: u32 = 1 << 9;
const OF_AGENT: u32 = 1 << 10;
const OF_OBJECT: u32 = 1 << 11;

/// Its name; then for each shape its kind and flags, its colour, its owner, its points, its numbers and any text.
pub fn encode(layer: &Layer) -> Vec<u32> {
    let mut words = Vec::new();
    put_text(&mut words, layer.name());
    for Shape { geometry, rgba, owner, is_outline } in layer.shapes() {
        let (kind, points, numbers, text): (u32, &[Point], &[f32], Option<&str>) = match geometry {
            Geometry::Line(points) => (0, points, &[], None),
            Geometry::Polygon(points) => (1, points, &[], None),
            Geometry::Circle { at, radius } => (2, &[*at], &[*radius], None),
            Geometry::Cone { at, direction, half_angle, radius } => {
                (3, &[*at, *direction], &[*half_angle, *radius], None)
            }
            Geometry::Arrow { from, to } => (4, &[*from, *to], &[], None),
            Geometry::Icon { at, name } => (5, &[*at], &[], Some(name)),
            Geometry::Label { at, text } => (6, &[*at], &[], Some(text)),
            Geometry::Bar { at, name, fraction } => (7, &[*at], &[*fraction], Some(name)),
        };
        let (of, bits) = match *owner {
            Entity::Agent(agent) => (OF_AGENT, agent.to_bits()),
            Entity::Object(object) => (OF_OBJECT, object),
            _ => (0, 0),
        };
        let flags = (u32::from(*is_outline) * OUTLINE) | rgba.map_or(0, |_| COLORED) | of;
        let color = u32::from_le_bytes(rgba.unwrap_or_default());
        words.extend([kind | flags, color, bits as u32, (bits >> 32) as u32, points.len() as u32]);
        let floats = points.iter().flat_map(|point| &point.0).chain(numbers);
        words.extend(floats.map(|float| float.to_bits()));
        text.inspect(|text| put_text(&mut words, text));
    }
    words
}

pub fn decode(mut words: &[u32], revision: Option<u64>) -> Option<Layer> {
    let words = &mut words;
    let mut layer = Layer::named(take_text(words)?, revision);
    while let Some(&[flags, color, low, high, count]) = words.split_off(..5) {
        let (points, _) = words.split_off(..(count as usize).checked_mul(3)?)?.as_chunks::<3>();
        let points = points.iter().map(|point| Point(point.map(f32::from_bits)));
        let point = |nth: usize| points.clone().nth(nth);
        let number = |words: &mut &[u32]| words.split_off_first().map(|&it| f32::from_bits(it));
        let shape = layer.add(match flags & 0xff {
            0 => Geometry::Line(points.collect()),
            1 => Geometry::Polygon(points.collect()),
            2 => Geometry::Circle { at: point(0)?, radius: number(words)? },
            3 => Geometry::Cone {
                at: point(0)?,
                direction: point(1)?,
                half_angle: number(words)?,
                radius: number(words)?,
            },
            4 => Geometry::Arrow { from: point(0)?, to: point(1)? },
            5 => Geometry::Icon { at: point(0)?, name: take_text(words)? },
            6 => Geometry::Label { at: point(0)?, text: take_text(words)? },
            7 => Geometry::Bar { at: point(0)?, fraction: number(words)?, name: take_text(words)? },
            _ => return None,
        });
        let bits = u64::from(high) << 32 | u64::from(low);
        shape.is_outline = flags & OUTLINE != 0;
        shape.rgba = (flags & COLORED != 0).then(|| color.to_le_bytes());
        shape.owner = match flags & (OF_AGENT | OF_OBJECT) {
            OF_AGENT => AgentId::from_bits(bits).into(),
            OF_OBJECT => Entity::Object(bits),
            _ => Entity::None,
        };
    }
    words.is_empty().then_some(layer)
}

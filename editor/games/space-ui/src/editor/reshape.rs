//! Moving items, and the handles by which one is reshaped.

use glam::Vec2;
use wiles_runtime::tooling::Id;

use super::OwnItem;
use super::item::{Item, Kind, chain_sides};
use super::snap::{OnWall, Snap};

/// In screen points: how far the turning handle stands off, and the shortest side that can be split.
const TURN_ARM: f32 = 24.0;
const SHORTEST_SPLIT: f32 = 32.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Handle {
    /// By its index in [`Item::points`].
    Point(usize),
    /// The middle of the side that starts at this point, where a new one goes.
    Split(usize),
    Turn,
    /// An obstacle's corner, or a light's rim.
    Size,
}

/// `scale` is in screen points to the metre.
pub fn handles<O: OwnItem>(item: &Item<O>, scale: f32) -> Vec<(Handle, Vec2)> {
    let (mut item, points) = (item.clone(), item.points());
    let mut found = Vec::new();
    if item.disc().is_none() && item.kind() != Kind::OBSTACLE {
        found.extend(points.iter().enumerate().map(|(index, &at)| (Handle::Point(index), at)));
    }
    let mut first = 0;
    for chain in item.chains() {
        let sides = (first..).zip(chain_sides(chain.points, chain.closed));
        let long = sides.filter(|(_, (from, to))| from.distance(*to) * scale >= SHORTEST_SPLIT);
        found.extend(long.map(|(index, (from, to))| (Handle::Split(index), from.midpoint(to))));
        first += chain.points.len();
    }
    let mut arm = TURN_ARM / scale;
    match &item {
        Item::Light(it) => found.push((Handle::Size, it.at + Vec2::X * it.radius)),
        Item::Obstacle(it) if it.kind.is_round() => {
            return vec![(Handle::Size, it.at + Vec2::X * it.size.x / 2.0)];
        }
        Item::Obstacle(it) => {
            found.push((Handle::Size, it.corners()[2]));
            arm += it.size.x.abs() / 2.0;
        }
        Item::Own(own) => arm += own.turn_clearance(),
        _ => {}
    }
    if let Some(degrees) = item.degrees_mut() {
        found.push((Handle::Turn, points[0] + Vec2::from_angle(degrees.to_radians()) * arm));
    }
    found
}

/// Drags a handle of the item at `index` to `to`. With `welded`, corners that meet there go along.
pub fn drag<O: OwnItem>(
    items: &mut [Item<O>],
    index: usize,
    handle: Handle,
    to: Vec2,
    snap: Snap<O>,
    welded: bool,
) {
    let item = &mut items[index];
    let (points, corners) = (item.points(), item.corners_mut().len());
    let landing = |point: usize| match snap.to_wall(to) {
        Some(wall) if snap.items[index].kind() == Kind::DOORWAY => wall.at,
        _ if point < corners || snap.items[index].own_outline().is_some() => snap.to_structure(to),
        _ => snap.to_grid(to),
    };
    match (handle, item) {
        (Handle::Point(point), _) if welded && point < corners => {
            let met =
                items.iter_mut().flat_map(Item::corners_mut).filter(|it| **it == points[point]);
            met.for_each(|corner| *corner = landing(point));
        }
        (Handle::Point(point), item) => *item.points_mut()[point] = landing(point),
        (Handle::Split(point), item) => {
            if let Some((chain, place, _)) = chain_of(item, point) {
                chain.insert(place + 1, landing(point));
            }
        }
        (Handle::Turn, item) => {
            if let Some(degrees) = item.degrees_mut() {
                *degrees = snap.degrees(to - points[0]);
            }
        }
        (Handle::Size, Item::Light(it)) => it.radius = snap.length(to.distance(it.at)),
        (Handle::Size, Item::Obstacle(it)) if it.kind.is_round() => {
            it.size = Vec2::splat(snap.length(2.0 * to.distance(it.at)));
        }
        (Handle::Size, Item::Obstacle(it)) => {
            let half = Vec2::from_angle(-it.angle_deg.to_radians()).rotate(to - it.at).abs();
            it.size = half.map(|half| snap.length(2.0 * half));
        }
        (Handle::Size, _) => {}
    }
}

/// The list that holds a point, its place there, and whether the list can spare one.
fn chain_of<O: OwnItem>(
    item: &mut Item<O>,
    mut point: usize,
) -> Option<(&mut Vec<Vec2>, usize, bool)> {
    for chain in item.chains() {
        let count = chain.points.len();
        if point < count {
            return Some((chain.points, point, count > chain.least));
        }
        point -= count;
    }
    None
}

/// False if the item cannot do without it.
pub fn remove_point<O: OwnItem>(item: &mut Item<O>, point: usize) -> bool {
    let spare = chain_of(item, point).filter(|&(_, _, can_spare)| can_spare);
    spare.map(|(chain, place, _)| chain.remove(place)).is_some()
}

/// Moves the selection as the pointer went from `from` to `to`, keeping `held` on the grid.
pub fn shift<O: OwnItem>(
    items: &mut [Item<O>],
    selection: &[Id],
    held: &Item<O>,
    (from, to): (Vec2, Vec2),
    snap: Snap<O>,
) {
    let anchor =
        held.points().into_iter().min_by(|a, b| a.distance(from).total_cmp(&b.distance(from)));
    let by = anchor.map_or(Vec2::ZERO, |anchor| snap.to_grid(anchor + to - from) - anchor);
    for item in items.iter_mut().filter(|item| selection.contains(item.id())) {
        item.translate(by);
        // A doorway is held anywhere along it; what has a side to its wall goes by the pointer's.
        let near = if item.kind() == Kind::DOORWAY { item.middle() } else { to };
        let free = Snap { step: snap.step.filter(|_| item.kind() != Kind::DOORWAY), ..snap };
        if let Some(wall) = free.to_wall(near).filter(|_| selection.len() == 1) {
            hang(item, wall);
        }
    }
}

/// Fits an item to a wall, if it belongs on one.
fn hang<O: OwnItem>(item: &mut Item<O>, wall: OnWall) {
    match item {
        Item::Own(own) => own.hang(wall),
        Item::Doorway(it) => {
            let (a, b) = wall.opening(it.from.distance(it.to));
            // The order of its jambs says which way its doors swing.
            (it.from, it.to) = if (b - a).dot(it.to - it.from) < 0.0 { (b, a) } else { (a, b) };
        }
        _ => {}
    }
}

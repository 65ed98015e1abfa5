//! Turns a level's walls and furniture into barriers, and finds the corners that paths bend round.

use std::f32::consts::{FRAC_PI_4, PI, TAU};

use glam::Vec2;

use crate::geometry::{angle_of, direction, nearest_on, sides};
use crate::grid::Barrier;
use crate::{Doorway, Layout, Obstacle, Wall};

/// How far from a surface a path bends.
const BERTH: f32 = 0.5;
/// How far a doorway's jambs may be from the line of the wall that it cuts.
const CUT_TOLERANCE: f32 = 0.35;
const HALF_WALL: f32 = Wall::THICKNESS / 2.0;

/// A straight stretch of wall with no opening.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WallPiece {
    pub a: Vec2,
    pub b: Vec2,
    pub glass: bool,
}

impl Obstacle {
    /// The corners of its box, in order.
    pub fn corners(&self) -> [Vec2; 4] {
        self.corners_grown(0.0)
    }

    fn corners_grown(&self, by: f32) -> [Vec2; 4] {
        let (turn, half) = (direction(self.angle_deg.to_radians()), self.size.abs() / 2.0 + by);
        [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
            .map(|signs| self.at + turn.rotate(half * Vec2::from(signs)))
    }
}

impl Doorway {
    /// How far from `a` towards `b` it begins and ends, if it lies on the line through them.
    pub(crate) fn span_along(&self, a: Vec2, b: Vec2) -> Option<(f32, f32)> {
        let (along, _) = (b - a).normalize_and_length();
        let on_line = |jamb: Vec2| along.perp_dot(jamb - a).abs() <= CUT_TOLERANCE;
        let (from, to) = (along.dot(self.from - a), along.dot(self.to - a));
        (on_line(self.from) && on_line(self.to)).then(|| (from.min(to), from.max(to)))
    }
}

#[derive(Default)]
pub(crate) struct Solids {
    pub pieces: Vec<WallPiece>,
    pub to_bodies: Vec<Barrier>,
    pub to_sight: Vec<Barrier>,
    pub to_sound: Vec<Barrier>,
    /// Barriers are only their sides, so these tell what is inside.
    pub boxes: Vec<[Vec2; 4]>,
    /// Some may lie inside other things.
    pub bends: Vec<Vec2>,
}

impl Solids {
    pub fn of<Kind>(layout: &Layout<Kind>) -> Self {
        let mut solids = Self::default();
        for wall in layout.walls {
            for (a, b) in wall.sides() {
                solids.add_wall(WallPiece { a, b, glass: wall.glass }, layout.doorways);
            }
        }
        solids.add_wall_bends();
        for obstacle in layout.obstacles {
            let opaque = obstacle.kind.blocks_sight();
            if obstacle.kind.is_round() {
                solids.add_disc(obstacle.at, obstacle.size.x.abs() / 2.0, opaque);
            } else {
                solids.add_box(obstacle, opaque);
            }
        }
        for &(centre, radius) in layout.low_discs {
            solids.add_disc(centre, radius, false);
        }
        solids
    }

    fn add_wall(&mut self, whole: WallPiece, doorways: &[Doorway]) {
        let (along, length) = (whole.b - whole.a).normalize_and_length();
        let mut gaps: Vec<_> =
            doorways.iter().filter_map(|it| it.span_along(whole.a, whole.b)).collect();
        gaps.push((length, length));
        gaps.sort_by(|a, b| a.0.total_cmp(&b.0));
        let at = |metres: f32| if metres < length { whole.a + along * metres } else { whole.b };
        let mut done = 0.0_f32;
        for (start, end) in gaps {
            if start.min(length) - done > 0.01 {
                let (a, b) = (at(done), at(start));
                self.pieces.push(WallPiece { a, b, ..whole });
                self.add(Barrier { a, b, radius: HALF_WALL }, false);
                let thin = Barrier { a, b, radius: 0.0 };
                self.to_sound.push(thin);
                self.to_sight.extend((!whole.glass).then_some(thin));
            }
            done = done.max(end);
        }
    }

    /// Paths bend only where the walls that meet at a point leave more than a half turn open.
    fn add_wall_bends(&mut self) {
        let mut angles = Vec::new();
        for end in self.pieces.iter().flat_map(|piece| [piece.a, piece.b]) {
            let meets = |it: &&WallPiece| nearest_on(it.a, it.b, end).distance(end) < 0.05;
            let arms = self.pieces.iter().filter(meets).flat_map(|it| [it.a - end, it.b - end]);
            angles.clear();
            angles.extend(arms.filter(|arm| arm.length() > 0.05).map(angle_of));
            angles.sort_by(f32::total_cmp);
            angles.extend(angles.first().map(|first| first + TAU));
            let Some(open) = angles.windows(2).find(|pair| pair[1] - pair[0] > PI + 0.02) else {
                continue;
            };
            let turn = open[1] - open[0] - PI;
            let count = if turn > 2.2 * FRAC_PI_4 { 2 } else { 1 };
            let each = turn / count as f32;
            let reach = (HALF_WALL + BERTH) / libm::cosf(each / 2.0);
            for index in 0..count {
                let angle = open[0] + PI / 2.0 + each * (index as f32 + 0.5);
                let bend = end + direction(angle) * reach;
                if !self.bends.iter().any(|other| other.distance_squared(bend) < 0.01) {
                    self.bends.push(bend);
                }
            }
        }
    }

    fn add(&mut self, barrier: Barrier, opaque: bool) {
        self.to_bodies.push(barrier);
        self.to_sight.extend(opaque.then_some(barrier));
    }

    fn add_box(&mut self, obstacle: &Obstacle, opaque: bool) {
        let corners = obstacle.corners();
        sides(&corners).for_each(|(a, b)| self.add(Barrier { a, b, radius: 0.0 }, opaque));
        self.boxes.push(corners);
        self.bends.extend(obstacle.corners_grown(BERTH));
    }

    fn add_disc(&mut self, centre: Vec2, radius: f32, opaque: bool) {
        self.add(Barrier { a: centre, b: centre, radius }, opaque);
        let count = if radius > 0.8 { 8 } else { 4 };
        let each = TAU / count as f32;
        let reach = (radius + BERTH) / libm::cosf(each / 2.0);
        self.bends.extend((0..count).map(|i| centre + direction(each * (i as f32 + 0.5)) * reach));
    }
}

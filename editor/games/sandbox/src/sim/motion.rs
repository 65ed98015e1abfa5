//! Finding ways, walking them, and keeping bodies apart.

use std::f32::consts::TAU;

use glam::Vec2;
use wiles_space::Mask;
use wiles_space::avoidance::{ground_ahead, separation, swerve};
use wiles_space::geometry::{angle_of, direction, extent, wrap};

use super::body::Body;
use super::{DT, World};

const TURN_RADIANS_PER_SEC: f32 = 12.0;
/// Ways are laid for small bodies. A larger one is kept this far off walls, and slides along them.
const LARGEST_AGAINST_WALLS: f32 = 0.7;
const REPLAN_TICKS: u64 = 30;
/// No step is longer, so that none passes the middle of a wall.
const LONGEST_STEP: f32 = 0.2;
/// The share of a knock-back that is done in each tick.
const SHOVE_SHARE: f32 = 0.2;

impl World {
    /// The unit vector along which to walk to `goal`. `None` if there is no way.
    pub(super) fn heading(&mut self, place: usize, goal: Vec2) -> Option<Vec2> {
        let (space, body) = (&self.setup.space, &mut self.bodies[place]);
        let (pos, motion) = (body.pose.pos, &mut body.motion);
        if space.nav.is_open(pos, goal) {
            motion.path.clear();
            return Some((goal - pos).normalize_or_zero());
        }
        let is_stale = self.tick >= motion.planned_at_tick + REPLAN_TICKS;
        if motion.path.is_empty() || is_stale || motion.goal.distance(goal) > 1.0 {
            let reachable = space.nearest_free(goal, |_| true)?;
            space.nav.plan(
                &mut self.search,
                (pos, Mask::Floor),
                reachable,
                |_, _| 0.0,
                &mut motion.path,
            );
            (motion.goal, motion.planned_at_tick) = (goal, self.tick);
        }
        while let [.., after, next] = motion.path[..]
            && (pos.distance(next.at) < 0.1 + body.size / 2.0
                || space.nav.is_wide_open(pos, after.at))
        {
            motion.path.pop();
        }
        motion.path.last().map(|next| (next.at - pos).normalize_or_zero())
    }

    /// The open direction that leads farthest from a point.
    pub(super) fn escape_heading(&self, body: &Body, from: Vec2) -> Vec2 {
        const LOOK_AHEAD: f32 = 2.5;
        let (pos, nav) = (body.pos(), &self.setup.space.nav);
        let (min, max) = self.setup.space.bounds();
        let away = (pos - from).normalize_or(body.pose.facing);
        let is_open = |it: &Vec2| {
            let end = pos + *it * LOOK_AHEAD;
            end.clamp(min, max) == end && nav.is_open(pos, end)
        };
        if is_open(&away) && away.dot(body.pose.facing) > 0.0 {
            return away;
        }
        // Keeping to its course stops it from dithering in a corner.
        let merit = |it: &Vec2| it.dot(away) + 0.8 * it.dot(body.pose.facing);
        let open =
            (0..16).map(|nth| away.rotate(direction(nth as f32 * TAU / 16.0))).filter(is_open);
        open.max_by(|a, b| merit(a).total_cmp(&merit(b))).unwrap_or(away)
    }

    pub(super) fn free_point(&self, near: Vec2) -> Vec2 {
        let (space, (min, max)) = (&self.setup.space, self.setup.space.bounds());
        space.nearest_free(near, |_| true).unwrap_or(min.midpoint(max))
    }

    /// As [`Self::free_point`], and clear of other bodies if there is room.
    pub(super) fn vacant_point(&self, near: Vec2) -> Vec2 {
        /// Among more, looking would take long, and the crowd parts by itself.
        const MOST_MINDED: usize = 300;
        let (space, start) = (&self.setup.space, self.free_point(near));
        let minded = &self.bodies[self.bodies.len().saturating_sub(MOST_MINDED)..];
        let is_vacant = |point: Vec2| {
            let is_in_way = |it: &Body| it.is_solid && it.pos().distance(point) < it.size + 0.45;
            !minded.iter().any(is_in_way) && space.nav.is_open(start, point)
        };
        space.nearest_free(start, is_vacant).unwrap_or(start)
    }

    /// Within a body or an area, or else in a room, or else anywhere.
    pub(super) fn random_point(&self, within: Option<&Body>, salt: u64) -> Vec2 {
        let space = &self.setup.space;
        let has_rooms = self.setup.map.as_ref().is_some_and(|(_, map)| !map.rooms.is_empty());
        let (min, max) = match within {
            Some(Body { outline: Some(outline), .. }) => {
                extent(outline.iter().copied()).unwrap_or_default()
            }
            Some(body) => (body.pos() - body.size, body.pos() + body.size),
            None => (space.bounds().0 + 2.0, space.bounds().1 - 2.0),
        };
        let fraction = |salt| (self.random(salt) >> 40) as f32 / (1 << 24) as f32;
        let mut tries = (0..32_u64).map(|nth| {
            min + (max - min) * Vec2::new(fraction((salt, nth, 0)), fraction((salt, nth, 1)))
        });
        let suits = |point: &Vec2| match within {
            Some(body) => body.contains(*point),
            None => !has_rooms || space.room_at(*point).is_some(),
        };
        let found = tries.find(|point| suits(point) && space.is_free(*point));
        found.unwrap_or_else(|| self.free_point(min.midpoint(max)))
    }

    pub(super) fn move_bodies(&mut self) {
        if let Some((id, player)) = self.player.clone()
            && let Some(body) = self.body_mut(id)
        {
            let walk = Vec2::from(player.walk).clamp_length_max(1.0) * body.speed;
            body.motion.wanted_velocity.get_or_insert(walk);
            body.motion.wanted_facing.get_or_insert(Vec2::from(player.aim) - body.pose.pos);
        }
        self.neighbours.rebuild(self.setup.space.bounds(), self.bodies.iter().map(Body::pos));
        let largest =
            self.bodies.iter().filter(|it| it.is_solid).map(|it| it.size).fold(0.0, f32::max);
        for place in 0..self.bodies.len() {
            let step = self.walk_of(place) + self.parting_of(place, largest);
            self.take_step(place, step);
        }
    }

    fn walk_of(&self, place: usize) -> Vec2 {
        let body = &self.bodies[place];
        let velocity = body.motion.wanted_velocity.filter(|it| it.is_finite()).unwrap_or_default();
        let (Some(aimed_at), Some(towards), true) =
            (body.motion.avoids_all_but, velocity.try_normalize(), body.is_solid)
        else {
            return velocity * DT;
        };
        let ((centre, radius), mut aside) = (ground_ahead(body.pos(), towards), 0.0);
        let left = body.pos().distance(body.motion.heading_for);
        self.neighbours.each_near(centre, radius, |other| {
            let other = &self.bodies[other];
            if other.is_solid && other.id != body.id && Some(other.id) != aimed_at {
                // A large body is in the way for as far as it reaches.
                let offset = other.pos() - body.pos();
                let to_edge = offset - offset.clamp_length_max((other.size - 0.4).max(0.0));
                aside += swerve(towards, left, to_edge).unwrap_or_default();
            }
        });
        (towards + towards.perp() * aside).normalize_or(towards) * velocity.length() * DT
    }

    /// The lighter of two gives way the more, and what cannot walk does not give way at all.
    fn parting_of(&self, place: usize, largest: f32) -> Vec2 {
        let (body, mut total) = (&self.bodies[place], Vec2::ZERO);
        if !body.is_solid || body.motion.is_dashing || !self.can_walk(body) {
            return total;
        }
        self.neighbours.each_near(body.pos(), body.size + largest, |other_place| {
            let other = &self.bodies[other_place];
            if other.is_solid && other_place != place && !other.motion.is_dashing {
                let tie = Vec2::X * if place < other_place { -1e-3 } else { 1e-3 };
                let push = separation(body.pos() - other.pos() + tie, body.size + other.size);
                let masses = body.size * body.size + other.size * other.size;
                let share = if self.can_walk(other) {
                    other.size * other.size / masses.max(1e-6)
                } else {
                    1.0
                };
                total += push.unwrap_or_default() * 2.0 * share;
            }
        });
        total.clamp_length_max(LONGEST_STEP)
    }

    fn can_walk(&self, body: &Body) -> bool {
        body.speed > 0.0 && self.is_listed(body)
    }

    fn take_step(&mut self, place: usize, step: Vec2) {
        let (space, body) = (&self.setup.space, &mut self.bodies[place]);
        let (from, motion) = (body.pose.pos, &mut body.motion);
        let (wanted, shoved) =
            (motion.wanted_velocity.take().unwrap_or_default(), motion.shove * SHOVE_SHARE);
        motion.shove =
            if motion.shove.length_squared() > 1e-4 { motion.shove - shoved } else { Vec2::ZERO };
        let step = (step + shoved).clamp_length_max(16.0 * LONGEST_STEP);
        let parts = (step.length() / LONGEST_STEP).ceil();
        for _ in 0..parts as u32 {
            let radius = body.size.clamp(0.3, LARGEST_AGAINST_WALLS);
            body.pose.pos = space.push_out(body.pose.pos + step / parts, radius);
        }
        body.velocity = (body.pose.pos - from) / DT;
        let is_stuck = body.velocity.dot(wanted) < 0.2 * wanted.length_squared();
        motion.stuck_ticks = if is_stuck { motion.stuck_ticks + 1 } else { 0 };
        if let Some(goal) = motion.wanted_facing.take().unwrap_or(wanted).try_normalize()
            && goal.dot(body.pose.facing) < 0.99999
        {
            let (now, most) = (angle_of(body.pose.facing), TURN_RADIANS_PER_SEC * DT);
            body.pose.facing = direction(now + wrap(angle_of(goal) - now).clamp(-most, most));
        }
        (motion.avoids_all_but, motion.is_dashing) = (None, false);
    }
}

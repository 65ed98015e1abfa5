//! The world as the host of the sandbox's own program: its conditions and functions.

use glam::Vec2;
use wiles_runtime::{Entity, Query, Value};
use wiles_space::{FieldOfView, Mask};

use super::body::Body;
use super::{DT, World};
use crate::vocabulary::{MOST_LISTED, NO_THREAT_SECS};

/// What is left of a sound's reach after each wall.
const MUFFLING: f32 = 0.5;
/// For what cannot be reached. It is finite, so that a motive can score it.
const OUT_OF_REACH: f32 = 1e6;

fn point(query: &Query<'_>, name: &str) -> Vec2 {
    query.arg::<[f32; 2]>(name).into()
}

fn text(query: &Query<'_>, name: &str) -> String {
    if let Value::Text(text) = query.arg_value(name) { text } else { String::new() }
}

impl World {
    pub(super) fn carries(&self, from: &Body, radius: f32, to: &Body) -> bool {
        self.setup.space.sound_carries((from.pos(), radius), to.pos(), MUFFLING)
    }

    pub(super) fn holds(&self, query: &Query<'_>) -> bool {
        let (me, space) = (self.body(query.agent()), &self.setup.space);
        let other = |name| self.body_of(query.arg(name));
        match query.name() {
            "can_see" => me.zip(other("other")).is_some_and(|(me, other)| {
                let offset = other.pos() - me.pos();
                FieldOfView::new(me.sight, me.fov_deg).contains(
                    me.pose.facing,
                    offset,
                    offset.length() * 0.9999,
                ) && space.line_of_sight(me.pos(), other.pos())
            }),
            "can_hear" => me
                .zip(other("other"))
                .is_some_and(|(me, it)| self.carries(it, query.arg("radius"), me)),
            "is_clear" => {
                let (from, to) = (point(query, "from"), point(query, "to"));
                from.is_finite() && to.is_finite() && space.nav.is_open(from, to)
            }
            "is_inside" => {
                other("place").is_some_and(|place| place.contains(point(query, "point")))
            }
            "is_dark" => space.is_dark(point(query, "point")),
            "is_doing" => other("other").is_some_and(|body| {
                !body.actions.is_empty() && {
                    let name = text(query, "action");
                    body.actions.iter().any(|running| *running.name == name)
                }
            }),
            _ => self.player.as_ref().is_some_and(|(body, player)| {
                *body == query.agent() && player.held.contains(&text(query, "key"))
            }),
        }
    }

    /// With the squares of their distances from the asker.
    fn others(
        &self,
        query: &Query<'_>,
        suits: impl Fn(&Body) -> bool,
    ) -> impl Iterator<Item = (f32, &Body)> {
        let (me, pos) = (query.agent(), self.pos_of(query.agent()));
        let all = self.bodies.iter().filter(move |body| body.id != me && suits(body));
        all.map(move |body| (body.pos().distance_squared(pos), body))
    }

    fn list(&self, query: &Query<'_>, suits: impl Fn(&Body) -> bool) -> Value {
        let mut all = Vec::from_iter(self.others(query, suits));
        all.sort_by(|a, b| a.0.total_cmp(&b.0));
        Value::List(
            all.into_iter().take(MOST_LISTED as usize).map(|(_, body)| body.id.into()).collect(),
        )
    }

    fn nearest(&self, query: &Query<'_>, suits: impl Fn(&Body) -> bool) -> Value {
        let nearest = self.others(query, suits).min_by(|a, b| a.0.total_cmp(&b.0));
        nearest.map_or(Entity::None, |(_, body)| body.id.into()).into()
    }

    pub(super) fn answer(&mut self, query: &Query<'_>) -> Value {
        let (me, pos) = (self.body(query.agent()), self.pos_of(query.agent()));
        let team = me.map_or(0, |me| me.team);
        let of_kind = || {
            let (wanted, kinds) = (query.arg::<i32>("kind") as u32, &self.setup.kinds);
            move |body: &Body| kinds[body.kind].number == wanted
        };
        match query.name() {
            "dt" => DT.into(),
            "time" => self.secs().into(),
            "of_kind" => self.list(query, of_kind()),
            "nearest" => self.nearest(query, of_kind()),
            "number_of" => {
                let is_of_kind = of_kind();
                (self.bodies.iter().filter(|body| is_of_kind(body)).count() as i32).into()
            }
            "of_team" => self
                .list(query, |it| it.team == query.arg::<i32>("team_name") as u32 && it.kind != 0),
            "allies" => self.list(query, |body| body.team == team && team != 0),
            "enemies" => self.list(query, |body| body.is_enemy_of(team)),
            "nearest_enemy" => self.nearest(query, |body| body.is_enemy_of(team)),
            "nearby" => {
                let radius: f32 = query.arg("radius");
                self.list(query, |body| body.kind != 0 && body.pos().distance(pos) <= radius)
            }
            "named" => {
                let name = text(query, "name");
                self.bodies
                    .iter()
                    .find(|it| *it.name == name)
                    .map_or(Entity::None, |it| it.id.into())
                    .into()
            }
            "gap" => me
                .zip(self.body_of(query.arg("other")))
                .map_or(OUT_OF_REACH, |(me, it)| me.gap_to(it))
                .into(),
            "path_length" => {
                let (space, path) = (&self.setup.space, &mut Vec::new());
                let goal = space.nearest_free(point(query, "to"), |_| true);
                let length = goal.and_then(|it| {
                    space.nav.measure(&mut self.search, (pos, Mask::Floor), it, path)
                });
                length.unwrap_or(OUT_OF_REACH).into()
            }
            "route" => {
                let (name, maps) = (text(query, "name"), self.setup.map.iter());
                let route = maps
                    .flat_map(|(_, map)| &map.routes)
                    .find(|it| it.name == name || it.id.as_str() == name);
                let points = route.into_iter().flat_map(|it| &it.points).take(MOST_LISTED as usize);
                Value::List(points.map(|point| point.to_array().into()).collect())
            }
            "free_point" => self.free_point(point(query, "near")).to_array().into(),
            "random_point" => {
                let salt = self.random((self.tick, query.agent()));
                self.random_point(self.body_of(query.arg("place")), salt).to_array().into()
            }
            "threat" => {
                me.map_or(NO_THREAT_SECS, |me| self.threat(me, point(query, "point"), 0.0)).into()
            }
            "way_out" => me.map_or(pos, |me| self.way_out(me)).to_array().into(),
            _ => self.player.as_ref().map_or(pos.to_array(), |(_, player)| player.aim).into(),
        }
    }
}

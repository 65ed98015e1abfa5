//! The world as the host of the sandbox's own program: its actions.

use glam::Vec2;
use wiles_debug::tooling::LogKind;
use wiles_runtime::{AbortReason, Action, AgentId, Entity, Host, LogLine, Query, Status, Value};

use super::draw::{Visual, VisualKind};
use super::hits::{Telegraph, Zone};
use super::world::Arrival;
use super::{DT, TICKS_PER_SEC, World};
use crate::build::RELAY;
use crate::vocabulary::RUN_CHILD;

/// A walk that makes no headway for this long ends: in success if only another body is in its place.
const STUCK_TICKS: u32 = 60;

fn point(action: &Action<'_>, name: &str) -> Vec2 {
    action.arg::<[f32; 2]>(name).into()
}

fn ticks_of(secs: f32) -> u32 {
    (secs * TICKS_PER_SEC as f32).round() as u32
}

impl World {
    /// `left` is how far there is to go.
    fn walk(
        &mut self,
        action: &Action<'_>,
        place: usize,
        goal: Vec2,
        left: f32,
        target: Option<AgentId>,
    ) -> Status {
        if left <= 0.0 {
            return Status::Success;
        }
        let heading = Some(goal).filter(|it| it.is_finite()).and_then(|it| self.heading(place, it));
        let Some(heading) = heading else { return Status::Failure };
        let target_speed =
            target.and_then(|it| self.body(it)).map_or(0.0, |it| it.velocity.length());
        let body = &mut self.bodies[place];
        let is_at_nearest =
            matches!(body.motion.path[..], [end] if end.at.distance(body.pos()) < 0.1);
        if is_at_nearest || body.motion.stuck_ticks > STUCK_TICKS {
            body.motion.stuck_ticks = 0;
            return Status::from(is_at_nearest || left < 1.0 + 2.0 * body.size);
        }
        // Past the mark, so that neither rounding nor the target's next step leaves it short for ever.
        let enough = (left + 0.01) / DT + target_speed;
        let speed = (body.speed * action.arg::<f32>("pace").max(0.0)).min(enough);
        body.motion.wanted_velocity = Some(heading * speed);
        (body.motion.avoids_all_but, body.motion.heading_for) = (Some(target), goal);
        Status::Running
    }

    /// Only one that was waiting for the child takes its result; a new one runs it again.
    fn run_child(&mut self, action: &mut Action<'_>) -> Status {
        let Some(child) = &mut self.child else { return Status::Failure };
        let was_waiting = std::mem::replace(&mut action.memory()[0], 1) != 0;
        let status = child.status.filter(|_| was_waiting).unwrap_or(Status::Running);
        child.is_wanted = status == Status::Running;
        status
    }

    /// One that needs a body.
    fn act(&mut self, action: &mut Action<'_>, place: usize) -> Status {
        let (pos, facing) = (self.bodies[place].pos(), self.bodies[place].pose.facing);
        match action.name() {
            "MoveTo" => {
                let goal = point(action, "to");
                self.walk(
                    action,
                    place,
                    goal,
                    pos.distance(goal) - action.arg::<f32>("within").max(0.02),
                    None,
                )
            }
            "Follow" => {
                let Some(target) = self.body_of(action.arg("target")) else {
                    return Status::Failure;
                };
                let left =
                    self.bodies[place].gap_to(target) - action.arg::<f32>("within").max(0.02);
                let (id, goal) = (target.id, target.pos());
                if left <= 0.0 {
                    self.bodies[place].motion.wanted_facing = Some(goal - pos);
                }
                self.walk(action, place, goal, left, Some(id))
            }
            "Flee" => {
                let from = point(action, "from");
                if pos.distance(from) >= action.arg("distance") {
                    return Status::Success;
                }
                self.steer(action, place, self.escape_heading(&self.bodies[place], from))
            }
            "Steer" => self.steer(action, place, point(action, "direction").clamp_length_max(1.0)),
            "Dash" => {
                let ticks = ticks_of(action.arg("secs")).max(1);
                if action.memory()[0] >= ticks {
                    return Status::Success;
                }
                action.memory()[0] += 1;
                let speed = action.arg::<f32>("distance") / (ticks as f32 * DT);
                let motion = &mut self.bodies[place].motion;
                motion.wanted_velocity =
                    Some(point(action, "direction").normalize_or(facing) * speed);
                motion.is_dashing = true;
                Status::Running
            }
            _ => {
                let goal = (point(action, "point") - pos).normalize_or(facing);
                self.bodies[place].motion.wanted_facing = Some(goal);
                if goal.dot(facing) > 0.998 { Status::Success } else { Status::Running }
            }
        }
    }

    fn steer(&mut self, action: &Action<'_>, place: usize, direction: Vec2) -> Status {
        let body = &mut self.bodies[place];
        body.motion.wanted_velocity =
            Some(direction * body.speed * action.arg::<f32>("pace").max(0.0));
        (body.motion.avoids_all_but, body.motion.heading_for) =
            (Some(None), body.pos() + direction * 9.0);
        Status::Running
    }

    fn wind_up(&mut self, action: &mut Action<'_>, facing: Vec2) -> Status {
        let handle = action.handle();
        if std::mem::replace(&mut action.memory()[0], 1) == 0 {
            let ticks = self.tick..self.tick + u64::from(ticks_of(action.arg("secs")));
            let (zone, payload) = (Zone::of(action, facing), self.payload_of(action));
            self.telegraphs.push(Telegraph { handle, zone, payload, ticks });
        }
        let Some(nth) = self.telegraphs.iter().position(|it| it.handle == handle) else {
            return Status::Failure;
        };
        if self.tick >= self.telegraphs[nth].ticks.end {
            let Telegraph { zone, payload, .. } = self.telegraphs.remove(nth);
            self.hit(zone, &payload);
            return Status::Success;
        }
        let zone = self.telegraphs[nth].zone;
        if let Some(body) = self.body_mut(action.agent()) {
            body.motion.wanted_facing = Some(zone.at + zone.towards * 0.5 - body.pos());
        }
        Status::Running
    }
}

impl Host for World {
    fn step(&mut self, action: &mut Action<'_>) -> Status {
        let (me, since_tick) = (action.agent(), self.tick);
        let (place, pos) = (self.place_of(me), self.pos_of(me));
        let facing = place.map_or(Vec2::X, |place| self.bodies[place].pose.facing);
        match action.name() {
            "MoveTo" | "Follow" | "Flee" | "Steer" | "Dash" | "Face" => {
                return place.map_or(Status::Failure, |place| self.act(action, place));
            }
            RUN_CHILD => return self.run_child(action),
            "Strike" => return self.wind_up(action, facing),
            "Hit" => self.hit(Zone::of(action, facing), &self.payload_of(action)),
            "Launch" => self.launch(action, pos, facing),
            "Push" | "Remove" => {
                let Entity::Agent(id) = action.arg("target") else { return Status::Failure };
                let Some(target) = self.body_mut(id) else { return Status::Failure };
                match action.name() {
                    "Remove" => target.is_removed = true,
                    _ => {
                        target.motion.shove += Some(point(action, "by"))
                            .filter(|it| it.is_finite())
                            .unwrap_or_default()
                    }
                }
            }
            "Spawn" => {
                let (kind, count) =
                    (action.arg_value("of").to_string(), action.arg::<i32>("count").max(0) as u32);
                self.arrivals.push(Arrival { kind, at: point(action, "at"), count, owner: me });
            }
            "Say" => {
                let text = action.arg_value("text").to_string();
                self.note(me, LogKind::Speech, &text);
                self.visuals
                    .retain(|it| !matches!(it.kind, VisualKind::Speech { by, .. } if by == me));
                self.show(Visual {
                    at: pos,
                    since_tick,
                    kind: VisualKind::Speech { by: me, text: text.into() },
                });
            }
            "Show" => {
                let color = self.body(me).map_or(0xffffff, |body| self.color_of(body));
                let kind = VisualKind::Ring { radius: action.arg("radius"), color };
                self.show(Visual { at: point(action, "at"), since_tick, kind });
            }
            relay => {
                let event = relay.strip_prefix(RELAY).unwrap_or(relay);
                let has_payload = self
                    .setup
                    .program
                    .manifest()
                    .events
                    .iter()
                    .any(|it| it.name == event && it.payload.is_some());
                let payload = has_payload.then(|| self.to_game(action.arg_value("payload")));
                let sender = match self.to_game(action.arg_value("sender")) {
                    Value::Entity(sender) if sender != self.agent.into() => sender,
                    _ => Entity::None,
                };
                self.relayed.push((me, event.to_owned(), sender, payload));
            }
        }
        Status::Success
    }

    fn abort(&mut self, action: &mut Action<'_>, _: AbortReason) {
        self.telegraphs.retain(|telegraph| telegraph.handle != action.handle());
        if let (RUN_CHILD, Some(child)) = (action.name(), &mut self.child) {
            child.is_wanted = false;
        }
    }

    fn condition(&mut self, query: &Query<'_>) -> bool {
        self.holds(query)
    }

    fn function(&mut self, query: &Query<'_>) -> Value {
        self.answer(query)
    }

    /// An event is heard, so walls muffle it. The world's reach everybody.
    fn agents_near(&mut self, sender: AgentId, radius: f32, found: &mut Vec<AgentId>) {
        let hears = |body: &&super::Body| {
            self.body(sender).is_none_or(|from| self.carries(from, radius, body))
        };
        found.extend(self.bodies.iter().filter(hears).map(|body| body.id));
    }

    fn log(&mut self, line: &LogLine<'_>) {
        self.note(line.agent(), LogKind::Brain, line);
    }

    fn is_scripted(&self) -> bool {
        true
    }
}

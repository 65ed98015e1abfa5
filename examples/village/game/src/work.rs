//! The village as a host: what each action does, and the answer to each question.

use wiles_runtime::{AbortReason, Action, AgentId, Host, Query, Status, Value};

use crate::world::{Kind, SECS_PER_HOUR, Village, distance};

const METRES_PER_SEC: f32 = 6.0;
const NEAR_METRES: f32 = 1.0;

impl Village {
    /// The index of the place that a villager stands at.
    fn place_under(&self, who: AgentId) -> Option<usize> {
        let at = self.villagers[who.index()].at;
        self.places.iter().position(|place| distance(place.at, at) < NEAR_METRES)
    }

    fn is_at(&self, who: AgentId, kind: Kind) -> bool {
        self.place_under(who).is_some_and(|place| self.places[place].kind == kind)
    }

    fn inn_has_another(&self, who: AgentId) -> bool {
        self.villagers.iter().any(|other| other.id != who && self.is_at(other.id, Kind::Inn))
    }

    /// `None` is a failure, and `Some` tells whether it is done.
    fn work(&mut self, action: &mut Action<'_>) -> Option<bool> {
        let (who, hours) = (action.agent(), action.dt_secs() / SECS_PER_HOUR);
        let (place, has_company) = (self.place_under(who), self.inn_has_another(who));
        let (kind, goal) = (place.map(|place| self.places[place].kind), self.goal_of(action));
        let me = &mut self.villagers[who.index()];
        match action.name() {
            "WalkTo" => {
                let goal = self.places[goal?].at;
                let (left, stride) = (distance(me.at, goal), METRES_PER_SEC * action.dt_secs());
                let share = if left > stride { stride / left } else { 1.0 };
                me.at = [0, 1].map(|axis| me.at[axis] + (goal[axis] - me.at[axis]) * share);
                Some(left <= stride)
            }
            "Eat" if kind == Some(Kind::Bakery) && self.loaves > 0 => {
                let is_done = has_spent(action, hours, 0.4);
                if is_done {
                    (self.loaves, me.hunger) = (self.loaves - 1, (me.hunger - 0.8).max(0.0));
                }
                Some(is_done)
            }
            "Sleep" if place == Some(me.home) => Some(ease(&mut me.tiredness, hours / 5.0)),
            "Talk" if kind == Some(Kind::Inn) => {
                Some(ease(&mut me.loneliness, hours / if has_company { 1.5 } else { 6.0 }))
            }
            "Reap" => {
                let field = Some(&mut self.places[place?]).filter(|field| field.ripe >= 1.0)?;
                let is_done = has_spent(action, hours, 1.0);
                if is_done {
                    (field.ripe, me.sheaves) = (field.ripe - 1.0, me.sheaves + 1);
                }
                Some(is_done)
            }
            "Deliver" if kind == Some(Kind::Bakery) => {
                self.loaves += std::mem::take(&mut me.sheaves);
                Some(true)
            }
            _ => None,
        }
    }

    /// The index of the place that a walk leads to.
    fn goal_of(&self, action: &Action<'_>) -> Option<usize> {
        self.index_of((action.name() == "WalkTo").then(|| action.arg("place"))?)
    }
}

/// Counts the time in the action's memory, so that a saved game has it.
fn has_spent(action: &mut Action<'_>, hours: f32, needed_hours: f32) -> bool {
    let spent = f32::from_bits(action.memory()[0]) + hours;
    action.memory()[0] = spent.to_bits();
    spent >= needed_hours
}

fn ease(need: &mut f32, by: f32) -> bool {
    *need = (*need - by).max(0.0);
    *need == 0.0
}

impl Host for Village {
    fn start(&mut self, action: &mut Action<'_>) {
        let me = &self.villagers[action.agent().index()];
        let doing = match (action.name(), self.goal_of(action).map(|goal| &self.places[goal])) {
            (_, Some(goal)) if distance(goal.at, me.at) < NEAR_METRES => return,
            (_, Some(goal)) => format!("walks to {}", goal.name),
            (name, None) => format!("{}s", name.to_lowercase()),
        };
        self.note(&format!("{} {doing}", me.name));
        self.villagers[action.agent().index()].doing = doing;
    }

    fn step(&mut self, action: &mut Action<'_>) -> Status {
        let status = match self.work(action) {
            Some(false) => return Status::Running,
            done => Status::from(done.is_some()),
        };
        self.villagers[action.agent().index()].doing.clear();
        status
    }

    fn abort(&mut self, action: &mut Action<'_>, _: AbortReason) {
        self.villagers[action.agent().index()].doing.clear();
    }

    /// The village and the action's memory are saved, so it simply goes on.
    fn resume(&mut self, _: &mut Action<'_>) {}

    fn condition(&mut self, query: &Query<'_>) -> bool {
        self.inn_has_another(query.agent())
    }

    fn function(&mut self, query: &Query<'_>) -> Value {
        let at = self.villagers[query.agent().index()].at;
        self.place(query.arg("place")).map_or(f32::MAX, |place| distance(place.at, at)).into()
    }

    fn property(&mut self, query: &Query<'_>) -> Value {
        self.place(query.arg(0)).map_or(0.0, |place| place.ripe).into()
    }
}

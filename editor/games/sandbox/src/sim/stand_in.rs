//! The sandbox as the host of the shipped program.

use std::sync::Arc;

use wiles_debug::tooling::LogKind;
use wiles_runtime::{
    AbortReason, Action, AgentId, Brains, Diagnostic, Direction, Host, LogLine, Query, Status,
    Value,
};

use super::body::RunningAction;
use super::world::DecoratedChild;
use super::{DT, ScriptedAction, World};
use crate::build::{ActionSetup, AnswerSetup, FormulaIndex};
use crate::files::StandIns;

/// A stand-in that runs for longer is probably stuck.
const LONGEST_SECS: f32 = 60.0;

pub(crate) struct StandInHost<'a> {
    pub rules: &'a mut Brains,
    pub world: &'a mut World,
}

impl StandInHost<'_> {
    pub fn evaluate(&mut self, formula: FormulaIndex, agent: AgentId, args: &[Value]) -> Value {
        // Only the seed of a stream, which scrambles it.
        let salt =
            (self.world.tick << 32 ^ (formula as u64) << 20).wrapping_add(agent.index() as u64);
        let random = self.world.seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ salt;
        self.rules.evaluate(formula, agent, args, random, self.world)
    }

    /// `None` if nothing stands in for it.
    pub fn answer(
        &mut self,
        agent: AgentId,
        name: &str,
        setup: &AnswerSetup,
        args: &[Value],
    ) -> Option<Value> {
        let overridden = self.world.overrides_of(agent).and_then(|it| it.answers.get(name));
        overridden.cloned().or_else(|| {
            let value = self.evaluate(setup.formula?, agent, args);
            Some(self.world.to_game(value))
        })
    }

    fn ask(&mut self, query: &Query<'_>, setup: &AnswerSetup) -> Option<Value> {
        let args = Vec::from_iter(
            (0..setup.param_count).map(|nth| World::from_game(query.arg_value(nth))),
        );
        let answer = self.answer(query.agent(), query.name(), setup, &args)?;
        if let Some(asked) = &mut self.world.asked {
            asked.push((query.agent(), query.name().to_owned(), answer.clone()));
        }
        Some(answer)
    }

    /// An override may be older than the declaration's type.
    fn ask_for_value(&mut self, query: &Query<'_>, setup: &AnswerSetup) -> Value {
        let (answer, default) = (self.ask(query, setup), query.default_value());
        answer
            .filter(|it| std::mem::discriminant(it) == std::mem::discriminant(&default))
            .unwrap_or(default)
    }

    /// An idle agent that runs the stand-in, for the body at `place`.
    fn stand_in_for(&mut self, place: usize, setup: &ActionSetup) -> Option<AgentId> {
        let body = &mut self.world.bodies[place];
        let is_idle = |agent| body.actions.iter().all(|running| running.stand_in != Some(agent));
        if let Some(&(_, idle)) =
            body.stand_ins.iter().find(|it| it.0 == setup.name && is_idle(it.1))
        {
            return Some(idle);
        }
        let agent = self.rules.spawn(setup.tree.as_ref()?.as_str()).ok()?;
        self.rules.set_owner(agent, body.id);
        self.rules.watch(agent, self.rules.is_watched(body.id));
        body.stand_ins.push((Arc::clone(&setup.name), agent));
        Some(agent)
    }

    fn run(
        &mut self,
        action: &mut Action<'_>,
        setup: &ActionSetup,
        agent: AgentId,
        is_start: bool,
    ) -> Status {
        let params = || setup.decl.params.iter().enumerate();
        for (nth, param) in
            params().filter(|(_, it)| is_start || it.live || it.direction == Direction::InOut)
        {
            // The key was declared with the parameter's type.
            let _ =
                self.rules.set_value(agent, &param.name, World::from_game(action.arg_value(nth)));
        }
        let child = DecoratedChild { status: action.child(), is_wanted: false };
        self.world.child = setup.decl.decorator.then_some(child);
        let status = self.rules.tick_as(agent, action.agent(), self.world);
        if self.world.child.take().is_some_and(|child| !child.is_wanted) {
            action.hold_child();
        }
        for (nth, param) in params().filter(|(_, param)| param.direction != Direction::In) {
            let value = self.rules.value(agent, &param.name).map(|it| self.world.to_game(it));
            let is_result = status == Status::Success && param.direction == Direction::Out;
            if let Some(value) = value.filter(|it| is_result || *it != action.arg_value(nth)) {
                action.set_arg_value(nth, value);
            }
        }
        status
    }

    fn warn_of_running_on(&mut self, setup: &ActionSetup, agent: AgentId) {
        let mut steps = self.rules.activity(agent);
        steps.retain(|step| !self.world.setup.origins.is_label(step));
        let at = steps.last().map(|step| format!(", at “{step}”")).unwrap_or_default();
        let (message, remedy) = match setup.decl.instant {
            true => (
                format!(
                    "`{}` is instant, but its stand-in was still running{at}, so it failed",
                    setup.name
                ),
                "Leave out what takes time.",
            ),
            false => (
                format!(
                    "the stand-in for `{}` has not ended after {LONGEST_SECS} s{at}",
                    setup.name
                ),
                "See that it can succeed or fail. If the brain is meant to abort it, mark it as endless.",
            ),
        };
        self.world.warn(Diagnostic::warning(StandIns::PATH, message, remedy).on_item(&setup.name));
    }

    fn stop(&mut self, place: usize, nth: usize) {
        let body = &mut self.world.bodies[place];
        if let (Some(agent), id) = (body.actions[nth].stand_in.take(), body.id) {
            self.rules.abort_as(agent, id, self.world);
        }
    }
}

impl Host for StandInHost<'_> {
    fn step(&mut self, action: &mut Action<'_>) -> Status {
        let (all, handle, since_tick) =
            (Arc::clone(&self.world.setup), action.handle(), self.world.tick);
        let (Some(setup), Some(place)) =
            (all.game.actions.get(action.index()), self.world.place_of(action.agent()))
        else {
            return Status::Failure;
        };
        let running = &mut self.world.bodies[place].actions;
        let nth = running.iter().position(|it| it.handle == handle).unwrap_or_else(|| {
            running.push(RunningAction {
                handle,
                name: Arc::clone(&setup.name),
                since_tick,
                stand_in: None,
            });
            running.len() - 1
        });
        let (secs, begun) =
            ((since_tick - running[nth].since_tick) as f32 * DT, running[nth].stand_in);
        let scripted = self
            .world
            .overrides_of(action.agent())
            .and_then(|it| it.actions.get(action.name()))
            .copied();
        let agent = if scripted.is_some() {
            None
        } else {
            begun.or_else(|| self.stand_in_for(place, setup))
        };
        let mut status = match agent {
            Some(agent) => {
                self.world.bodies[place].actions[nth].stand_in = Some(agent);
                let status = self.run(action, setup, agent, begun.is_none());
                let is_overdue =
                    setup.decl.instant || (LONGEST_SECS..LONGEST_SECS + 1.0).contains(&secs);
                if status == Status::Running
                    && is_overdue
                    && !setup.is_endless
                    && !setup.decl.decorator
                {
                    self.warn_of_running_on(setup, agent);
                }
                status
            }
            None => {
                self.stop(place, nth);
                let ScriptedAction { result, after_secs } = scripted.unwrap_or_default();
                let is_due = setup.decl.instant || secs + DT / 2.0 >= after_secs;
                match action.pass_through() {
                    Some(passed) if scripted.is_none() || !is_due || result == Status::Running => {
                        passed
                    }
                    _ if is_due => result,
                    _ => Status::Running,
                }
            }
        };
        if status == Status::Running && setup.decl.instant {
            self.stop(place, nth);
            status = Status::Failure;
        }
        if status != Status::Running {
            self.world.bodies[place].actions.remove(nth);
        }
        status
    }

    fn abort(&mut self, action: &mut Action<'_>, _: AbortReason) {
        let Some(place) = self.world.place_of(action.agent()) else { return };
        let running = &self.world.bodies[place].actions;
        if let Some(nth) = running.iter().position(|it| it.handle == action.handle()) {
            self.stop(place, nth);
            self.world.bodies[place].actions.remove(nth);
        }
    }

    fn condition(&mut self, query: &Query<'_>) -> bool {
        let setup = Arc::clone(&self.world.setup);
        self.ask(query, &setup.game.conditions[query.index()]) != Some(Value::Bool(false))
    }

    fn function(&mut self, query: &Query<'_>) -> Value {
        let setup = Arc::clone(&self.world.setup);
        self.ask_for_value(query, &setup.game.functions[query.index()])
    }

    fn property(&mut self, query: &Query<'_>) -> Value {
        let setup = Arc::clone(&self.world.setup);
        self.ask_for_value(query, &setup.game.properties[query.index()])
    }

    fn exists(&mut self, object: u64) -> bool {
        self.world.body(AgentId::from_bits(object)).is_some()
    }

    fn agents_near(&mut self, sender: AgentId, radius: f32, found: &mut Vec<AgentId>) {
        let from = self.world.pos_of(sender);
        let near =
            self.world.bodies.iter().filter(|it| it.has_brain && it.pos().distance(from) <= radius);
        found.extend(near.map(|body| body.id));
    }

    fn log(&mut self, line: &LogLine<'_>) {
        self.world.note(line.agent(), LogKind::Brain, line);
    }

    fn is_scripted(&self) -> bool {
        true
    }
}

//! A moment of a run, as a scripted test that needs no sandbox.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Map, Value as Json, json};
use wiles_debug::{Log, Simulation};
use wiles_project::testing::{Claim, Expectation, Test};
use wiles_project::{Project, Script, Trace, fresh_id};
use wiles_runtime::tooling::{FORMAT_VERSION, Id, asset_name};
use wiles_runtime::{
    ActionDecl, AgentId, Diagnostic, Diagnostics, Entity, Scope, Status, Type, Value,
};

use crate::build::AnswerSetup;
use crate::sim::World;
use crate::{Sandbox, ScriptedAction, TICK};

/// The nearest so many agents take part.
const MOST_AGENTS: usize = 16;
/// A script's usual tick, in seconds.
const SCRIPT_DT: f32 = 0.1;
/// How long a brain that starts afresh may take to get to where it was.
const MOST_SCRIPT_TICKS: u32 = 100;
/// How far the run is played on, to learn what the brains ask.
const LOOK_AHEAD_TICKS: u32 = 30;

struct Writer {
    sandbox: Sandbox,
    /// The agents that take part, and then each object in the order that it was met.
    names: Vec<(AgentId, String)>,
    agent_count: usize,
}

impl Sandbox {
    /// A test, with a free path for it. It holds what each agent is told now, and expects this one to
    /// do as much of what it is doing as it comes to from a fresh start.
    pub fn situation(
        &self,
        project: &Project,
        agent: AgentId,
    ) -> Result<(String, Test), Diagnostics> {
        let refuse = |message: &str| {
            Diagnostic::error("", message, "Choose another moment, or another agent.")
        };
        let brain = self.brains.spawned_from(agent).and_then(|(id, _)| project.find(id));
        let (brain_path, _) =
            brain.ok_or_else(|| refuse("this agent runs no brain of the project"))?;
        let mut writer = Writer::new(self, agent);
        let script = Script::read("", &writer.script(project).to_string())?;
        let name = writer.names[0].1.clone();

        let doing = self.brains.activity(agent);
        let ticks = Trace::new(project, brain_path, &script)?
            .filter(|it| it.agent.as_ref().is_none_or(|it| *it == name));
        let shared = |steps: &[String]| steps.iter().filter(|step| doing.contains(step)).count();
        let best = ticks.min_by_key(|tick| {
            (std::cmp::Reverse(shared(&tick.activity)), tick.activity.is_empty())
        });
        let best = best.filter(|tick| !tick.activity.is_empty());
        let mut best = best.ok_or_else(|| {
            refuse("told only this, the agent does nothing that a test could expect")
        })?;
        let is_as_it_was = shared(&best.activity) > 0;
        best.activity.retain(|step| doing.contains(step) || !is_as_it_was);
        best.activity.dedup();

        let (mut script, secs) = (script, self.world.tick as f32 * TICK.as_secs_f32());
        script.ticks = best.tick + 10;
        let expect = |step: &String| Expectation::Eventually {
            from: 0,
            to: None,
            agent: Id::new(&name),
            that: Claim::Doing(step.clone()),
        };
        let note =
            if is_as_it_was { "" } else { " From a fresh start it does not do what it did then." };
        let test = Test {
            version: FORMAT_VERSION,
            id: fresh_id(),
            description: format!(
                "What {name} was told {secs:.1} s into {}, with seed {}.{note}",
                asset_name(&self.setup().path),
                self.world.seed
            ),
            brain: asset_name(brain_path).into(),
            script: Some(script),
            expect: best.activity.iter().map(expect).collect(),
            ..Test::default()
        };
        let words = [asset_name(brain_path), &best.activity[0]].join(" ").to_lowercase();
        let stem: String =
            words.chars().take(48).map(|it| if it.is_alphanumeric() { it } else { '_' }).collect();
        Ok((project.free_path(&format!("tests/{stem}{}", Test::SUFFIX)), test))
    }
}

fn letters(action: &ActionDecl, ScriptedAction { result, after_secs }: ScriptedAction) -> Json {
    let ticks = if action.instant { 0 } else { (after_secs / SCRIPT_DT).round() as usize };
    let last = match result {
        Status::Running if !action.instant => return "R".into(),
        Status::Success => "S",
        _ => "F",
    };
    format!("{}{last}", "R".repeat(ticks.min(MOST_SCRIPT_TICKS as usize))).into()
}

impl Writer {
    fn new(sandbox: &Sandbox, first: AgentId) -> Self {
        let (world, mut agents) = (&sandbox.world, Vec::from_iter(sandbox.brains.agents()));
        let distance = |&agent: &AgentId| world.pos_of(agent).distance(world.pos_of(first));
        agents.sort_by(|a, b| {
            (*a != first).cmp(&(*b != first)).then(distance(a).total_cmp(&distance(b)))
        });
        agents.truncate(MOST_AGENTS);
        let mut writer =
            Self { sandbox: sandbox.clone(), names: Vec::new(), agent_count: agents.len() };
        agents.into_iter().for_each(|agent| _ = writer.name_of(agent));
        writer
    }

    fn name_of(&mut self, id: AgentId) -> Option<String> {
        if self.names.iter().all(|it| it.0 != id) {
            let own = &self.sandbox.world.body(id)?.name;
            let numbered =
                [own.to_string()].into_iter().chain((2..).map(|nth| format!("{own} ({nth})")));
            let is_free =
                |name: &String| name != "none" && self.names.iter().all(|it| it.1 != *name);
            let name = numbered.into_iter().find(is_free)?;
            self.names.push((id, name));
        }
        self.names.iter().find(|it| it.0 == id).map(|it| it.1.clone())
    }

    fn literal(&mut self, value: Value) -> Json {
        // JSON has no infinity.
        let finite =
            |number: f32| if number.is_nan() { 0.0 } else { number.clamp(f32::MIN, f32::MAX) };
        match World::from_game(value) {
            Value::Bool(flag) => flag.into(),
            Value::Int(int) => int.into(),
            Value::Float(number) => finite(number).into(),
            Value::Vec2(parts) => parts.map(finite).into(),
            Value::Vec3(parts) => parts.map(finite).into(),
            Value::Entity(Entity::Agent(id)) => {
                self.name_of(id).unwrap_or_else(|| "none".into()).into()
            }
            Value::List(items) => items.into_iter().map(|item| self.literal(item)).collect(),
            other => other.to_string().into(),
        }
    }

    fn script(&mut self, project: &Project) -> Json {
        let mut ahead = self.sandbox.clone();
        ahead.world.asked = Some(Vec::new());
        let _ = (0..LOOK_AHEAD_TICKS).try_for_each(|_| ahead.step(&mut Log::default()));
        let asked = ahead.world.asked.unwrap_or_default();
        let (mut agents, mut set) = (Vec::new(), Vec::new());
        for nth in 0..self.agent_count {
            let (agent, name) = self.names[nth].clone();
            set.extend(self.keys(agent, &name, agents.is_empty()));
            agents.push(self.agent(agent, &name, &asked));
        }
        // An answer about one entity may name another, so the list grows as it is gone through.
        let mut nth = 0;
        while let Some((entity, name)) = self.names.get(nth).cloned() {
            for (place, told) in agents.iter_mut().enumerate() {
                let answers = self.answers_about(self.names[place].0, entity, &asked);
                if !answers.is_empty() {
                    told["entities"][&name] = answers.into();
                }
            }
            nth += 1;
        }
        let objects: Map<_, _> =
            self.names[self.agent_count..].iter().map(|it| (it.1.clone(), json!({}))).collect();
        let shipped = Vec::from_iter(project.runtime_assets().param_names());
        let params = self.sandbox.setup().params.iter().filter(|(name, _)| shipped.contains(name));
        let params: BTreeMap<_, _> = params.collect();
        let slow = project.manifest().actions.iter().filter(|it| !it.instant && !it.decorator);
        let actions: Map<_, _> =
            slow.map(|it| (it.name.clone(), letters(it, ScriptedAction::default()))).collect();
        json!({"ticks": MOST_SCRIPT_TICKS, "params": params, "actions": actions, "entities": objects, "agents": agents, "set": set})
    }

    /// Those that have been written. The world's are given once.
    fn keys(&mut self, agent: AgentId, name: &str, with_world: bool) -> Vec<Json> {
        let keys = self.sandbox.brains.inspect(agent).map(|view| view.keys).unwrap_or_default();
        let setup = Arc::clone(&self.sandbox.world.setup);
        let overrides = self.sandbox.overrides_of(agent).unwrap_or_default().1;
        let is_told = |name: &str| {
            let mut of_game = self.sandbox.brains.program().manifest().keys.iter();
            setup.game.senses.iter().any(|it| it.name == name)
                || overrides.senses.contains_key(name)
                || of_game.any(|it| name.strip_prefix(it.scope.prefix()) == Some(&it.name))
        };
        let told = keys
            .into_iter()
            .filter(|key| key.call.is_none() && !key.derived && key.age_secs.is_some());
        let told = Vec::from_iter(
            told.filter(|key| is_told(&key.name) && (with_world || key.scope != Scope::World)),
        );
        told.into_iter().map(|key| json!({"tick": 0, "agent": name, "key": key.name, "value": self.literal(key.value)})).collect()
    }

    fn agent(&mut self, agent: AgentId, name: &str, asked: &[(AgentId, String, Value)]) -> Json {
        let program = self.sandbox.brains.program().clone();
        let (manifest, overrides) =
            (program.manifest(), self.sandbox.overrides_of(agent).unwrap_or_default().1);
        let mut actions = Map::new();
        for action in &manifest.actions {
            actions.extend(
                overrides
                    .actions
                    .get(&action.name)
                    .map(|&it| (action.name.clone(), letters(action, it))),
            );
        }
        let (mut conditions, mut functions) = (Map::new(), Map::new());
        for (_, question, answer) in asked.iter().rev().filter(|it| it.0 == agent) {
            match manifest.conditions.iter().any(|it| it.name == *question) {
                true => conditions.insert(
                    question.clone(),
                    if *answer == Value::Bool(false) { "F" } else { "T" }.into(),
                ),
                false => functions.insert(question.clone(), self.literal(answer.clone())),
            };
        }
        let brain = self.sandbox.brains.spawned_from(agent).map(|(id, _)| id.to_string());
        let (team, position) =
            (self.sandbox.brains.team(agent), self.sandbox.world.pos_of(agent).to_array());
        json!({
            "name": name, "brain": brain, "team": team, "position": position,
            "actions": actions, "conditions": conditions, "functions": functions, "entities": {},
        })
    }

    /// To the questions that the asker asks, and that take nothing but an entity.
    fn answers_about(
        &mut self,
        asker: AgentId,
        entity: AgentId,
        asked: &[(AgentId, String, Value)],
    ) -> Map<String, Json> {
        let (program, setup) =
            (self.sandbox.brains.program().clone(), Arc::clone(&self.sandbox.world.setup));
        let (manifest, game) = (program.manifest(), &setup.game);
        let questions = manifest
            .conditions
            .iter()
            .zip(&game.conditions)
            .chain(manifest.functions.iter().zip(&game.functions));
        let of_entities =
            questions.filter(|(it, _)| matches!(&it.params[..], [only] if only.ty == Type::Entity));
        let all = (of_entities.map(|(it, setup)| (&it.name, setup)))
            .chain(manifest.properties.iter().map(|it| &it.name).zip(&game.properties));
        let is_asked = |(name, _): &(&String, &AnswerSetup)| {
            asked.iter().any(|it| it.0 == asker && it.1 == **name)
        };
        let mut answers = Map::new();
        for (name, setup) in all.filter(is_asked) {
            let answer = self.sandbox.split().1.answer(asker, name, setup, &[entity.into()]);
            answers.extend(answer.map(|answer| (name.clone(), self.literal(answer))));
        }
        answers
    }
}

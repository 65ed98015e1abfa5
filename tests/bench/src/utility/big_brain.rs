//! The chooser in big-brain, in its fastest form: one scorer for each option, and one system for them all.

use bevy::ecs::schedule::ExecutorKind;
use bevy::prelude::*;
use big_brain::prelude::*;

use super::senses::{Choosers, Drift, INPUTS, OPTIONS, Senses, motives_of};

/// Enough for every thinker to be reached, cancel its action and start another.
const FRAMES_TO_SETTLE: usize = 24;

#[derive(Component)]
struct Agent {
    senses: Senses,
    motives: [f32; 2 * INPUTS],
    choice: usize,
}

#[derive(Clone, Component, Debug, ScorerBuilder)]
struct SumOfMotives(usize);

#[derive(Clone, Component, Debug, ActionBuilder)]
struct CarryOut(usize);

/// `None` while the inputs stand still.
#[derive(Resource)]
struct Moving(Option<Drift>);

fn sense(moving: Res<Moving>, mut agents: Query<&mut Agent>) {
    let Some(drift) = moving.0 else { return };
    for mut agent in &mut agents {
        for (nth, input) in agent.senses.next(drift).into_iter().enumerate() {
            (agent.motives[nth], agent.motives[nth + INPUTS]) = (input, input * input);
        }
    }
}

fn score(agents: Query<&Agent>, mut scorers: Query<(&Actor, &SumOfMotives, &mut Score)>) {
    for (actor, option, mut score) in &mut scorers {
        if let Ok(agent) = agents.get(actor.0) {
            // A score may not pass 1, and dividing by four loses no bits.
            score
                .set(motives_of(option.0).iter().map(|&nth| agent.motives[nth]).sum::<f32>() / 4.0);
        }
    }
}

fn act(mut agents: Query<&mut Agent>, mut actions: Query<(&Actor, &CarryOut, &mut ActionState)>) {
    for (actor, option, mut state) in &mut actions {
        match (&*state, agents.get_mut(actor.0)) {
            (ActionState::Requested | ActionState::Executing, Ok(mut agent)) => {
                *state = ActionState::Executing;
                agent.senses.carry_out(option.0);
                agent.choice = option.0;
            }
            (ActionState::Cancelled, _) => *state = ActionState::Failure,
            _ => {}
        }
    }
}

pub struct BigBrain {
    app: App,
    agents: Vec<Entity>,
    drift: Drift,
}

impl BigBrain {
    pub fn new(agents: u32, drift: Drift) -> Self {
        let mut app = App::new();
        app.add_plugins(BigBrainPlugin::new(Update))
            .insert_resource(Moving(None))
            .add_systems(Update, (sense, score).chain().in_set(BigBrainSet::Scorers))
            .add_systems(Update, act.in_set(BigBrainSet::Actions))
            .edit_schedule(Update, |schedule| {
                schedule.set_executor_kind(ExecutorKind::SingleThreaded);
            });
        let spawn = |index: u32| {
            let thinker = (0..OPTIONS).fold(Thinker::build().picker(Highest), |thinker, option| {
                thinker.when(SumOfMotives(option), CarryOut(option))
            });
            let agent = Agent { senses: Senses::new(index), motives: [0.0; 2 * INPUTS], choice: 0 };
            app.world_mut().spawn((agent, thinker)).id()
        };
        let agents = (0..agents).map(spawn).collect();
        let mut this = Self { app, agents, drift };
        this.settled_choices();
        this
    }

    /// Its actions lag some frames behind its scores, so this first lets them catch up.
    pub fn settled_choices(&mut self) -> Vec<usize> {
        self.app.insert_resource(Moving(None));
        (0..FRAMES_TO_SETTLE).for_each(|_| self.app.update());
        self.app.insert_resource(Moving(Some(self.drift)));
        let world = self.app.world();
        self.agents.iter().filter_map(|&agent| Some(world.get::<Agent>(agent)?.choice)).collect()
    }
}

impl Choosers for BigBrain {
    fn tick(&mut self) {
        self.app.update();
    }
}

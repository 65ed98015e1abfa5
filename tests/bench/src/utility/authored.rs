//! The chooser in Wiles, loaded from RON through the public API like any game's.

use std::error::Error;
use std::time::Duration;

use wiles_runtime::{
    AbortReason, Action, ActionDecl, Assets, Brains, Host, KeyDecl, KeyGroup, Manifest, Program,
    Status, Type,
};

use super::senses::{Choosers, Drift, INPUTS, OPTIONS, Senses, motives_of};

const DT: Duration = Duration::from_millis(100);
const BATCH: usize = 512;

fn assets() -> Assets {
    let mut assets = Assets::new();
    for motive in 0..2 * INPUTS {
        let curve = if motive < INPUTS { "Linear(" } else { "Polynomial(exponent: 2, " };
        let text = format!(
            "(version: 1, id: \"m{motive}\", input: \"in{}\", range: (0, 1), curve: {curve}from: 0, to: 1))",
            motive % INPUTS
        );
        assets.add(&format!("m{motive}.motive.ron"), text);
    }
    let option = |nth: usize| {
        let motives = motives_of(nth).map(|motive| format!("(motive: \"m{motive}\")")).join(", ");
        format!(
            "(id: \"o{nth}\", name: \"O{nth}\", motives: [{motives}], run: Action(name: \"O{nth}\"))"
        )
    };
    let options = (0..OPTIONS).map(option).collect::<Vec<_>>().join(",\n");
    assets
        .add("chooser.utility.ron", format!("(version: 1, id: \"chooser\", options: [{options}])"));
    assets
}

struct Game {
    senses: Vec<Senses>,
    switches: u64,
}

impl Host for Game {
    #[inline(always)]
    fn step(&mut self, action: &mut Action<'_>) -> Status {
        self.senses[action.agent().index()].carry_out(action.index());
        Status::Running
    }

    fn abort(&mut self, _: &mut Action<'_>, _: AbortReason) {
        self.switches += 1;
    }
}

pub struct Authored {
    brains: Brains,
    game: Game,
    keys: KeyGroup<f32, INPUTS>,
    drift: Drift,
}

impl Authored {
    pub fn new(agents: u32, drift: Drift) -> Result<Self, Box<dyn Error>> {
        let names: [String; INPUTS] = std::array::from_fn(|nth| format!("in{nth}"));
        let mut manifest = Manifest::new();
        manifest.keys.extend(names.iter().map(|name| KeyDecl::new(name, Type::Float)));
        manifest.actions.extend((0..OPTIONS).map(|nth| ActionDecl::new(&format!("O{nth}"))));
        let mut brains = Brains::new(Program::compile(&assets(), &manifest)?, 0);
        for _ in 0..agents {
            brains.spawn("chooser")?;
        }
        let keys = brains.key_group(names.each_ref().map(String::as_str))?;
        let game = Game { senses: (0..agents).map(Senses::new).collect(), switches: 0 };
        Ok(Self { brains, game, keys, drift })
    }

    pub fn checksum(&self) -> u64 {
        self.game.senses.iter().map(|senses| u64::from(senses.hash)).sum()
    }

    pub fn switches(&self) -> u64 {
        self.game.switches
    }
}

impl Choosers for Authored {
    fn tick(&mut self) {
        for mut batch in self.brains.batches(BATCH) {
            for mut agent in batch.agents_mut() {
                let inputs = self.game.senses[agent.id().index()].next(self.drift);
                agent.set_group(&self.keys, inputs);
            }
            batch.tick(&mut self.game);
        }
        self.brains.commit(&mut self.game, DT);
    }
}

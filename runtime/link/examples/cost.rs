//! What `Link::update` costs a game that runs at 60 frames a second.

use std::error::Error;
use std::time::{Duration, Instant};

use wiles_link::tooling::{Client, Order, Target};
use wiles_link::{Link, LinkOptions};
use wiles_runtime::{Action, Assets, Brains, Host, Manifest, Program, Query, Status};

const FRAME: Duration = Duration::from_micros(16_667);
const FRAMES: usize = 600;

struct Game;

impl Host for Game {
    fn step(&mut self, _: &mut Action<'_>) -> Status {
        Status::Success
    }

    fn condition(&mut self, _: &Query<'_>) -> bool {
        true
    }
}

fn measure(link: &mut Link, brains: &mut Brains) -> String {
    let mut times = Vec::new();
    for _ in 0..FRAMES {
        let began = Instant::now();
        let runs = link.update(brains, &mut Game);
        times.push(began.elapsed());
        assert!(runs, "nothing pauses it");
        brains.tick_all(&mut Game);
        brains.commit(&mut Game, FRAME);
        std::thread::sleep(FRAME.saturating_sub(began.elapsed()));
    }
    times.sort();
    format!("median {:.1?}, 99th percentile {:.1?}", times[FRAMES / 2], times[FRAMES * 99 / 100])
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/embedding");
    let manifest = Manifest::from_ron(std::fs::read(format!("{folder}/host.ron"))?)?;
    let program = Program::compile(&Assets::from_folder(folder)?, &manifest)?;
    for count in [10, 1000, 10_000] {
        let mut brains = Brains::new(program.clone(), 7);
        for _ in 0..count {
            brains.spawn("courier")?;
        }
        let mut link = Link::open(&manifest, LinkOptions::new("Cost").watch(folder).listen())?;
        println!("{count} agents, listening: {}", measure(&mut link, &mut brains));

        let (port, token) = link.port().zip(link.token()).ok_or("it does not listen")?;
        let editor = Client::start(Target::Port { port, token: token.to_owned() }, || ());
        while editor.events().is_empty() {
            std::thread::sleep(FRAME);
        }
        editor.order(Order::Select(brains.agents().next()));
        println!("{count} agents, attached: {}", measure(&mut link, &mut brains));
        assert!(link.is_attached());
    }
    Ok(())
}

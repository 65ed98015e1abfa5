//! `wiles run`.

use std::io::{self, Write};
use std::ops::Range;
use std::path::PathBuf;

use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use serde::Serialize;
use wiles_project::Project;
use wiles_runtime::tooling::{Args as Params, asset_name, locate};
use wiles_runtime::{Diagnostic, Diagnostics};
use wiles_sim::history::{History, Keeping, Version};
use wiles_sim::{LogKind, Metrics, Outcome as Ending, Sim, TICKS_PER_SEC};

use super::{Failure, Outcome, count, report};
use crate::recording::{self, Sources};
use crate::{examples, experiments, scenarios};

/// Runs are printed in order, a batch at a time. This many for each core keeps the cores busy.
const RUNS_PER_CORE: u64 = 32;

#[derive(clap::Args)]
pub struct Args {
    /// The scenario's name, such as `gallery`
    scenario: String,
    /// The project [default: this folder, ./assets, or the built-in examples]
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
    /// The seed of the one run
    #[arg(long, value_name = "N", default_value_t = 0, conflicts_with = "seeds")]
    seed: u64,
    /// Run each seed from A up to but not including B, on all cores
    #[arg(long, value_name = "A..B", value_parser = parse_seeds)]
    seeds: Option<Range<u64>>,
    /// The most ticks to run, at 60 a second
    #[arg(long, value_name = "N", default_value_t = u64::MAX, hide_default_value = true)]
    ticks: u64,
    /// Set a parameter of the scenario or of an asset; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_setting)]
    set: Vec<(String, String)>,
    /// Hot-reload the project in DIR before that tick; may be repeated
    #[arg(long, value_name = "TICK=DIR", value_parser = parse_reload)]
    reload: Vec<(u64, PathBuf)>,
    /// Write the run and its assets to a file, for `wiles replay`
    #[arg(long, value_name = "FILE", conflicts_with = "seeds")]
    record: Option<PathBuf>,
    /// Print a line of JSON for each run
    #[arg(long)]
    json: bool,
    /// Print the run's event log
    #[arg(long, conflicts_with_all = ["seeds", "json"])]
    log: bool,
}

pub(super) fn parse_seeds(text: &str) -> Result<Range<u64>, String> {
    let ends = text.split_once("..").and_then(|(a, b)| a.parse().ok().zip(b.parse().ok()));
    match ends {
        Some((first, end)) if first < end => Ok(first..end),
        Some(_) => {
            Err("the range is empty; B is excluded, so it must be greater than A".to_owned())
        }
        None => Err("expected two whole numbers, as in 0..200".to_owned()),
    }
}

pub(super) fn parse_setting(text: &str) -> Result<(String, String), String> {
    let parts = text.split_once('=').map(|(name, value)| (name.trim(), value.trim()));
    let parts = parts.filter(|(name, value)| !name.is_empty() && !value.is_empty());
    let (name, value) = parts.ok_or("expected a name and a value, as in guards=2")?;
    Ok((name.to_owned(), value.to_owned()))
}

fn parse_reload(text: &str) -> Result<(u64, PathBuf), String> {
    let parts = text.split_once('=').and_then(|(tick, dir)| Some((tick.parse().ok()?, dir)));
    let (tick, dir) = parts.ok_or("expected a tick and a folder, as in 600=edited")?;
    Some((tick, PathBuf::from(dir)))
        .filter(|(_, dir)| dir.is_dir())
        .ok_or_else(|| format!("`{dir}` is not a folder"))
}

#[derive(Serialize)]
pub(super) struct RunLine<'a> {
    scenario: &'a str,
    seed: u64,
    ticks: u64,
    outcome: Ending,
    state_hash: String,
    metrics: Metrics,
}

pub fn run(args: Args) -> Outcome {
    let project = examples::open_or_default(args.project.as_deref())?;
    let first = load(&project, &args.scenario, &args.set)?;
    let reloads = load_reloads(&args);
    let name = asset_name(scenarios::find(&project, &args.scenario)?.0);
    let simulate = |seed| -> Result<Sim, Diagnostics> {
        let mut sim = Sim::new(first.setup.clone(), first.program.clone(), seed)?;
        for (tick, next) in reloads.iter().filter(|(tick, _)| *tick < args.ticks) {
            sim.run_until(*tick);
            if sim.outcome().is_none() {
                sim.reload(next.setup.clone(), next.program.clone())?;
            }
        }
        sim.run_until(args.ticks);
        Ok(sim)
    };
    let Some(seeds) = args.seeds.clone() else {
        let sim = match &args.record {
            Some(file) => {
                let history = keep_history(&first, &reloads, &args)?;
                recording::save(&history, file)?;
                history.sim().clone()
            }
            None => simulate(args.seed)?,
        };
        report(&project, &sim.brains().warnings());
        if args.log {
            print_log(&sim)?;
        }
        return Ok(RunLine::of(name, &sim).print(args.json)?);
    };
    let bar = progress_bar(seeds.end - seeds.start);
    let mut summary = Summary::default();
    let batch = RUNS_PER_CORE * rayon::current_num_threads() as u64;
    for start in seeds.clone().step_by(batch as usize) {
        let lines: Result<Vec<RunLine>, Diagnostics> = (start
            ..seeds.end.min(start.saturating_add(batch)))
            .into_par_iter()
            .map(|seed| simulate(seed).map(|sim| RunLine::of(name, &sim)).inspect(|_| bar.inc(1)))
            .collect();
        for line in lines? {
            bar.suspend(|| line.print(args.json))?;
            summary.add(&line);
        }
    }
    bar.finish_and_clear();
    // With --json, standard output holds nothing but a line for each run.
    if args.json { summary.print(io::stderr()) } else { summary.print(io::stdout()) }?;
    Ok(())
}

fn keep_history(
    first: &Version,
    reloads: &[(u64, Version)],
    args: &Args,
) -> Result<History, Diagnostics> {
    let mut history = History::start(first.clone(), args.seed, Keeping::FOR_RECORDING)?;
    while history.sim().outcome().is_none() && history.end() < args.ticks {
        let now = history.end();
        for (_, next) in reloads.iter().filter(|(tick, _)| *tick == now) {
            history.reload(next.clone())?;
        }
        history.step(|_, _| ());
    }
    Ok(history)
}

/// Reports what is wrong with a project, or with the settings, before it fails.
pub(super) fn load(
    project: &Project,
    scenario: &str,
    set: &[(String, String)],
) -> Result<Version, Failure> {
    let fail = |errors: Diagnostics| {
        let mut errors = errors.to_vec();
        for error in &mut errors {
            locate(&project.text(&error.file).unwrap_or_default(), std::slice::from_mut(error));
        }
        report(project, &errors);
        Failure::Reported
    };
    let errors: Vec<Diagnostic> =
        project.diagnostics().iter().filter(|it| it.is_error()).cloned().collect();
    if !errors.is_empty() {
        return Err(fail(errors.into()));
    }
    let mut params = Params::new();
    for (name, value) in set {
        experiments::check_setting(project, name).map_err(|errors| {
            Failure::Usage(format!("{}. {}", errors[0].message, errors[0].remedy))
        })?;
        params.insert(name.clone(), value.as_str().into());
    }
    let (scenario, _) = scenarios::find(project, scenario).map_err(fail)?;
    let version = Sources::new(project, scenario, &params).build_in(project).map_err(fail)?;
    match version.setup.check(&version.program) {
        errors if errors.is_empty() => Ok(version),
        errors => Err(fail(errors.into())),
    }
}

/// The reloads that compile, in order. As in the editor, the others leave the old assets running.
fn load_reloads(args: &Args) -> Vec<(u64, Version)> {
    let mut reloads = Vec::new();
    for (tick, dir) in &args.reload {
        let loaded = examples::open(dir)
            .map_err(Failure::from)
            .and_then(|it| load(&it, &args.scenario, &args.set));
        let why = match loaded {
            Ok(version) => {
                reloads.push((*tick, version));
                continue;
            }
            Err(Failure::Usage(message)) => format!("error: {message}\n"),
            Err(Failure::Input(errors)) => format!("{errors}\n"),
            Err(Failure::Io(error)) => format!("error: {error}\n"),
            Err(Failure::Reported) => String::new(),
        };
        let dir = dir.display();
        let _ = writeln!(
            io::stderr(),
            "{why}warning: `{dir}` has errors, so at tick {tick} the run goes on with the old assets."
        );
    }
    reloads.sort_by_key(|&(tick, _)| tick);
    reloads
}

/// Drawn on standard error, and only when that is a terminal.
pub(super) fn progress_bar(runs: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:40} {pos}/{len} runs, {eta} left");
    ProgressBar::new(runs).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

fn secs(ticks: u64) -> f64 {
    ticks as f64 / TICKS_PER_SEC as f64
}

pub(super) fn print_log(sim: &Sim) -> io::Result<()> {
    sim.log().iter().try_for_each(|entry| {
        let speaker = entry.actor.filter(|_| entry.kind != LogKind::Game);
        let speaker = speaker.map(|id| format!("{}: ", sim.entity_name(id.into())));
        let (secs, text) = (secs(entry.tick), &entry.text);
        writeln!(io::stdout(), "{secs:6.1} s  {}{text}", speaker.unwrap_or_default())
    })
}

impl<'a> RunLine<'a> {
    pub(super) fn of(scenario: &'a str, sim: &Sim) -> Self {
        Self {
            scenario,
            seed: sim.seed(),
            ticks: sim.tick(),
            // A run that --ticks cuts short has run out of time too.
            outcome: sim.outcome().unwrap_or(Ending::Timeout),
            state_hash: format!("{:016x}", sim.state_hash()),
            metrics: sim.metrics(),
        }
    }

    pub(super) fn print(&self, json: bool) -> io::Result<()> {
        if json {
            return writeln!(io::stdout(), "{}", serde_json::to_string(self)?);
        }
        let Self { scenario, seed, ticks, state_hash, .. } = self;
        let (outcome, secs) = (word_for(self.outcome), secs(*ticks));
        writeln!(
            io::stdout(),
            "{scenario}, seed {seed}: {outcome} after {secs:.1} s ({ticks} ticks), state {state_hash}"
        )
    }
}

fn word_for(outcome: Ending) -> &'static str {
    match outcome {
        Ending::Escaped => "escaped",
        Ending::Caught => "caught",
        Ending::Timeout => "timeout",
    }
}

#[derive(Default)]
struct Summary {
    /// The runs and their ticks, by outcome.
    endings: [(u64, u64); 3],
    sightings: u64,
    struggles: u64,
    hidden_ticks: u64,
}

impl Summary {
    fn add(&mut self, line: &RunLine) {
        let (runs, ticks) = &mut self.endings[line.outcome as usize];
        *runs += 1;
        *ticks += line.ticks;
        self.sightings += u64::from(line.metrics.sightings);
        self.struggles += u64::from(line.metrics.struggles);
        self.hidden_ticks += line.metrics.hidden_ticks;
    }

    fn print(&self, mut to: impl Write) -> io::Result<()> {
        let all: u64 = self.endings.iter().map(|(runs, _)| runs).sum();
        writeln!(to, "\n{}", count(all as usize, "run"))?;
        for outcome in [Ending::Escaped, Ending::Caught, Ending::Timeout] {
            let (runs, ticks) = self.endings[outcome as usize];
            let share = 100.0 * runs as f64 / all as f64;
            let mean = ticks.checked_div(runs).map(|mean| format!("  mean {:.1} s", secs(mean)));
            let (outcome, mean) = (word_for(outcome), mean.unwrap_or_default());
            writeln!(to, "  {outcome:<8}{runs:>6}  {share:5.1}%{mean}")?;
        }
        let each = |total: u64| total as f64 / all as f64;
        writeln!(
            to,
            "  A run averages {:.1} sightings, {:.1} struggles and {:.1} s in hiding.",
            each(self.sightings),
            each(self.struggles),
            secs(self.hidden_ticks) / all as f64
        )
    }
}

//! What utility sets scored in this run, kept in bounded memory.

use std::collections::{HashMap, VecDeque};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use wiles_runtime::AgentId;
use wiles_runtime::tooling::{Candidate, Id, Scores, Verdict};

const SAMPLE_SECS: f64 = 0.05;
/// Two minutes, unless the set switches more often than it is sampled.
const MOST_SAMPLES: usize = 2400;
const MOST_SWITCHES: usize = 256;
const MOST_INPUTS: usize = 4096;

/// Each option's score at one time.
#[derive(Clone, Debug)]
pub struct Sample {
    pub at_secs: f64,
    pub options: Vec<OptionSample>,
}

#[derive(Clone, Debug)]
pub struct OptionSample {
    pub option: Id,
    pub total: f32,
    pub barred: bool,
    pub chosen: bool,
}

impl Sample {
    pub fn winner(&self) -> Option<&Id> {
        self.options.iter().find(|option| option.chosen).map(|option| &option.option)
    }
}

/// One agent's scores in one set.
#[derive(Default)]
pub struct ScoreSeries {
    pub samples: VecDeque<Sample>,
    /// The scorings that changed the choice, each with the option that it displaced.
    switches: VecDeque<(Scores, Option<Id>)>,
    last_winner: Option<Id>,
}

impl ScoreSeries {
    /// The scoring that had last changed the choice by `now_secs`, and the option that it displaced.
    pub fn last_switch(&self, now_secs: f64) -> Option<&(Scores, Option<Id>)> {
        self.switches.iter().rfind(|(scores, _)| scores.at_secs <= now_secs)
    }

    /// Whether `scores` was kept: a switch always is, and otherwise one in a few ticks.
    fn push(&mut self, scores: &Scores) -> bool {
        let winner = scores.candidates.iter().find(|one| one.chosen).map(|one| &one.option);
        let last = self.samples.back();
        let switched = winner != last.and_then(Sample::winner);
        let since_secs = last.map_or(f64::MAX, |last| scores.at_secs - last.at_secs);
        if since_secs <= 0.0 || (!switched && since_secs < SAMPLE_SECS - 1e-6) {
            return false;
        }
        if winner.is_some() && (switched || scores.verdict == Verdict::Outscored) {
            let displaced = std::mem::replace(&mut self.last_winner, winner.cloned());
            if self.switches.len() == MOST_SWITCHES {
                self.switches.pop_front();
            }
            self.switches.push_back((scores.clone(), displaced));
        }
        if self.samples.len() == MOST_SAMPLES {
            self.samples.pop_front();
        }
        let options = by_option(scores).filter_map(leader).map(|best| OptionSample {
            option: best.option.clone(),
            total: best.total,
            barred: best.barred.is_some(),
            chosen: best.chosen,
        });
        self.samples.push_back(Sample { at_secs: scores.at_secs, options: options.collect() });
        true
    }
}

/// The candidates of each option: one for each of its targets.
pub fn by_option(scores: &Scores) -> impl Iterator<Item = &[Candidate]> {
    scores.candidates.chunk_by(|a, b| a.option == b.option)
}

/// The candidate that speaks for an option: the chosen one, or else the best, eligible if any is.
pub fn leader(candidates: &[Candidate]) -> Option<&Candidate> {
    let rank = |one: &Candidate| (one.chosen, one.barred.is_none(), one.total);
    candidates.iter().reduce(|best, next| if rank(next) > rank(best) { next } else { best })
}

pub fn leader_of<'a>(scores: &'a Scores, option: &Id) -> Option<&'a Candidate> {
    by_option(scores).find(|candidates| candidates[0].option == *option).and_then(leader)
}

/// An even sample of a motive's inputs. They are kept raw, since the range may be edited later.
#[derive(Default)]
struct Inputs {
    kept: Vec<f32>,
    seen: u64,
}

impl Inputs {
    fn push(&mut self, input: f32) {
        self.seen += 1;
        if self.kept.len() < MOST_INPUTS {
            self.kept.push(input);
            return;
        }
        let roll = BuildHasherDefault::<DefaultHasher>::default().hash_one(self.seen) % self.seen;
        if let Some(slot) = self.kept.get_mut(roll as usize) {
            *slot = input;
        }
    }
}

#[derive(Default)]
pub struct ScoreHistory {
    series: HashMap<(AgentId, Id), ScoreSeries>,
    inputs: HashMap<Id, Inputs>,
}

impl ScoreHistory {
    pub(crate) fn record(&mut self, agent: AgentId, set: &Id, scores: &Scores) {
        if !self.series.entry((agent, set.clone())).or_default().push(scores) {
            return;
        }
        let motives = scores.candidates.iter().flat_map(|candidate| &candidate.motives);
        for score in motives.filter(|score| score.input.is_finite()) {
            self.inputs.entry(score.motive.clone()).or_default().push(score.input);
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        let candidate = |it: &Candidate| size_of::<Candidate>() + size_of_val(&it.motives[..]);
        let series = |it: &ScoreSeries| {
            let options = it.samples.back().map_or(0, |last| last.options.capacity());
            it.samples.capacity() * size_of::<Sample>()
                + it.samples.len() * options * size_of::<OptionSample>()
                + it.switches.iter().flat_map(|it| &it.0.candidates).map(candidate).sum::<usize>()
        };
        self.series.values().map(series).sum::<usize>() + self.inputs.len() * MOST_INPUTS * 4
    }

    pub(super) fn retain(&mut self, keep: impl Fn(AgentId) -> bool) {
        self.series.retain(|&(agent, _), _| keep(agent));
    }

    pub(super) fn forget_from(&mut self, secs: f64) {
        for series in self.series.values_mut() {
            series.samples.retain(|sample| sample.at_secs < secs);
            series.switches.retain(|(scores, _)| scores.at_secs < secs);
            series.last_winner = series.samples.iter().rev().find_map(Sample::winner).cloned();
        }
    }

    pub fn series(&self, agent: AgentId, set: &Id) -> Option<&ScoreSeries> {
        self.series.get(&(agent, set.clone()))
    }

    pub fn inputs(&self, motive: &Id) -> &[f32] {
        self.inputs.get(motive).map_or(&[], |inputs| &inputs.kept)
    }
}

#[cfg(test)]
mod tests {
    use wiles_runtime::tooling::{Barred, MotiveScore};

    use super::*;

    fn candidate(option: &str, total: f32, chosen: bool) -> Candidate {
        let (input, output) = (total, total);
        let motive = MotiveScore {
            motive: "m".into(),
            input,
            range: (0.0, 1.0),
            output,
            weight: 1.0,
            is_unknown: false,
        };
        Candidate {
            option: option.into(),
            target: None,
            total,
            motives: vec![motive],
            barred: None,
            unmet: None,
            chosen,
        }
    }

    fn recorded(ticks: u32, winner_at: impl Fn(u32) -> (&'static str, f32)) -> ScoreHistory {
        let mut history = ScoreHistory::default();
        for tick in 0..ticks {
            let (winner, total) = winner_at(tick);
            let candidates = vec![candidate(winner, total, true)];
            let scores =
                Scores { at_secs: f64::from(tick) / 60.0, candidates, verdict: Verdict::StillBest };
            history.record(AgentId::from_bits(0), &"set".into(), &scores);
        }
        history
    }

    fn series(history: &ScoreHistory) -> &ScoreSeries {
        history.series(AgentId::from_bits(0), &"set".into()).unwrap()
    }

    #[test]
    fn a_long_run_fits_in_bounded_memory_and_its_inputs_stay_in_proportion() {
        let history = recorded(36_000, |tick| ("a", if tick < 9000 { 0.0 } else { 1.0 }));
        assert_eq!(series(&history).samples.len(), MOST_SAMPLES);
        let inputs = history.inputs(&"m".into());
        let early = inputs.iter().filter(|&&input| input == 0.0).count();
        assert_eq!(inputs.len(), MOST_INPUTS);
        assert!(early.abs_diff(MOST_INPUTS / 4) < 100, "{early}");
    }

    #[test]
    fn a_winner_of_one_tick_is_not_missed() {
        let history = recorded(60, |tick| (if tick == 31 { "b" } else { "a" }, 0.5));
        let series = series(&history);
        assert!(series.samples.len() < 25);
        assert!(series.samples.iter().any(|sample| sample.winner() == Some(&"b".into())));
        assert_eq!(series.last_switch(1.0).unwrap().1, Some("b".into()));
    }

    #[test]
    fn an_eligible_target_speaks_for_its_option_before_a_higher_barred_one() {
        let barred = Candidate { barred: Some(Barred::RuledOut), ..candidate("a", 0.9, false) };
        let candidates = [barred, candidate("a", 0.2, false), candidate("a", 0.4, false)];
        assert_eq!(leader(&candidates).unwrap().total, 0.4);
    }
}

//! The recording that an attached game sends as it goes, from which any agent's past is shown.

use std::time::Duration;

use wiles_debug::tooling::{Capture, Detail, Report, Segment};
use wiles_runtime::AgentId;

use crate::live::viewer::Viewer;
use crate::playtest::marks_of;

const KEPT: Duration = Duration::from_secs(30 * 60);
const LOOK_BACK_WORK: u64 = 40_000;
const MOST_BYTES: usize = 256 << 20;

pub(super) struct Past {
    pub capture: Capture,
    /// Some of it has been lost, so the rest cannot be read.
    is_broken: bool,
    viewer: Viewer,
    /// The last of a selected agent that has died, by that agent and whether its death had arrived.
    dead: Option<((AgentId, bool), Option<Detail>)>,
}

impl Past {
    pub fn new() -> Self {
        let capture = Capture::keeping_last(KEPT, MOST_BYTES);
        Self { capture, is_broken: false, viewer: Viewer::looking_back(LOOK_BACK_WORK), dead: None }
    }

    pub fn add(&mut self, bytes: &[u8]) {
        self.is_broken = self.is_broken || self.capture.feed(bytes).is_err();
    }

    /// Those since the game's clock was last put back, the newest first.
    fn segments(&self) -> impl Iterator<Item = &Segment> {
        let mut later = u64::MAX;
        let all = self.capture.segments().rev().map(|(_, segment)| segment);
        all.take_while(move |it| it.nanos.end <= std::mem::replace(&mut later, it.nanos.start))
    }

    pub fn oldest_secs(&self) -> Option<f64> {
        self.segments().last().map(|segment| secs(segment.nanos.start))
    }

    /// Each with its time.
    pub fn marks(&self) -> Vec<(f64, &str)> {
        let first = self.segments().last().map_or(u64::MAX, |segment| segment.ticks.start);
        let timed = |(tick, text)| {
            let segment = self.capture.segment(self.capture.segment_at(tick))?;
            Some((secs(segment.clock_nanos().nth((tick - segment.ticks.start) as usize)?), text))
        };
        marks_of(&self.capture).filter(|&(tick, _)| tick >= first).filter_map(timed).collect()
    }

    /// Whether it has got as far as this time.
    pub fn reaches(&self, at_secs: f64) -> bool {
        self.segments().next().is_some_and(|last| at_secs <= secs(last.nanos.end))
    }

    /// Of the last frame that had ended by this time.
    pub fn report(&mut self, at_secs: f64, agent: Option<AgentId>) -> Option<Report> {
        let segment = self.segments().find(|segment| secs(segment.nanos.start) <= at_secs)?;
        let ended =
            segment.clock_nanos().skip(1).take_while(|&nanos| secs(nanos) <= at_secs).count();
        let tick = segment.ticks.start + ended as u64;
        self.viewer.select(agent);
        self.viewer.seek(&self.capture, tick).ok()?;
        self.viewer.report(&self.capture).ok()?
    }

    /// `at_secs` is the last time at which it lived.
    pub fn last_of(&mut self, agent: AgentId, at_secs: f64) -> Option<Detail> {
        let asked = (agent, self.reaches(at_secs));
        if self.dead.as_ref().is_none_or(|(known, _)| *known != asked) {
            self.dead = Some((asked, self.report(at_secs, Some(agent))?.detail));
        }
        self.dead.as_ref()?.1.clone()
    }
}

fn secs(nanos: u64) -> f64 {
    nanos as f64 / 1e9
}

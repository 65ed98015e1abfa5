//! Utility sets: choosing and commitment.

use super::Run;
use super::scoring::{Candidate, Ranking};
use crate::asset::SetOp;
use crate::limits;
use crate::program::{Choice, NodeIndex, Op, UtilitySet};
use crate::raw::Raw;
use crate::stable::next_fraction;
use crate::status::{AbortReason, Status};
use crate::view::Verdict;
use crate::world::{TraceEvent, board};

impl<'a> Run<'a> {
    pub(super) fn choice(&self, index: NodeIndex) -> Option<&'a Choice> {
        if let Op::Choice(choice) = &self.brain.node(index).op { Some(choice) } else { None }
    }

    pub(super) fn tick_set(
        &mut self,
        index: NodeIndex,
        set: &UtilitySet,
        mut running: Option<NodeIndex>,
        mut verdict_if_idle: Verdict,
    ) -> Status {
        let node = self.brain.node(index);
        loop {
            if self.hold.is_closed {
                let Some(option) = running.take() else { return self.postpone(node, index + 1) };
                match self.resume(option) {
                    Status::Failure => continue,
                    status => return status,
                }
            }
            let ((next, verdict), mut needs_visit) = self.tracked(|run| {
                let is_due = running.is_none()
                    || set
                        .every_secs
                        .is_none_or(|secs| run.has_lasted(index, run.since(node), secs));
                match is_due {
                    true => run.choose(index, set, running, verdict_if_idle),
                    false => (Err(running), Verdict::StillBest),
                }
            });
            if set.card.is_none() {
                // An option that starts has not been weighed as the running one yet.
                needs_visit |= next.is_ok();
            } else if let Some(option) = next.map_or_else(|kept| kept, |winner| Some(winner.option))
            {
                needs_visit |= !self.leave_to_scorecard(option);
            }
            let status = match next {
                Err(Some(option)) if verdict == Verdict::HeldByUninterruptible => {
                    self.while_held(index, |run| run.resume(option))
                }
                Err(Some(option)) => self.resume(option),
                Err(None) => {
                    running.inspect(|&option| {
                        self.interrupt(option, AbortReason::OptionSwitched, index)
                    });
                    return Status::Failure;
                }
                Ok(winner) => {
                    if let Some(option) = running {
                        self.retargeted = running.filter(|_| option == winner.option);
                        self.interrupt(option, AbortReason::OptionSwitched, winner.option);
                        self.retargeted = None;
                    }
                    if let Some((_, target)) =
                        self.choice(winner.option).and_then(|choice| choice.targets)
                    {
                        self.trace_as(winner.option);
                        self.count_retry(winner);
                        self.write_own(target, SetOp::Assign, winner.target);
                    }
                    if self.watched {
                        self.keep_win(index, winner.option);
                    }
                    self.enter_child(node, winner.option)
                }
            };
            // What failed is barred for this tick at least, and the room for failed targets is limited,
            // so the loop ends.
            if status != Status::Failure {
                return self.visit_if(needs_visit, index, status);
            }
            (running, verdict_if_idle) = (None, Verdict::AfterFailure);
        }
    }

    /// The candidate to start; or else the option to go on with, if any; and why.
    fn choose(
        &mut self,
        index: NodeIndex,
        set: &UtilitySet,
        running: Option<NodeIndex>,
        verdict_if_idle: Verdict,
    ) -> (Result<Candidate, Option<NodeIndex>>, Verdict) {
        // The next visit of a paced set finds when it is due again.
        self.must_poll |= set.every_secs.is_some();
        let (mut rivals, within) = self.ranking_for(set);
        let incumbent = running.map(|option| (option, self.target_of(option)));
        let card = set.card.as_ref().filter(|_| !self.watched);
        let own_score = card
            .and_then(|card| self.rank_by_card(index, card, running, &mut rivals))
            .unwrap_or_else(|| self.rank(index, set, incumbent, &mut rivals));
        let best = rivals.all().first().map(|best| best.score);
        let among_best = |score: f32| best.is_none_or(|best| score >= best - within);
        let holds_its_place = own_score.is_some_and(|own| {
            among_best(own)
                && rivals.all().iter().filter(|rival| rival.score > own).count() < rivals.room
        });

        let verdict = match running {
            None => best.map_or(Verdict::NothingEligible, |_| verdict_if_idle),
            Some(_) if holds_its_place => Verdict::StillBest,
            Some(option) => self.verdict_on_running(option, own_score, best),
        };
        // A paced set that is held off stays due, or its request would lapse.
        if (running.is_none() || set.every_secs.is_some())
            && verdict != Verdict::HeldByUninterruptible
        {
            self.set_since_now(self.brain.node(index));
        }
        let next = match verdict {
            Verdict::Started
            | Verdict::AfterFailure
            | Verdict::Outscored
            | Verdict::NoLongerEligible => {
                let finalists =
                    rivals.all().iter().take_while(|rival| among_best(rival.score)).count();
                Ok(self.draw(&rivals.all()[..finalists]))
            }
            Verdict::NothingEligible => Err(None),
            _ => Err(running),
        };
        if self.watched {
            let chosen = next.map_or_else(
                |kept| kept.and(incumbent),
                |winner| Some((winner.option, winner.target)),
            );
            self.agent.note(self.now, TraceEvent::Chose { set: index, chosen, verdict });
        }
        (next, verdict)
    }

    /// An empty ranking with room for the set's finalists, and how far below the best they may be.
    #[inline]
    pub(super) fn ranking_for(&mut self, set: &UtilitySet) -> (Ranking, f32) {
        let (top, within) = match &set.weighted {
            Some(pick) => (
                self.int_or(pick.top, i32::MAX),
                self.float_or(pick.within, f32::INFINITY).max(0.0),
            ),
            None => (1, 0.0),
        };
        (Ranking::new(top.clamp(1, limits::PICKS as i32) as usize), within)
    }

    pub(super) fn target_of(&self, option: NodeIndex) -> Raw {
        let targets = self.choice(option).and_then(|choice| choice.targets);
        targets.map(|(_, slot)| board::read(&self.agent.words, slot)).unwrap_or_default()
    }

    /// What becomes of a running option that is beaten or ruled out.
    fn verdict_on_running(
        &mut self,
        option: NodeIndex,
        own_score: Option<f32>,
        best_rival: Option<f32>,
    ) -> Verdict {
        let Some(choice) = self.choice(option) else { return Verdict::NothingEligible };
        let is_urgent = choice
            .unless_above
            .zip(best_rival)
            .is_some_and(|(threshold, best)| best > self.float(threshold));
        let started = self.since(self.brain.node(option));
        if !is_urgent && choice.to_end {
            Verdict::HeldToEnd
        } else if !is_urgent
            && choice.min_secs.is_some_and(|secs| !self.has_lasted(option, started, secs))
        {
            Verdict::HeldByMinTime
        } else if own_score
            .zip(best_rival)
            .is_some_and(|(own, best)| best <= own + self.float_or(choice.margin, 0.0))
        {
            Verdict::HeldByMargin
        } else if self.defers(option) {
            self.must_poll = true;
            Verdict::HeldByUninterruptible
        } else {
            match (own_score, best_rival) {
                (_, None) => Verdict::NothingEligible,
                (None, _) => Verdict::NoLongerEligible,
                _ => Verdict::Outscored,
            }
        }
    }

    /// By score; the best if no score is above zero. There is at least one finalist.
    pub(super) fn draw(&mut self, finalists: &[Candidate]) -> Candidate {
        if finalists.len() == 1 {
            return finalists[0];
        }
        let total: f32 = finalists.iter().map(|finalist| finalist.score.max(0.0)).sum();
        let mut left = next_fraction(&mut self.agent.random) * total;
        let drawn = finalists.iter().find(|finalist| {
            left -= finalist.score.max(0.0);
            left < 0.0
        });
        *drawn.unwrap_or(&finalists[0])
    }
}

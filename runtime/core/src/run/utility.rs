//! Utility sets: scoring, choosing and commitment.

use super::Run;
use crate::asset::SetOp;
use crate::host::{AbortReason, Status};
use crate::inspect::{Barred, Happening, MotiveScore, Scored, Verdict};
use crate::limits;
use crate::program::{
    Choice, Consideration, NodeIndex, Op, Scorecard, UtilitySet, Worksheet, register, word,
};
use crate::raw::{Raw, load_long};
use crate::stable::next_fraction;
use crate::world::{Alarm, board};

#[derive(Clone, Copy, Default)]
struct Candidate {
    option: NodeIndex,
    target: Raw,
    score: f32,
}

/// The best few candidates, other than the running one. Of equals, the first listed comes first.
struct Ranking {
    best: [Candidate; limits::PICKS],
    len: usize,
    room: usize,
}

impl Ranking {
    #[inline]
    fn offer(&mut self, candidate: Candidate) {
        if self.room == 1 {
            if self.len == 0 || self.best[0].score < candidate.score {
                (self.best[0], self.len) = (candidate, 1);
            }
            return;
        }
        let place =
            self.best[..self.len].iter().take_while(|other| other.score >= candidate.score).count();
        if place < self.room {
            self.len = (self.len + 1).min(self.room);
            self.best.copy_within(place..self.len - 1, place + 1);
            self.best[place] = candidate;
        }
    }

    fn all(&self) -> &[Candidate] {
        &self.best[..self.len]
    }
}

impl<'a> Run<'a> {
    fn choice(&self, index: NodeIndex) -> Option<&'a Choice> {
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
            let (next, mut needs_visit) = self.vouch(|run| {
                let is_due = running.is_none()
                    || set
                        .every_secs
                        .is_none_or(|secs| run.has_lasted(index, run.since(node), secs));
                if is_due { run.choose(index, set, running, verdict_if_idle) } else { Err(running) }
            });
            if set.card.is_none() {
                // An option that starts has not been weighed as the running one yet.
                needs_visit |= next.is_ok();
            } else if let Some(option) = next.map_or_else(|kept| kept, |winner| Some(winner.option))
            {
                needs_visit |= !self.leave_to_scorecard(option);
            }
            let status = match next {
                Err(Some(option)) => self.resume(option),
                Err(None) => {
                    running.inspect(|&option| {
                        self.interrupt(option, AbortReason::OptionSwitched, index)
                    });
                    return Status::Failure;
                }
                Ok(winner) => {
                    running.inspect(|&option| {
                        self.interrupt(option, AbortReason::OptionSwitched, winner.option)
                    });
                    if let Some((_, target)) =
                        self.choice(winner.option).and_then(|choice| choice.targets)
                    {
                        self.attend(winner.option);
                        self.write_own(target, SetOp::Assign, winner.target);
                    }
                    if self.watched {
                        self.keep_win(index, winner.option);
                    }
                    self.enter_child(node, winner.option)
                }
            };
            // An option that failed is barred for this tick at least, so the loop ends.
            if status != Status::Failure {
                return self.visit_if(needs_visit, index, status);
            }
            (running, verdict_if_idle) = (None, Verdict::AfterFailure);
        }
    }

    /// From now on ticks check by the scorecard that this option holds. False if an enclosing set has
    /// that place already.
    fn leave_to_scorecard(&mut self, option: NodeIndex) -> bool {
        let other = self.agent.scoring;
        let is_taken = other < option && option < self.brain.node(other).end;
        if !is_taken {
            self.agent.scoring = option;
        }
        !is_taken
    }

    /// Whether the option that was left to its scorecard, if any, is sure to go on.
    pub(super) fn choice_stands(&self) -> bool {
        let Some(option) = self.brain.nodes.get(self.agent.scoring as usize) else { return true };
        let card = self.brain.scorecard(option.parent);
        card.filter(|card| self.agent.news & card.reads != 0)
            .is_none_or(|card| card.holds(&self.score_alone(card), 0, option.ordinal))
    }

    fn score_alone(&self, card: &Scorecard) -> Worksheet<1> {
        let mut sheet = Worksheet::new();
        card.score([&self.agent.words], &mut sheet);
        sheet
    }

    /// The candidate to start; or else the option to carry on with, if any.
    fn choose(
        &mut self,
        index: NodeIndex,
        set: &UtilitySet,
        running: Option<NodeIndex>,
        verdict_if_idle: Verdict,
    ) -> Result<Candidate, Option<NodeIndex>> {
        if running.is_none() || set.every_secs.is_some() {
            self.set_since_now(self.brain.node(index));
        }
        // The next visit of a paced set finds when it is due again.
        self.restless |= set.every_secs.is_some();
        let (top, within) = match &set.weighted {
            Some(pick) => (
                self.int_or(pick.top, i32::MAX),
                self.float_or(pick.within, f32::INFINITY).max(0.0),
            ),
            None => (1, 0.0),
        };
        let mut rivals = Ranking {
            best: Default::default(),
            len: 0,
            room: top.clamp(1, limits::PICKS as i32) as usize,
        };
        let incumbent = running.map(|option| (option, self.target_of(option)));
        let card = set.card.as_ref().filter(|_| !self.watched);
        let own_score = card
            .and_then(|card| self.rank_by_card(index, card, running, &mut rivals))
            .unwrap_or_else(|| self.rank(index, incumbent, &mut rivals));
        let best = rivals.all().first().map(|best| best.score);
        let among_best = |score: f32| best.is_none_or(|best| score >= best - within);
        let holds_its_place = own_score.is_some_and(|own| {
            among_best(own)
                && rivals.all().iter().filter(|rival| rival.score > own).count() < rivals.room
        });

        let verdict = match running {
            None => best.map_or(Verdict::NothingEligible, |_| verdict_if_idle),
            Some(_) if holds_its_place => Verdict::StillBest,
            Some(option) => self.defend(option, own_score, best),
        };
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
            self.agent.note(self.now, Happening::Chose { set: index, chosen, verdict });
        }
        next
    }

    fn target_of(&self, option: NodeIndex) -> Raw {
        let targets = self.choice(option).and_then(|choice| choice.targets);
        targets.map(|(_, slot)| board::read(&self.agent.words, slot)).unwrap_or_default()
    }

    /// What becomes of a running option that is beaten or ruled out.
    fn defend(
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
            self.restless = true;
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
    fn draw(&mut self, finalists: &[Candidate]) -> Candidate {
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

    /// As [`Self::rank`], unless a score is not finite.
    fn rank_by_card(
        &mut self,
        index: NodeIndex,
        card: &Scorecard,
        running: Option<NodeIndex>,
        rivals: &mut Ranking,
    ) -> Option<Option<f32>> {
        let mut room = [0.0; Scorecard::MOST];
        let totals = match self.prescored {
            Some(known) if known.set == index && self.agent.news & card.reads == 0 => known.totals,
            _ => card.totals(&self.score_alone(card), 0, &mut room)?,
        };
        let mut own_score = None;
        for (option, &score) in self.brain.children(index).zip(totals) {
            if running == Some(option) {
                own_score = Some(score);
            } else if self.rest_bar(option, self.choice(option)?).is_none() {
                rivals.offer(Candidate { option, target: Raw::default(), score });
            }
        }
        Some(own_score)
    }

    /// Scores every option and target. Gives the running one's score, if it is still eligible.
    fn rank(
        &mut self,
        index: NodeIndex,
        incumbent: Option<(NodeIndex, Raw)>,
        rivals: &mut Ranking,
    ) -> Option<f32> {
        if let Some(watch) = self.agent.watch_mut() {
            watch.begin_scoring(index);
        }
        let mut own_score = None;
        for option in self.brain.children(index) {
            let Some(choice) = self.choice(option) else { continue };
            self.attend(option);
            let resting = self.rest_bar(option, choice);
            if resting.is_some() && !self.watched {
                continue;
            }
            let list = choice.targets.map(|(list, slot)| {
                (self.unless_barred(resting, |run| run.list(list)), slot.ty.item)
            });
            for nth in 0.. {
                let target = list.map_or((nth == 0).then(Raw::default), |(list, item)| {
                    self.item(list, item, nth)
                });
                let Some(target) = target else { break };
                self.registers[usize::from(register::TARGET)] = target;
                let barred =
                    resting.or_else(|| (!self.is_allowed(choice)).then_some(Barred::RuledOut));
                if barred.is_some() && !self.watched {
                    continue;
                }
                let score = self.unless_barred(barred, |run| run.score(index, choice));
                if let Some(watch) = self.agent.watch_mut() {
                    watch.sheet(index).candidates.push(Scored {
                        option,
                        target,
                        total: score,
                        barred,
                    });
                }
                match barred {
                    Some(_) => {}
                    None if incumbent == Some((option, target)) => own_score = Some(score),
                    None => rivals.offer(Candidate { option, target, score }),
                }
            }
        }
        own_score
    }

    /// What is barred is evaluated only for a watcher, and must leave no mark on the run.
    fn unless_barred<T>(
        &mut self,
        barred: Option<Barred>,
        evaluate: impl FnOnce(&mut Self) -> T,
    ) -> T {
        if barred.is_some() { self.quietly(evaluate) } else { evaluate(self) }
    }

    /// No evidence is kept where the answer differs from target to target.
    fn is_allowed(&mut self, choice: &Choice) -> bool {
        match choice.when {
            Some(when) if choice.targets.is_some() => self.eval(when).get(),
            when => self.holds(when),
        }
    }

    fn score(&mut self, set: NodeIndex, choice: &Choice) -> f32 {
        let total =
            choice.combine.total(choice.motives.iter().map(|motive| self.weighted(set, motive)));
        if total.is_finite() { total } else { 0.0 }
    }

    #[inline]
    fn weighted(&mut self, set: NodeIndex, motive: &Consideration) -> f32 {
        let input = self.float(motive.input);
        let range = (self.float(motive.range.0), self.float(motive.range.1));
        let (width, mut weight) = (range.1 - range.0, self.float(motive.weight));
        let mut output = motive.curve.sample((input - range.0) / width);
        if width == 0.0
            || !(input.is_finite() && width.is_finite() && (output * weight).is_finite())
        {
            self.warn(
                motive.site,
                if width == 0.0 { Alarm::MotiveRangeEmpty } else { Alarm::MotiveNotFinite },
            );
            (output, weight) = (0.0, if weight.is_finite() { weight } else { 0.0 });
        }
        if self.watched
            && let Some(watch) = self.agent.watch_mut()
        {
            watch.sheet(set).motives.push(MotiveScore {
                motive: motive.motive.clone(),
                input,
                range,
                output,
                weight,
            });
        }
        output * weight
    }

    #[inline]
    fn rest_bar(&mut self, option: NodeIndex, choice: &Choice) -> Option<Barred> {
        let at = choice.rest_at;
        match self.agent.words[(at + word::REST_CAUSE) as usize] {
            word::COOLING => {
                self.is_resting(option, at, choice.cooldown_secs).then_some(Barred::Cooling)
            }
            word::FAILED => {
                let failed_just_now = load_long(&self.agent.words, at) == self.now;
                if failed_just_now {
                    self.good_until(self.now.saturating_add(1));
                }
                (self.is_resting(option, at, Some(choice.retry_secs)) || failed_just_now)
                    .then_some(Barred::Failed)
            }
            _ => None,
        }
    }

    pub(super) fn enter_choice(&mut self, index: NodeIndex) -> Status {
        // A change of target has just started this option's own cooldown.
        if let Some(choice) = self.choice(index) {
            self.agent.words[choice.rest_at as usize..][..word::REST_WORDS as usize].fill(0);
        }
        self.set_since_now(self.brain.node(index));
        self.go_on(index, index + 1)
    }

    pub(super) fn rest_choice(&mut self, index: NodeIndex, choice: &Choice, status: Status) {
        if status == Status::Failure {
            self.start_rest(index, choice.rest_at, choice.retry_secs, word::FAILED);
        } else if let Some(secs) = choice.cooldown_secs {
            self.start_rest(index, choice.rest_at, secs, word::COOLING);
        }
    }
}

//! From the stored form to live state.

use std::collections::BTreeSet;

use super::fate::{Fate, fates};
use super::frames::{Placer, fill_action};
use super::stored::{Exit, Frame, Life, Progress, StoredAgent, StoredShared};
use super::translate::Translation;
use super::{ReloadReport, Snapshot};
use crate::asset::Scope;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::host::{AbortReason, Action, Callee, Host};
use crate::limits;
use crate::program::{Brain, Program, word};
use crate::value::Entity;
use crate::world::{Agent, BoardId, Brains, Mail, Parcel, Team, board};

impl Brains {
    /// Loads a saved game into a program, by the rules of a [reload](Self::reload). Each action that
    /// goes on is [resumed](Host::resume) before its next step, and the others are aborted now.
    ///
    /// # Errors
    /// If the snapshot is damaged, or the program lacks what one of its agents
    /// was spawned from.
    pub fn restore(
        program: Program,
        snapshot: &Snapshot,
        host: &mut impl Host,
    ) -> Result<(Self, ReloadReport), Diagnostics> {
        restore(&program, snapshot, host, &Entity::Object)
    }

    /// As [`restore`](Self::restore), for a game whose objects get new numbers when it loads. `remap`
    /// gives what each saved [`Entity::Object`] is now.
    ///
    /// # Errors
    /// As [`restore`](Self::restore).
    pub fn restore_remapping(
        program: Program,
        snapshot: &Snapshot,
        host: &mut impl Host,
        remap: impl Fn(u64) -> Entity,
    ) -> Result<(Self, ReloadReport), Diagnostics> {
        restore(&program, snapshot, host, &remap)
    }
}

fn restore(
    program: &Program,
    snapshot: &Snapshot,
    host: &mut dyn Host,
    remap: &dyn Fn(u64) -> Entity,
) -> Result<(Brains, ReloadReport), Diagnostics> {
    check(snapshot)?;
    let translation =
        Translation::new(&snapshot.lexicon, &program.0, snapshot.shared.teams.len(), remap);
    let in_use = snapshot.agents.iter().filter_map(|agent| Some(agent.life.as_ref()?.brain));
    let mut arrival = Arrival::new(program, &translation, &snapshot.shared, in_use)?;
    arrival.brains.shared.texts.extend(snapshot.texts.iter().cloned());
    for stored in &snapshot.agents {
        let settled = stored
            .life
            .as_ref()
            .map(|life| fates(&life.frames, arrival.brain_for(life.brain)))
            .unwrap_or_default();
        arrival.add(stored, &settled, word::TO_RESUME);
        let Some(life) = &stored.life else { continue };
        for (frame, _) in life
            .frames
            .iter()
            .zip(&settled)
            .rev()
            .filter(|(_, fate)| !matches!(fate, Fate::Kept(_)))
        {
            arrival.abandon(stored.id.index(), life, frame, host);
        }
    }
    Ok((arrival.brains, arrival.report))
}

fn check(snapshot: &Snapshot) -> Result<(), Diagnostics> {
    let is_sound = |(index, agent): (usize, &StoredAgent)| {
        agent.id.index() == index
            && agent.life.as_ref().is_none_or(|life| {
                agent.id.generation != 0
                    && (life.brain as usize) < snapshot.lexicon.brains.len()
                    && (life.team as usize) < snapshot.shared.teams.len()
                    && life.last_tick <= snapshot.shared.now
                    && is_a_stack(&life.frames)
            })
    };
    match snapshot.agents.iter().enumerate().find(|&agent| !is_sound(agent)) {
        None if !snapshot.shared.teams.is_empty() => Ok(()),
        damaged => {
            let place =
                damaged.map_or("its teams".to_owned(), |(index, _)| format!("agent {index}"));
            Err(Diagnostic::error(
                "",
                format!("the snapshot is damaged at {place}"),
                "Load an earlier one.",
            )
            .into())
        }
    }
}

/// Only a Parallel has more than one running child, and nodes that share memory must not both be placed.
fn is_a_stack(frames: &[Frame]) -> bool {
    let mut ancestors: Vec<&Frame> = Vec::new();
    let mut seen = BTreeSet::new();
    frames.iter().all(|frame| {
        let depth = usize::from(frame.depth);
        let fits = depth == ancestors.len()
            || (1..ancestors.len()).contains(&depth) && ancestors[depth - 1].kind == "Parallel";
        ancestors.truncate(depth);
        ancestors.push(frame);
        fits && seen.insert(frame.key)
    })
}

/// A world being rebuilt under a new program.
pub struct Arrival<'a> {
    translation: &'a Translation<'a>,
    pub brains: Brains,
    pub report: ReloadReport,
}

impl<'a> Arrival<'a> {
    pub fn new(
        program: &Program,
        translation: &'a Translation<'a>,
        stored: &StoredShared,
        in_use: impl Iterator<Item = u32>,
    ) -> Result<Self, Diagnostics> {
        let mut report = ReloadReport::default();
        let mut missing = Vec::new();
        report.add_keys(&translation.old.keys, &translation.keys);
        for index in in_use.collect::<BTreeSet<u32>>() {
            let old = &translation.old.brains[index as usize];
            match &translation.brains[index as usize] {
                Some(brain) => report.add_keys(&old.locals, &brain.locals),
                None => missing.push(Diagnostic::error(
                    &old.path,
                    "agents were spawned from this, but it is gone or is now only a part of another brain",
                    "Bring it back, or despawn those agents first.",
                )),
            }
        }
        if !missing.is_empty() {
            return Err(missing.into());
        }
        report.reset.sort();
        report.reset.dedup();

        let mut brains = Brains::new(program.clone(), stored.seed);
        let shared = &mut brains.shared;
        shared.now = stored.now;
        shared.world = translation.board(Scope::World, &stored.world);
        shared.teams = stored
            .teams
            .iter()
            .map(|(number, words)| Team::new(*number, translation.board(Scope::Team, words)))
            .collect();
        shared.claims = stored
            .claims
            .iter()
            .filter_map(|&(agent, ticket, held)| Some(((agent, ticket), translation.held(held)?)))
            .collect();
        shared.parcels = stored
            .parcels
            .iter()
            .filter_map(|parcel| {
                Some(Parcel { to: parcel.to, letter: translation.letter(parcel.letter)? })
            })
            .collect();
        shared.mail_waiting.set(1);
        Ok(Self { translation, brains, report })
    }

    /// `new` has checked that every brain in use has a successor.
    pub fn brain_for(&self, old: u32) -> &'a Brain {
        let index = self.translation.brains[old as usize].as_ref().map_or(0, |brain| brain.index);
        &self.translation.program.brains[index as usize]
    }

    /// Adds the next slot.
    pub fn add(&mut self, stored: &StoredAgent, fates: &[Fate], handle_flags: u32) -> &mut Agent {
        let translation = self.translation;
        let living = stored
            .life
            .as_ref()
            .and_then(|life| Some((life, translation.brains[life.brain as usize].as_ref()?)));
        let mut agent = living.map_or_else(
            || Agent::vacant(stored.id, 0),
            |(_, to)| Agent::new(stored.id, to.index, &self.brains.shared),
        );
        agent.starts = stored.starts;
        for mail in stored.outbox.iter().filter_map(|&mail| translation.mail(mail)) {
            agent.post(mail);
        }
        if let Some((life, to)) = living {
            (agent.team, agent.random, agent.last_tick) = (life.team, life.random, life.last_tick);
            translation.lasting_words(life.brain, to, &life.words, &mut agent.words);
            let shared = &self.brains.shared;
            agent.ever_locked = (shared.schema().keys.iter()).any(|key| {
                key.scope == Scope::Agent && board::is_locked(&agent.words, key.slot, shared.now)
            });
            for letter in life
                .inbox
                .iter()
                .take(limits::INBOX)
                .filter_map(|&letter| translation.letter(letter))
            {
                agent.extra().inbox.push(letter);
            }
            if !agent.inbox().is_empty() {
                self.brains.with_letters.push(stored.id.index);
            }
            if life.published.is_empty() {
                self.brains.shared.publish(stored.id.index(), &agent.words);
            } else {
                self.brains
                    .shared
                    .publish(stored.id.index(), &translation.board(Scope::Agent, &life.published));
            }
            Placer {
                translation,
                brain: self.brain_for(life.brain),
                words: &mut agent.words,
                handle_flags,
            }
            .place(&life.frames, fates);
            if fates.first() == Some(&Fate::Kept(0)) {
                agent.resume_at = 0;
            }
            self.report.add_frames(stored.id, &life.frames, fates);
        } else if stored.just_despawned {
            agent.has_mail = true;
        } else {
            self.brains.vacant.insert(stored.id.index);
        }
        self.brains.shared.roster.push(if agent.alive { stored.id.generation } else { 0 });
        self.brains.agents.push_mut(agent)
    }

    /// Ends a node that the new program lacks, as well as can be done without the old one.
    fn abandon(&mut self, index: usize, life: &Life, frame: &Frame, host: &mut dyn Host) {
        let (agent, shared) = (&mut self.brains.agents[index], &self.brains.shared);
        match &frame.progress {
            &Progress::Claim { ticket } => agent.post(Mail::Release { ticket }),
            Progress::Action { name, handle, args, memory } => {
                let Some(&action) = shared.schema().action_by_name.get(name) else { return };
                let signature = &shared.schema().actions[action as usize];
                let mut words = vec![
                    0;
                    (word::ARGUMENTS + signature.argument_words + signature.memory_words)
                        as usize
                ];
                fill_action(self.translation, signature, *handle, args, memory, &mut words);
                let callee = Callee { signature, shared, agent: agent.id, site: u32::MAX };
                host.abort(
                    &mut Action { callee, words: &mut words, dt_nanos: 0, written: 0 },
                    AbortReason::Reloaded,
                );
            }
            _ => {}
        }
        for exit in &frame.exits {
            self.run_exit(index, life, exit);
        }
    }

    fn run_exit(
        &mut self,
        index: usize,
        life: &Life,
        &Exit { key, op, value }: &Exit,
    ) -> Option<()> {
        let translation = self.translation;
        let (old, slot) = match (key as usize).checked_sub(translation.keys.len()) {
            None => (&translation.old.keys[key as usize], translation.keys[key as usize]?),
            Some(local) => {
                let slot =
                    (*translation.brains[life.brain as usize].as_ref()?.locals.get(local)?)?;
                (&translation.old.brains[life.brain as usize].locals[local], slot)
            }
        };
        let (agent, value) =
            (&mut self.brains.agents[index], translation.operand(old.ty, op, value)?);
        let board = match old.scope {
            Scope::Agent => {
                agent.write(slot, op, value, self.brains.shared.now);
                return Some(());
            }
            Scope::Team => BoardId::Team(agent.team),
            Scope::World => BoardId::World,
        };
        agent.post(Mail::Write { board, key: slot.index, op, value });
        Some(())
    }
}

//! Chooses what to compile, and lays out each brain's memory.

use std::collections::{HashMap, HashSet};

use super::node::{Opening, Placement};
use super::overrides::Overrides;
use super::report::Location;
use super::{Compiler, Draft, Env};
use crate::asset::{Asset, AssetKind, Guid, KeyDecl, Scope};
use crate::limits;
use crate::program::{Brain, CooldownTimer, Derived, Op, Slot, word};
use crate::raw::Scalar;
use crate::syntax::{TokenKind, lex, unquote_name};

/// Room for more commands than this is made when it is first needed.
const MOST_COMMANDS_RESERVED: usize = 256;

impl<'a> Compiler<'a> {
    /// Agent files, and the brains that no other calls. Everything else is checked where it is called.
    pub fn compile_brains(&mut self) -> Vec<Brain> {
        let library = self.library;
        let calls = library.files.iter().flat_map(|file| &file.shape.calls).map(|call| call.asset);
        let replacements = library.files.iter().filter_map(|file| {
            if let Asset::Agent(agent) = file.asset { Some(agent.subtrees.values()) } else { None }
        });
        let called: HashSet<usize> =
            calls.chain(replacements.flatten()).filter_map(|id| library.get(id)).collect();
        let of_kind = |wanted: fn(AssetKind) -> bool| {
            (0..library.files.len()).filter(move |&file| wanted(library.files[file].asset.kind()))
        };
        let is_top = |file: &usize| {
            !called.contains(file) || self.assets.exposed.contains(library.files[*file].path)
        };
        let tops: Vec<usize> = of_kind(|kind| kind == AssetKind::Agent)
            .chain(of_kind(AssetKind::is_brain).filter(is_top))
            .collect();

        // Everything is measured before anything is expanded, so a project past a limit is refused at once.
        let (mut entries, mut reached, mut nodes) = (Vec::new(), HashSet::new(), 0);
        let mut plain_sizes = HashMap::new();
        let leftovers = of_kind(AssetKind::is_brain).map(|file| (file, true));
        for (file, only_if_unreached) in tops.into_iter().map(|file| (file, false)).chain(leftovers)
        {
            if self.report.has_given_up()
                || only_if_unreached && (reached.contains(&file) || plain_sizes.contains_key(&file))
            {
                continue;
            }
            let Some((brain, overrides)) = self.resolve_agent(file) else { continue };
            let mut own_sizes = HashMap::new();
            let sizes = if overrides.swaps.is_empty() { &mut plain_sizes } else { &mut own_sizes };
            let size =
                library.measure(brain, &overrides.swaps, sizes, &mut Vec::new(), &mut self.report);
            reached.extend(own_sizes.into_keys());
            let Some(size) = size else { continue };
            nodes += size.nodes;
            if nodes > limits::NODES {
                let message = format!(
                    "with this, the project's brains have more than {} nodes once their subtrees are expanded",
                    limits::NODES
                );
                self.report.give_up(
                    library.files[file].path,
                    message,
                    "Each agent file holds a copy of its brain; use fewer, or smaller brains.",
                );
            }
            entries.push((file, brain, overrides));
        }
        let brains = entries
            .into_iter()
            .map(|(file, brain, overrides)| self.compile_brain(file, brain, overrides))
            .collect();
        self.begin_brain(Brain::default(), Overrides::default());
        of_kind(|kind| kind == AssetKind::Motive).for_each(|file| self.check_motive(file));
        brains
    }

    pub fn begin_brain(&mut self, brain: Brain, overrides: Overrides<'a>) {
        self.draft = Draft { brain, overrides, ..Default::default() };
        if self.report.has_given_up() {
            return;
        }
        self.draft.brain.fresh_words = self.schema.fresh_board(Scope::Agent).to_vec();
        self.spend(self.draft.brain.fresh_words.len() / 4);
        for (file, param, ty) in self.names.board_params.clone() {
            let location = self.location(file, &param.name);
            let default = self.required(&Env::default(), location, "default", &param.default, ty);
            let value = self.overridden(file, param, ty).unwrap_or(default);
            self.draft.constants.insert(&param.name, value.read_only());
        }
        self.derive(&Env::default(), &self.names.derived.clone());
    }

    fn compile_brain(&mut self, file: usize, root: usize, overrides: Overrides<'a>) -> Brain {
        let found = &self.library.files[file];
        self.begin_brain(
            Brain {
                id: found.asset.id().clone(),
                path: found.path.to_owned(),
                ..Default::default()
            },
            overrides,
        );
        // The root hangs from a node of the compiler's own, so that replacing it is an edit like any other.
        let location = self.location(root, "");
        let top = self.open(
            Placement { parent: 0, ordinal: 0, memory: 0 },
            Opening::added(Guid::default(), "Brain", 0, location),
        );
        let stack_words = self.call(top, root, None, (file != root).then_some(file));
        self.close(top, Op::CALL, 0);
        self.report_idle_overrides();

        let Draft { mut brain, scratch_words, .. } = std::mem::take(&mut self.draft);
        brain.lasting_words = brain.fresh_words.len() as u32;
        brain.scratch_at = brain.lasting_words.saturating_add(stack_words);
        if brain.scratch_at.saturating_add(scratch_words) > limits::WORDS {
            let message = format!("each agent would take more than {} MiB", limits::WORDS >> 18);
            self.report.error(
                Location::of(file, ""),
                "",
                message,
                "Use shorter lists, or run fewer branches at once.",
            );
            return brain;
        }
        self.spend((stack_words + scratch_words) as usize / 4);
        brain.fresh_words.resize((brain.scratch_at + scratch_words) as usize, 0);
        brain.nodes.iter_mut().for_each(|node| node.memory += brain.lasting_words);
        brain.jump_table = self.jump_table(&brain);
        self.mark_lasting_entries(&mut brain);
        let has = |wanted: fn(&Op) -> bool| brain.nodes.iter().any(|node| wanted(&node.op));
        let holds = has(|op| matches!(op, Op::Uninterruptible { .. }));
        brain.makes_dry_runs = holds && has(|op| matches!(op, Op::Reactive { .. }));
        brain.has_uninterruptible = holds;
        brain.node_by_key =
            brain.origins.iter().zip(0..).map(|(origin, index)| (origin.key, index)).collect();
        brain.listens_to.sort_unstable();
        brain.listens_to.dedup();
        brain.commands_per_tick = brain.commands_per_tick.min(MOST_COMMANDS_RESERVED);
        brain
    }

    /// Adds a timer that outlasts its node's run, and gives its index.
    pub fn add_cooldown(&mut self, key: Guid) -> usize {
        let brain = &mut self.draft.brain;
        let at = brain.fresh_words.len() as u32;
        brain.fresh_words.resize((at + word::COOLDOWN_WORDS) as usize, 0);
        let timer = CooldownTimer { key, at, signature: 0, starts_running: false, length: None };
        brain.cooldowns.push(timer);
        brain.cooldowns.len() - 1
    }

    /// Compiles derived keys, each after those that it reads. One may read its own last value.
    pub fn derive(&mut self, env: &Env<'a>, keys: &[(usize, &'a KeyDecl, Slot)]) {
        let by_name: HashMap<&str, usize> =
            keys.iter().enumerate().map(|(nth, (_, decl, _))| (decl.name.as_str(), nth)).collect();
        let mut readers = vec![Vec::new(); keys.len()];
        let mut waits_for = vec![0; keys.len()];
        for (nth, (_, decl, _)) in keys.iter().enumerate() {
            let text = decl.derived.as_str();
            let names = lex(text).into_iter().filter(|token| {
                token.kind == TokenKind::Name && !text[..token.span.start].trim_end().ends_with('.')
            });
            for &read in names
                .filter_map(|token| by_name.get(unquote_name(&text[token.span]).as_str()))
                .filter(|&&read| read != nth)
            {
                readers[read].push(nth);
                waits_for[nth] += 1;
            }
        }
        let mut ready: Vec<usize> =
            (0..keys.len()).rev().filter(|&nth| waits_for[nth] == 0).collect();
        while let Some(nth) = ready.pop() {
            let (file, decl, slot) = keys[nth];
            let location = self.location(file, &decl.name);
            if slot.ty != Scalar::Float.into() && !(decl.rise.is_empty() && decl.fall.is_empty()) {
                self.report.error(
                    location,
                    "derived",
                    "only a float can have rates",
                    "Change the key's type, or clear `rise` and `fall`.",
                );
            }
            let value = self.required(env, location, "derived", &decl.derived, slot.ty).code;
            let [rise, fall] = [("rise", &decl.rise), ("fall", &decl.fall)].map(|(field, rate)| {
                self.optional(env, location, field, rate, Scalar::Float).map(|rate| rate.code)
            });
            self.draft.brain.derived.push(Derived { slot, value, rise, fall });
            for &reader in &readers[nth] {
                waits_for[reader] -= 1;
                ready.extend((waits_for[reader] == 0).then_some(reader));
            }
        }
        let stuck: Vec<_> = keys
            .iter()
            .zip(waits_for)
            .filter(|(_, waits)| *waits > 0)
            .map(|(key, _)| key)
            .collect();
        if let Some((file, first, _)) = stuck.first() {
            let names: Vec<&str> = stuck.iter().map(|(_, decl, _)| decl.name.as_str()).collect();
            let message =
                format!("these derived keys read each other in a cycle: {}", names.join(", "));
            self.report.error(
                Location::of(*file, &first.name),
                "derived",
                message,
                "Make one of them an ordinary key.",
            );
        }
    }
}

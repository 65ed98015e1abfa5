//! Timers that expressions can read: named cooldowns, and an option's last run.

use std::collections::BTreeSet;
use std::ops::Range;

use super::expr::Lowering;
use super::report::Location;
use super::typed::Typed;
use super::{Compiler, Env};
use crate::asset::{Expr, Guid, Id};
use crate::diagnostic::suggest;
use crate::program::{Code, Effect};
use crate::raw::Scalar;
use crate::stable::text_hash;
use crate::syntax::{Ast, Checked, mistake};

/// Stands for an id, to key the record of an option's last run.
const LAST_RUN: Guid = Guid(0x10);

/// Of the whole project, since a subtree may read a cooldown that only some of its callers have.
#[derive(Default)]
pub struct CooldownNames {
    started: BTreeSet<String>,
    /// Each name that is read or reset, with the file and the item.
    wanted: BTreeSet<(String, usize, String)>,
}

impl<'a> Compiler<'a> {
    /// The index of the timer that everything of this name shares, for something that starts it.
    pub fn named_cooldown(&mut self, name: &str) -> usize {
        self.cooldown_names.started.insert(name.to_owned());
        self.timer_named(name)
    }

    /// Likewise, for something that only heeds or resets it.
    pub fn wanted_cooldown(&mut self, location: Location<'_>, name: &str) -> usize {
        let wanted = (name.to_owned(), location.file, location.item.to_owned());
        self.cooldown_names.wanted.insert(wanted);
        self.timer_named(name)
    }

    fn timer_named(&mut self, name: &str) -> usize {
        let hash = text_hash(name);
        self.draft.brain.cooldown_named(hash).unwrap_or_else(|| {
            let cooldown = self.add_cooldown(Id::new(name).guid());
            self.draft.brain.named_cooldowns.push((hash, cooldown));
            cooldown
        })
    }

    pub fn set_cooldown(
        &mut self,
        env: &Env<'a>,
        location: Location<'_>,
        name: &str,
        secs: &Expr,
    ) -> Option<Effect> {
        if name.trim().is_empty() {
            let remedy = "Give the name that a Cooldown or an option shares its timer by.";
            self.report.error(location, "name", "no cooldown is named", remedy);
            return None;
        }
        let secs = self.optional_secs(env, location, "secs", secs).map(|secs| secs.code);
        let cooldown = match secs {
            Some(_) => self.named_cooldown(name),
            None => self.wanted_cooldown(location, name),
        };
        Some(Effect::SetCooldown { cooldown_at: self.draft.brain.cooldowns[cooldown].at, secs })
    }

    pub fn report_unknown_cooldowns(&mut self) {
        let CooldownNames { started, wanted } = std::mem::take(&mut self.cooldown_names);
        for (name, file, item) in wanted.iter().filter(|(name, ..)| !started.contains(name)) {
            let otherwise = "Give that name to a Cooldown, or to an option's cooldown.";
            self.report.warning(
                Location::of(*file, item),
                "",
                format!("nothing starts a cooldown named `{name}`, so it is always ready"),
                suggest(name, started.iter().map(String::as_str), otherwise),
            );
        }
    }
}

impl Lowering<'_, '_> {
    pub fn cooldown_left(&mut self, name: &Ast) -> Checked<Typed> {
        let name = self.expect(name, Scalar::Text)?;
        let compiler = &mut *self.compiler;
        let written = compiler.value_of(name).and_then(|it| compiler.texts.get(&it.to_long()));
        if let Some((written, site)) = written.zip(compiler.sites.get(self.site as usize)) {
            let wanted = (written.to_string(), site.file as usize, site.item.to_string());
            compiler.cooldown_names.wanted.insert(wanted);
        }
        Ok(compiler.emit(Code::CooldownLeft(name.code), Scalar::Float, "cooldown_left", &[name]))
    }

    /// `since_ran` or `ran_last`.
    pub fn last_run(&mut self, name: &str, span: &Range<usize>) -> Checked<Typed> {
        let Some(option) = self.env.option else {
            let remedy = "Use it in a motive, or in an option's condition or weights.";
            return mistake(
                span,
                format!("`{name}` is known only while an option is scored"),
                remedy,
            );
        };
        let compiler = &mut *self.compiler;
        let at = compiler.draft.last_runs.get(&option).copied().unwrap_or_else(|| {
            let timer = compiler.add_cooldown(option.then(LAST_RUN));
            compiler.draft.brain.cooldowns[timer].at
        });
        compiler.draft.last_runs.insert(option, at);
        Ok(match name {
            "since_ran" => compiler.emit(Code::SinceRan(at), Scalar::Float, name, &[]),
            _ => compiler.emit(Code::RanLast(at), Scalar::Bool, name, &[]),
        })
    }
}

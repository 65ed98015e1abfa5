//! What the game does for its agents.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::asset::Direction;
use crate::program::{Param, Signature, word};
use crate::raw::{Data, Raw};
use crate::time::to_secs;
use crate::value::{AgentId, Value};
use crate::world::{Alarm, Shared};

/// How an action, a node or a whole brain stands after a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Status {
    /// It needs more ticks.
    Running,
    /// It finished, and succeeded.
    Success,
    /// It finished, and failed.
    Failure,
}

impl From<bool> for Status {
    fn from(succeeded: bool) -> Self {
        if succeeded { Self::Success } else { Self::Failure }
    }
}

/// Why an action ends before it has finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum AbortReason {
    /// An earlier child of a reactive node took over.
    Preempted,
    /// The condition of a Monitor above it stopped holding.
    MonitorFailed,
    /// A Timeout above it ran out.
    TimedOut,
    /// A node above it finished, such as a Parallel.
    ParentFinished,
    /// Its utility set chose another option or target.
    OptionSwitched,
    /// Its state machine took a transition.
    StateLeft,
    /// A Claim above it lost its slot.
    ClaimLost,
    /// An edit removed or changed it.
    Reloaded,
    /// Its agent was despawned.
    Despawned,
    /// A debugger forced its result, or that of a node above it.
    Forced,
}

/// The game's side of the contract. Only what the [`Manifest`](crate::Manifest) declares is ever asked for.
///
/// Every action that starts ends exactly once: either [`step`](Self::step) finishes it, or it is
/// [aborted](Self::abort), deepest first and before whatever replaces it starts.
#[allow(unused_variables)]
pub trait Host {
    /// An action starts. Its first step follows at once.
    fn start(&mut self, action: &mut Action<'_>) {}

    /// Does one tick of an action's work.
    fn step(&mut self, action: &mut Action<'_>) -> Status;

    /// An action ends unfinished.
    fn abort(&mut self, action: &mut Action<'_>, reason: AbortReason) {}

    /// An action that was running in a saved game is about to be stepped. By default it starts over.
    fn resume(&mut self, action: &mut Action<'_>) {
        action.memory().fill(0);
        self.start(action);
    }

    /// Answers a condition.
    fn condition(&mut self, query: &Query<'_>) -> bool {
        query.unanswered();
        false
    }

    /// Answers a function. A value of the wrong type is read as the default, with a warning.
    fn function(&mut self, query: &Query<'_>) -> Value {
        query.unanswered()
    }

    /// Answers a property of the entity in argument 0, which is never `none` or a dead agent.
    fn property(&mut self, query: &Query<'_>) -> Value {
        query.unanswered()
    }

    /// Whether an [`Entity::Object`](crate::Entity::Object) is still in the game.
    fn exists(&mut self, object: u64) -> bool {
        true
    }

    /// Adds to `found` the agents that an event sent this far would reach. Called during a commit.
    fn agents_near(&mut self, sender: AgentId, radius: f32, found: &mut Vec<AgentId>) {}

    /// A Log node ran.
    fn log(&mut self, line: &LogLine<'_>) {}
}

/// Seals [`ParamRef`].
pub trait FindParam {
    fn index_in(&self, params: &[Param]) -> Option<usize>;
}

/// Names a parameter: by its index in the manifest (`usize`), or by its name (`&str`).
pub trait ParamRef: FindParam {}

impl<T: FindParam> ParamRef for T {}

impl FindParam for usize {
    #[inline]
    fn index_in(&self, params: &[Param]) -> Option<usize> {
        (*self < params.len()).then_some(*self)
    }
}

impl FindParam for &str {
    #[inline]
    fn index_in(&self, params: &[Param]) -> Option<usize> {
        params.iter().position(|param| param.name == *self)
    }
}

/// What actions and queries have in common.
#[derive(Clone, Copy)]
pub(crate) struct Callee<'a> {
    pub signature: &'a Signature,
    pub shared: &'a Shared,
    pub agent: AgentId,
    pub site: u32,
}

impl<'a> Callee<'a> {
    /// A wrong name or type is the game's mistake, and shows as a warning on the node.
    #[inline]
    fn param(
        &self,
        which: impl ParamRef,
        fits: impl Fn(&Param) -> bool,
    ) -> Option<(usize, &'a Param)> {
        let params = &self.signature.params;
        let found = which
            .index_in(params)
            .map(|index| (index, &params[index]))
            .filter(|(_, param)| fits(param));
        if found.is_none() {
            self.shared.raise(self.site, Alarm::HostMismatch);
        }
        found
    }

    #[inline]
    fn arg<T: Data>(&self, words: &[u32], which: impl ParamRef) -> T {
        self.param(which, |param| param.ty.scalar().is_some_and(T::fits))
            .map_or_else(T::default, |(_, param)| {
                Raw::load(words, param.at, param.ty.item.width()).get()
            })
    }

    fn arg_value(&self, words: &[u32], which: impl ParamRef) -> Value {
        self.param(which, |_| true).map_or(Value::Bool(false), |(_, param)| {
            self.shared.decode(param.ty, &words[param.at as usize..])
        })
    }
}

/// One start of an action.
pub struct Action<'a> {
    pub(crate) callee: Callee<'a>,
    /// The action's node memory, and whatever follows it.
    pub(crate) words: &'a mut [u32],
    pub(crate) dt_nanos: u64,
    /// A bit for each parameter that the game has set.
    pub(crate) written: u32,
}

impl<'a> Action<'a> {
    /// Whose action it is.
    #[inline]
    pub fn agent(&self) -> AgentId {
        self.callee.agent
    }

    /// Its index in [`Manifest::actions`](crate::Manifest::actions).
    #[inline]
    pub fn index(&self) -> usize {
        self.callee.signature.index
    }

    /// Its name in the manifest.
    #[inline]
    pub fn name(&self) -> &'a str {
        &self.callee.signature.name
    }

    /// Tells this start from every other, of any agent. It outlasts reloads and saved games.
    #[inline]
    pub fn handle(&self) -> u64 {
        u64::from(self.callee.agent.index) << 32
            | u64::from(self.words[word::HANDLE as usize] & !word::TO_RESUME)
    }

    /// The game time since this agent's previous tick.
    #[inline]
    pub fn dt_secs(&self) -> f32 {
        to_secs(self.dt_nanos) as f32
    }

    /// An argument. A wrong name or type gives the default, with a warning.
    #[inline]
    pub fn arg<T: Data>(&self, param: impl ParamRef) -> T {
        self.callee.arg(&self.words[word::ARGUMENTS as usize..], param)
    }

    /// An argument of any type, text and lists included.
    pub fn arg_value(&self, param: impl ParamRef) -> Value {
        self.callee.arg_value(&self.words[word::ARGUMENTS as usize..], param)
    }

    /// Writes an out or inout parameter through to its key.
    pub fn set_arg<T: Data>(&mut self, param: impl ParamRef, value: T) {
        let fits = |param: &Param| {
            param.direction != Direction::In && param.ty.scalar().is_some_and(T::fits)
        };
        if let Some((index, param)) = self.callee.param(param, fits) {
            Raw::of(value).store(self.words, word::ARGUMENTS + param.at, param.ty.item.width());
            self.written |= 1 << index;
        }
    }

    /// Like [`Self::set_arg`], for any type.
    pub fn set_arg_value(&mut self, param: impl ParamRef, value: impl Into<Value>) {
        let Some((index, param)) =
            self.callee.param(param, |param| param.direction != Direction::In)
        else {
            return;
        };
        match self.callee.shared.encode(param.ty, &value.into()) {
            Some(items) => {
                param.ty.fill(&mut self.words[(word::ARGUMENTS + param.at) as usize..], items);
                self.written |= 1 << index;
            }
            None => self.callee.shared.raise(self.callee.site, Alarm::HostMismatch),
        }
    }

    /// The words that [`ActionDecl::memory`](crate::ActionDecl::memory) asked for: zero at the start, and saved with the agent.
    #[inline]
    pub fn memory(&mut self) -> &mut [u32] {
        let signature = self.callee.signature;
        &mut self.words[(word::ARGUMENTS + signature.argument_words) as usize..]
            [..signature.memory_words as usize]
    }
}

/// One question: a condition, a function or a property.
pub struct Query<'a> {
    pub(crate) callee: Callee<'a>,
    pub(crate) words: &'a [u32],
}

impl<'a> Query<'a> {
    /// Who asks.
    #[inline]
    pub fn agent(&self) -> AgentId {
        self.callee.agent
    }

    /// Its index among the manifest's conditions, functions or properties.
    #[inline]
    pub fn index(&self) -> usize {
        self.callee.signature.index
    }

    /// Its name in the manifest.
    #[inline]
    pub fn name(&self) -> &'a str {
        &self.callee.signature.name
    }

    /// An argument. A wrong name or type gives the default, with a warning.
    #[inline]
    pub fn arg<T: Data>(&self, param: impl ParamRef) -> T {
        self.callee.arg(self.words, param)
    }

    /// An argument of any type, text included.
    pub fn arg_value(&self, param: impl ParamRef) -> Value {
        self.callee.arg_value(self.words, param)
    }

    /// The default of the answer's type.
    pub fn default_value(&self) -> Value {
        self.callee.shared.decode(self.callee.signature.returns.into(), &[0; 3])
    }

    fn unanswered(&self) -> Value {
        self.callee.shared.raise(self.callee.site, Alarm::HostMismatch);
        self.default_value()
    }
}

/// The output of a Log node. It is formatted only if it is displayed.
pub struct LogLine<'a> {
    pub(crate) agent: AgentId,
    pub(crate) text: &'a str,
    pub(crate) value_count: usize,
    pub(crate) value: &'a dyn Fn(usize) -> Value,
}

impl LogLine<'_> {
    /// Who logs it.
    pub fn agent(&self) -> AgentId {
        self.agent
    }
}

impl fmt::Display for LogLine<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.text)?;
        (0..self.value_count).try_for_each(|index| write!(f, " {}", (self.value)(index)))
    }
}

//! Compiled nodes. Sets, options, machines and states are nodes too, so one stack, one abort and one
//! reload serve all three kinds of brain.

use std::sync::Arc;

use super::{Choice, CodeIndex, KeyPlace, Slot, UtilitySet};
use crate::asset::{Id, Outcome, SetOp};
use crate::raw::{Scalar, Ty};
use crate::status::Status;

pub type NodeIndex = u32;

pub struct Node {
    pub op: Op,
    /// Where its memory begins. Nodes that cannot run together share words.
    pub memory: u32,
    pub parent: NodeIndex,
    /// One past its last descendant, which is its next sibling if it has one.
    pub end: NodeIndex,
    /// Its place among its siblings.
    pub ordinal: u32,
    /// These three are its [`Traits`], nearer to hand.
    pub polls: bool,
    pub is_cacheable: bool,
    pub is_leaf: bool,
}

pub enum Op {
    /// A Sequence stops on failure, a Selector on success.
    Chain {
        stop_on: Status,
    },
    Shuffled {
        stop_on: Status,
        weights: Box<[CodeIndex]>,
    },
    Reactive {
        stop_on: Status,
        late_abort: bool,
        /// If its children share memory, the most words that one of them uses.
        shared_words: u32,
    },
    Parallel {
        succeed_at: Option<CodeIndex>,
        fail_at: Option<CodeIndex>,
        children: u32,
    },
    Monitor(CodeIndex),
    /// Its first child is the condition and its second the body.
    MonitorTree,
    /// Invert, ForceSuccess, ForceFailure, and a call of another asset.
    Map {
        success: Status,
        failure: Status,
    },
    /// Repeat goes again on success, Retry on failure.
    Loop {
        again_on: Status,
        times: Option<CodeIndex>,
    },
    Cooldown {
        secs: CodeIndex,
        cooldown_at: u32,
        on_failure: bool,
        on_abort: bool,
    },
    Timeout {
        secs: CodeIndex,
    },
    Chance {
        probability: CodeIndex,
    },
    ForEach {
        list: CodeIndex,
        item: Slot,
        /// Its list is computed, so it is taken once, on entry.
        takes_copy: bool,
    },
    Scope(Box<Effects>),
    Claim {
        of: Claimed,
        slots: Option<CodeIndex>,
    },
    Uninterruptible {
        max_secs: CodeIndex,
    },
    Wait {
        secs: CodeIndex,
        up_to: Option<CodeIndex>,
    },
    Condition(CodeIndex),
    Effect(Box<Effect>),
    WaitFor(Box<WaitFor>),
    Action(Box<ActionCall>),
    Set(Box<UtilitySet>),
    Choice(Box<Choice>),
    Machine(Box<Machine>),
    State(Box<State>),
    Fixed(Status),
    RunLimit(Box<RunLimit>),
    Switch(Box<Switch>),
    /// The action's memory follows the cursor.
    GameDecorator(Box<ActionCall>),
}

pub struct RunLimit {
    pub times: CodeIndex,
    /// Reads `count`.
    pub runs: CodeIndex,
    pub count: KeyPlace,
    pub on_failure: bool,
    pub on_abort: bool,
}

pub struct Switch {
    pub on: CodeIndex,
    pub live: bool,
    /// Values and their children, in order.
    pub cases: Vec<(CodeIndex, NodeIndex)>,
    pub otherwise: Option<NodeIndex>,
}

impl Op {
    pub const CALL: Self = Self::Map { success: Status::Success, failure: Status::Failure };

    pub fn traits(&self) -> Traits<'_> {
        let plain = Traits::default();
        let pure = Traits { is_pure: true, is_cacheable: true, ..plain };
        let leaf = Traits { is_leaf: true, ..plain };
        match self {
            Self::Chain { .. } | Self::Reactive { .. } | Self::Map { .. } => pure,
            Self::Monitor(_) | Self::MonitorTree | Self::Switch(_) => pure,
            Self::RunLimit(_) => Traits { is_cacheable: true, ..plain },
            Self::GameDecorator(_) => Traits { polls: true, captures: true, ..plain },
            Self::Condition(_) | Self::Fixed(_) => Traits { is_leaf: true, ..pure },
            Self::Set(set) if set.query.is_some() => {
                Traits { polls: true, captures: true, ..plain }
            }
            Self::Shuffled { .. } | Self::Loop { .. } | Self::Timeout { .. } => plain,
            Self::Chance { .. } | Self::Set(_) | Self::Machine(_) => plain,
            Self::Parallel { .. } | Self::Uninterruptible { .. } => Traits { polls: true, ..plain },
            Self::Claim { .. } => Traits { polls: true, captures: true, ..plain },
            Self::ForEach { .. } => Traits { captures: true, ..plain },
            &Self::Cooldown { cooldown_at, .. } => {
                Traits { is_cacheable: true, cooldown_at: Some(cooldown_at), ..plain }
            }
            Self::Choice(choice) => Traits {
                captures: true,
                cooldown_at: Some(choice.cooldown_at),
                on_exit: &choice.effects.on_exit,
                ..plain
            },
            Self::Scope(effects) => Traits { on_exit: &effects.on_exit, ..plain },
            Self::State(state) => Traits { on_exit: &state.effects.on_exit, ..plain },
            Self::Wait { .. } | Self::Effect(_) => leaf,
            Self::WaitFor(_) => Traits { is_cacheable: true, ..leaf },
            Self::Action(_) => Traits { polls: true, captures: true, ..leaf },
        }
    }
}

/// What code that serves every kind of node needs to know of one.
#[derive(Clone, Copy, Default)]
pub struct Traits<'a> {
    pub is_leaf: bool,
    /// While it runs, every tick must visit it. Others ask for a visit when they need one.
    pub polls: bool,
    /// It changes nothing, whatever it is entered with.
    pub is_pure: bool,
    /// Entering it has no effect of its own, or else it sets `Run::must_poll` itself.
    pub is_cacheable: bool,
    /// It holds on to settings from its start, so an edit to them restarts it.
    pub captures: bool,
    /// Its timer that outlasts a run.
    pub cooldown_at: Option<u32>,
    /// What it must do when it is left, however that happens.
    pub on_exit: &'a [Effect],
}

/// What a Claim takes a slot of.
#[derive(Clone, Copy)]
pub enum Claimed {
    Key(u32),
    /// With the hash of the claim's name.
    Value(CodeIndex, Scalar, u32),
}

#[derive(Default)]
pub struct Effects {
    pub on_enter: Vec<Effect>,
    pub on_exit: Vec<Effect>,
    /// The deepest node, of this one and its ancestors, that is sure to stay running or to start a lasting
    /// action once this one is entered; else the root. If a reactive node is trying that node or one above
    /// it, its running child must be aborted, and its exit effects run, before these entry effects.
    pub lasts_within: NodeIndex,
}

pub enum Effect {
    Set {
        place: KeyPlace,
        op: SetOp,
        value: CodeIndex,
    },
    Lock {
        place: KeyPlace,
        secs: CodeIndex,
    },
    SetCooldown {
        cooldown_at: u32,
        secs: Option<CodeIndex>,
    },
    Send {
        event: u32,
        to: Audience,
        payload: Option<CodeIndex>,
        delay_secs: Option<CodeIndex>,
        site: u32,
    },
    Log {
        text: Arc<str>,
        values: Vec<(CodeIndex, Ty)>,
    },
    Act(ActionCall),
}

#[derive(Clone, Copy)]
pub enum Audience {
    Agent(CodeIndex),
    Team,
    Radius(CodeIndex),
}

pub struct WaitFor {
    pub event: Option<u32>,
    pub test: Option<CodeIndex>,
    /// Stores the payload and the sender.
    pub effects: Vec<Effect>,
    pub or_fail: bool,
}

pub struct ActionCall {
    pub action: u32,
    pub instant: bool,
    /// The live ones come first.
    pub inputs: Vec<Input>,
    pub live_inputs: usize,
    /// By the parameter's index.
    pub outputs: Vec<(usize, KeyPlace)>,
    pub site: u32,
}

pub struct Input {
    pub at: u32,
    pub ty: Ty,
    pub value: CodeIndex,
}

pub struct Machine {
    pub initial: NodeIndex,
    pub rows: Vec<Transition>,
    pub in_order: bool,
    /// It takes events in order and no machine above it does, so it hands them to those below.
    pub dispatches: bool,
    /// The four lasting words that hold the key of the state that it was last in.
    pub history_at: Option<u32>,
}

pub struct State {
    pub effects: Effects,
    pub loops: bool,
    pub is_choice: bool,
    /// The machine that is its behaviour.
    pub nested: Option<NodeIndex>,
    /// It is a choice, in a machine that can finish.
    pub may_end_machine: bool,
    /// What the machine gives when this state's behaviour has finished.
    pub result: Option<Status>,
    /// The machine's rows that leave it, in order.
    pub rows: Vec<u32>,
}

pub struct Transition {
    pub id: Id,
    pub to: NodeIndex,
    /// The innermost state that it names: `to`, or one within it.
    pub innermost: NodeIndex,
    pub event: Option<u32>,
    pub when: Option<CodeIndex>,
    pub after_secs: Option<CodeIndex>,
    pub result: Option<Outcome>,
    pub effects: Vec<Effect>,
}

/// The words of node memory, from the node's own start. Every node with children begins with `CURSOR`.
pub mod word {
    /// The running child, or with `PENDING` the one to enter next.
    pub const CURSOR: u32 = 0;
    pub const PENDING: u32 = 1 << 31;
    /// A cursor on nothing. The root is nobody's child, so its index is free.
    pub const NO_CHILD: u32 = PENDING;
    /// The cursor of a Scope or state whose entry effects have not run.
    pub const UNENTERED: u32 = u32::MAX;

    /// A word for each child of a Parallel, or a bit for each finished child of a shuffled node.
    pub const CHILDREN: u32 = 1;
    /// Attempts finished, the index in a list, or a Claim's ticket.
    pub const COUNT: u32 = 1;
    /// How many attempts a loop makes.
    pub const LIMIT: u32 = 2;
    /// When a Timeout, option or state began, a paced set last scored, or an Uninterruptible was first asked.
    pub const SINCE: u32 = 1;
    /// A state's held result, or whether an Uninterruptible was asked since its last tick.
    pub const FLAG: u32 = 3;
    pub const ASKED_BEFORE: u32 = 1;
    pub const ASKED_NOW: u32 = 2;
    /// With either: another that held off the same abort has ended.
    pub const CLOSED: u32 = 4;

    /// What has happened to a machine earlier in this tick. It is zero between ticks.
    pub const STEP: u32 = 1;
    pub const ENTERED: u32 = 1;
    pub const MOVED: u32 = 2;
    pub const HELD: u32 = 3;

    /// In an action: its handle, zero until it starts. Arguments and then its own memory follow.
    pub const HANDLE: u32 = 0;
    /// Set in a handle after a load.
    pub const TO_RESUME: u32 = 1 << 31;
    pub const ARGUMENTS: u32 = 1;
    /// Where the action of a game's decorator begins.
    pub const ACTION: u32 = 1;
    /// Set beside the child's status by a decorator that keeps it from running.
    pub const HOLDS_CHILD: u32 = 4;

    /// A timer is its start, then its length in seconds. A Wait's memory is just one.
    pub const TIMER_SECS: u32 = 2;
    pub const TIMER_WORDS: u32 = 3;
    /// A length or limit that must be evaluated before it is used. As a float it is a NaN.
    pub const STALE: u32 = u32::MAX;
    /// After the timer of a cooldown: why it runs.
    pub const COOLDOWN_CAUSE: u32 = 3;
    pub const COOLDOWN_WORDS: u32 = 4;
    pub const READY: u32 = 0;
    pub const COOLING: u32 = 1;
    pub const FAILED: u32 = 2;
    /// An option's last run is kept as a cooldown is: the time of its end, and one of these as the cause.
    pub const RAN: u32 = 1;
    pub const RAN_LAST: u32 = 2;
}

impl Status {
    /// Zero is kept for "not started".
    pub(crate) fn to_word(self) -> u32 {
        self as u32 + 1
    }

    pub(crate) fn from_word(word: u32) -> Option<Self> {
        [Self::Running, Self::Success, Self::Failure]
            .into_iter()
            .find(|status| status.to_word() == word)
    }

    pub(crate) fn opposite(self) -> Self {
        match self {
            Self::Running => Self::Running,
            Self::Success => Self::Failure,
            Self::Failure => Self::Success,
        }
    }
}

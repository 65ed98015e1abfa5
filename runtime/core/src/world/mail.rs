//! What waits for a commit, and what waits in an inbox.

use serde::{Deserialize, Serialize};

use crate::asset::SetOp;
use crate::raw::Raw;
use crate::value::{AgentId, Entity};

/// A board that is not the agent's own. Teams are named by their index in `Shared::teams`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum BoardId {
    Team(u32),
    World,
    Agent(AgentId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Address {
    Agent(AgentId),
    Team(u32),
    Radius(Raw),
}

/// Something that an agent did beyond its own board. Keys and events are indices into the schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Mail {
    Write { board: BoardId, key: u32, op: SetOp, value: Raw },
    Lock { board: BoardId, key: u32, until: u64 },
    Send { to: Address, event: u32, payload: Raw, delay_nanos: u64 },
    Claim { slot: Held, slots: u32, ticket: u32 },
    Release { ticket: u32 },
}

/// The key that a claim has a slot of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Held {
    pub board: BoardId,
    pub key: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Letter {
    pub event: u32,
    pub sender: Entity,
    pub payload: Raw,
    /// When it arrived, or is due to.
    pub at: u64,
}

/// A letter on its way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Parcel {
    pub to: AgentId,
    pub letter: Letter,
}

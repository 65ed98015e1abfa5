//! The living agents and everything that they share.

mod access;
mod agent;
mod alarm;
pub mod board;
mod borrowed;
mod brains;
mod commit;
mod holder;
mod key;
mod mail;
mod shared;
mod texts;

pub use agent::{Agent, Extra, IDLE};
pub use alarm::Alarm;
pub use borrowed::{AgentMut, Batch};
pub use brains::Brains;
pub use holder::Holder;
pub use key::{Key, KeyGroup, ListKey};
pub use mail::{Address, BoardId, Held, Letter, Mail, Parcel};
pub use shared::{Shared, Team};
pub use texts::text_hash;

//! The living agents and everything that they share.

mod access;
mod agent;
mod alarm;
pub mod board;
mod brains;
mod commit;
mod mail;
mod shared;
mod texts;

pub use access::{Key, ListKey};
pub use agent::{Agent, Extra, IDLE};
pub use alarm::Alarm;
pub use brains::{AgentMut, Brains};
pub use mail::{Address, BoardId, Held, Letter, Mail, Parcel};
pub use shared::{Shared, Team};
pub use texts::text_hash;

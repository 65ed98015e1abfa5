//! What a Log node hands the game.

use std::fmt;

use crate::value::{AgentId, Value};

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

    /// Its text and its values, for a host that has names for entities.
    #[doc(hidden)]
    pub fn parts(&self) -> (&str, impl Iterator<Item = Value>) {
        (self.text, (0..self.value_count).map(self.value))
    }
}

impl fmt::Display for LogLine<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.text)?;
        (0..self.value_count).try_for_each(|index| write!(f, " {}", (self.value)(index)))
    }
}

impl fmt::Debug for LogLine<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {self}", self.agent)
    }
}

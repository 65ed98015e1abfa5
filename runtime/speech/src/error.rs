//! What can go wrong outside the game.

use std::fmt;
use std::time::Duration;

/// How far a failure reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// It will happen again until the user changes a setting, a key or an installation.
    Setup,
    /// A server, program or device failed, and may recover.
    Unavailable,
    /// Only this line is affected.
    Content,
    /// The user's own rate or budget was reached.
    Limit,
    /// The caller gave up.
    Cancelled,
}

/// A failure in words for the user: its cause, and what to do. It never holds a key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    /// How long the server asked to be left alone.
    pub(crate) retry_after: Option<Duration>,
}

impl Error {
    /// For an [`Engine`](crate::Engine) of the game's own.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), retry_after: None }
    }

    /// How far it reaches.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn setup(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Setup, message)
    }

    pub(crate) fn unavailable(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Unavailable, message)
    }

    pub(crate) fn content(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Content, message)
    }

    pub(crate) fn cancelled() -> Self {
        Self::new(ErrorKind::Cancelled, "the request was cancelled")
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

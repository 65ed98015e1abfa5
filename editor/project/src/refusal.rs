//! The error of an operation that has one reason to fail.

use std::fmt;
use std::ops::Deref;

use wiles_runtime::{Diagnostic, Diagnostics};

/// One [`Diagnostic`], boxed to keep results small.
#[derive(Clone, Debug, PartialEq)]
pub struct Refusal(Box<Diagnostic>);

impl Refusal {
    pub fn new(path: &str, message: impl Into<String>, remedy: impl Into<String>) -> Self {
        Diagnostic::error(path, message, remedy).into()
    }
}

impl Deref for Refusal {
    type Target = Diagnostic;

    fn deref(&self) -> &Diagnostic {
        &self.0
    }
}

impl From<Diagnostic> for Refusal {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(Box::new(diagnostic))
    }
}

impl From<Refusal> for Diagnostic {
    fn from(refusal: Refusal) -> Self {
        *refusal.0
    }
}

impl From<Refusal> for Diagnostics {
    fn from(refusal: Refusal) -> Self {
        (*refusal.0).into()
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Refusal {}

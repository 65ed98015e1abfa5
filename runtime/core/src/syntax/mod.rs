//! The expression language, from text to syntax tree.

mod lex;
mod parse;

use std::ops::Range;

pub use lex::{Token, TokenKind, lex, quote_name, unquote_name};
pub use parse::{Argument, Ast, Form, parse};

/// What is wrong with an expression, and where in its text.
#[derive(Debug)]
pub struct Mistake {
    pub span: Range<usize>,
    pub message: String,
    pub remedy: String,
}

pub type Checked<T> = Result<T, Box<Mistake>>;

pub fn mistake<T>(
    span: &Range<usize>,
    message: impl Into<String>,
    remedy: impl Into<String>,
) -> Checked<T> {
    Err(Box::new(Mistake { span: span.clone(), message: message.into(), remedy: remedy.into() }))
}

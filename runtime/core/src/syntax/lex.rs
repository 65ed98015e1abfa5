//! Splits an expression into tokens. It never fails, so half-typed text can be coloured.

#![allow(missing_docs)]

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// Bare, or in backticks.
    Name,
    Number,
    /// With its quotes.
    Text,
    Symbol,
    Invalid,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: TokenKind,
    pub span: Range<usize>,
}

const PAIRS: [&str; 7] = ["==", "!=", "<=", ">=", "&&", "||", "=>"];

/// Anything beyond ASCII counts, so that names in scripts with combining marks stay whole.
fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || (!c.is_ascii() && !c.is_whitespace())
}

pub fn lex(text: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let (kind, length) = match first {
            _ if first.is_whitespace() => {
                at += first.len_utf8();
                continue;
            }
            '0'..='9' => (TokenKind::Number, number_length(rest)),
            '\'' | '"' => quoted(rest, first, TokenKind::Text),
            '`' => quoted(rest, first, TokenKind::Name),
            _ if is_name_char(first) => {
                (TokenKind::Name, rest.find(|c| !is_name_char(c)).unwrap_or(rest.len()))
            }
            _ if PAIRS.iter().any(|pair| rest.starts_with(pair)) => (TokenKind::Symbol, 2),
            _ if "+-*/%<>!?:()[],.".contains(first) => (TokenKind::Symbol, 1),
            _ => (TokenKind::Invalid, first.len_utf8()),
        };
        tokens.push(Token { kind, span: at..at + length });
        at += length;
    }
    tokens
}

/// Takes trailing letters too, so that `2s` is one wrong number and not two tokens.
fn number_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let continues = |at: usize| match bytes[at] {
        b'+' | b'-' => matches!(bytes[at - 1], b'e' | b'E'),
        byte => byte.is_ascii_alphanumeric() || byte == b'.',
    };
    (1..bytes.len()).find(|&at| !continues(at)).unwrap_or(bytes.len())
}

fn quoted(text: &str, quote: char, kind: TokenKind) -> (TokenKind, usize) {
    let mut chars = text.char_indices().skip(1);
    while let Some((at, c)) = chars.next() {
        if c == quote {
            return (kind, at + 1);
        } else if c == '\\' {
            chars.next();
        }
    }
    (TokenKind::Invalid, text.len())
}

/// The content of a quoted token, escapes undone.
pub(super) fn unquote(token: &str) -> String {
    let mut content = String::new();
    let mut chars = token[1..token.len() - 1].chars();
    while let Some(c) = chars.next() {
        content.extend(if c == '\\' {
            chars.next().map(|c| if c == 'n' { '\n' } else { c })
        } else {
            Some(c)
        });
    }
    content
}

/// The name that a [`TokenKind::Name`] token spells.
pub fn unquote_name(token: &str) -> String {
    let is_quoted = token.len() > 1 && token.starts_with('`') && token.ends_with('`');
    if is_quoted { unquote(token) } else { token.to_owned() }
}

/// A name as an expression must write it.
pub fn quote_name(name: &str) -> String {
    if name.chars().all(is_name_char) && name.starts_with(|c: char| !c.is_ascii_digit()) {
        name.to_owned()
    } else {
        format!("`{}`", name.replace('\\', "\\\\").replace('`', "\\`"))
    }
}

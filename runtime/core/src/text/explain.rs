//! `ron`'s errors, in a designer's words.

use ron::error::Error;

use super::outline::{Entry, Term};
use crate::diagnostic::{Diagnostic, suggest};

/// The diagnostic for the last entry of `trail`, and its byte offset.
pub fn explain(
    path: &str,
    error: &Error,
    root: &Term<'_>,
    trail: &[&Entry<'_>],
) -> (usize, Diagnostic) {
    let value = trail.last().map_or(root, |entry| &entry.value);
    let field = trail.iter().rev().find_map(|entry| entry.key.as_ref()).map(Term::text);
    let subject = field.as_ref().map_or("the file".to_owned(), |field| format!("`{field}`"));
    let key = trail.last().and_then(|entry| entry.key.as_ref());
    let parent = trail.iter().rev().nth(1).map_or(root, |entry| &entry.value);
    let bare_map_key = key.filter(|key| matches!(parent.open, Some(('{', _))) && !key.is_string());

    let mut offset = value.span.start;
    let mut blame_key = || offset = trail.last().map_or(offset, |entry| entry.span.start);
    let (message, remedy) = match (error, bare_map_key) {
        (Error::NoSuchStructField { expected, found, .. }, _) => {
            blame_key();
            (format!("there is no field `{found}` here"), choose(found, expected))
        }
        (Error::NoSuchEnumVariant { expected, found, .. }, _) => {
            (format!("{subject} cannot be `{found}`"), choose(found, expected))
        }
        (Error::MissingStructField { field, .. }, _) => {
            (format!("the field `{field}` is missing"), format!("Add `{field}: …`."))
        }
        (Error::DuplicateStructField { field, .. }, _) => {
            blame_key();
            (format!("the field `{field}` is given twice"), "Remove one.".to_owned())
        }
        (Error::ExpectedString | Error::ExpectedStringEnd, Some(key)) => {
            blame_key();
            (format!("the key {subject} needs quotes"), format!("Write \"{}\".", key.head))
        }
        (Error::ExpectedIdentifier | Error::SuggestRawIdentifier(_), _)
            if key.is_none() && parent.entries.iter().any(|entry| entry.key.is_some()) =>
        {
            ("this value has no field name".to_owned(), "Write `name: value`.".to_owned())
        }
        (Error::ExpectedIdentifier, _) if key.is_some_and(Term::is_string) => {
            blame_key();
            (format!("the field {subject} is in quotes"), "Remove the quotes.".to_owned())
        }
        (Error::ExpectedMapColon, _) => {
            let message = format!("{} has no `:` and value after it", describe(value));
            (message, "Write `name: value`.".to_owned())
        }
        (Error::SuggestRawIdentifier(name), _) => {
            if key.is_some_and(|key| key.head == name) {
                blame_key();
            }
            let remedy = "Start it with a letter, and use only letters, digits and `_`.";
            (format!("`{name}` is not a name"), remedy.to_owned())
        }
        (Error::InvalidEscape(_), _) => (
            format!("{subject} has a backslash that starts no escape"),
            "Write a backslash as `\\\\`.".to_owned(),
        ),
        (Error::Message(message), _) => (message.clone(), format!("Correct {subject}.")),
        _ => match wanted(error) {
            Some(wanted) => {
                (format!("{subject} takes {wanted}, not {}", describe(value)), reword(error, value))
            }
            None => (format!("{subject} cannot be read: {error}"), "Correct it.".to_owned()),
        },
    };
    let mut diagnostic = Diagnostic::error(path, message, remedy);
    diagnostic.item = trail.iter().rev().find_map(|entry| entry.value.identity()).map(Into::into);
    diagnostic.field = field.map(Into::into);
    (offset, diagnostic)
}

fn choose(found: &str, known: &[&str]) -> String {
    let otherwise = match known {
        [] => "Remove it.".to_owned(),
        _ => format!("Use one of `{}`.", known.join("`, `")),
    };
    suggest(found, known.iter().copied(), &otherwise)
}

fn wanted(error: &Error) -> Option<&str> {
    Some(match error {
        Error::InvalidValueForType { expected, .. }
        | Error::ExpectedDifferentLength { expected, .. } => expected,
        Error::ExpectedString => "text in double quotes",
        Error::ExpectedBoolean => "`true` or `false`",
        Error::ExpectedFloat => "a number",
        Error::ExpectedInteger | Error::InvalidIntegerDigit { .. } => "a whole number",
        Error::IntegerOutOfBounds => "a whole number within its range",
        Error::ExpectedArray => "a list in `[…]`",
        Error::ExpectedMap => "a map in `{…}`",
        Error::ExpectedIdentifier => "a name without quotes",
        Error::ExpectedStructLike
        | Error::ExpectedNamedStructLike(_)
        | Error::ExpectedDifferentStructName { .. } => "values in `(…)`",
        // The outline has vouched for the commas, so `ron` stopped within a value.
        Error::ExpectedComma | Error::ExpectedStructLikeEnd => "another form of value",
        _ => return None,
    })
}

fn describe(value: &Term<'_>) -> String {
    const LONGEST: usize = 40;
    let head: String = value.head.chars().take(LONGEST).collect();
    match value.open {
        Some((open, _)) => format!("`{head}{open}…{}`", super::outline::closer(open)),
        None => format!("`{head}`"),
    }
}

fn reword(error: &Error, value: &Term<'_>) -> String {
    let is_word = !value.is_string() && !value.head.is_empty();
    let is_fraction = value.head.contains('.') && value.head.parse::<f64>().is_ok();
    match error {
        Error::ExpectedString | Error::InvalidValueForType { .. } if is_word => {
            "Put it in double quotes."
        }
        Error::ExpectedComma | Error::ExpectedStructLikeEnd if is_fraction => {
            "Write a whole number, without a point."
        }
        Error::ExpectedComma | Error::ExpectedStructLikeEnd => {
            "Remove what is extra, such as a unit, brackets or one value too many."
        }
        Error::ExpectedIdentifier
        | Error::ExpectedBoolean
        | Error::ExpectedFloat
        | Error::ExpectedInteger
            if value.is_string() =>
        {
            "Remove the quotes."
        }
        _ => "Change the value.",
    }
    .to_owned()
}

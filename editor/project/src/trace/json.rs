//! JSON as people type it: with comments, trailing commas, and `3.0` for `3`.

use serde::de::DeserializeOwned;
use wiles_runtime::tooling::outline::Outline;
use wiles_runtime::tooling::{repeated_keys, suggest};
use wiles_runtime::{Diagnostic, Diagnostics};

/// `None` if the text is not a JSON object.
pub fn read<T: DeserializeOwned>(path: &str, text: &str) -> Option<Result<T, Diagnostics>> {
    let outline = Outline::parse(text);
    matches!(outline.root.open, Some(('{', _))).then(|| read_strict(path, &strict(text, &outline)))
}

/// Puts spaces over what JSON forbids, so that lines and columns stay.
fn strict(text: &str, outline: &Outline<'_>) -> String {
    let mut extras = outline.comments.clone();
    let mut pending = vec![&outline.root];
    while let Some(term) = pending.pop() {
        pending.extend(term.entries.iter().map(|entry| &entry.value));
        if let Some(last) = term.entries.last().filter(|last| last.span.end > last.value.span.end) {
            extras.push(last.span.end - 1..last.span.end);
        }
        if term.open.is_none()
            && term.head.strip_suffix(".0").is_some_and(|whole| whole.parse::<i64>().is_ok())
        {
            extras.push(term.span.end - 2..term.span.end);
        }
    }
    extras.sort_by_key(|extra| extra.start);
    let (mut strict, mut copied) = (String::new(), 0);
    for extra in extras {
        strict.push_str(&text[copied..extra.start]);
        copied = extra.end;
        strict.extend(text[extra].chars().map(|c| if c == '\n' { c } else { ' ' }));
    }
    strict + &text[copied..]
}

fn read_strict<T: DeserializeOwned>(path: &str, text: &str) -> Result<T, Diagnostics> {
    let model = serde_json::from_str(text).map_err(|error| {
        let whole = error.to_string();
        let message = whole.rsplit_once(" at line ").map_or(&*whole, |(message, _)| message);
        // serde's words are "unknown field `x`, expected one of `a`, `b`".
        let mut quoted = message.split('`').skip(1).step_by(2);
        let remedy = match quoted.next().filter(|_| message.starts_with("unknown field")) {
            Some(wrong) => suggest(wrong, quoted, "Remove it."),
            None => "Correct the JSON.".to_owned(),
        };
        let plain = [("u32", "a whole number"), ("u64", "a whole number"), ("f64", "a number")];
        let message = plain.iter().fold(message.to_owned(), |message, (rust, words)| {
            message.replace(&format!("expected {rust}"), &format!("expected {words}"))
        });
        let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
        let column = line.char_indices().take_while(|(at, _)| *at < error.column()).count();
        Diagnostics::from(
            Diagnostic::error(path, message, remedy).at(error.line() as u32, column.max(1) as u32),
        )
    })?;
    let repeats = repeated_keys(path, text);
    if repeats.is_empty() { Ok(model) } else { Err(repeats.into()) }
}

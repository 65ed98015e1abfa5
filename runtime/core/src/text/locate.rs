//! Lines and columns for diagnostics.

use std::borrow::Cow;
use std::collections::{HashMap, VecDeque};

use super::outline::{Entry, Outline, Term};
use crate::diagnostic::{Diagnostic, Diagnostics, Fault};

/// Gives a line and a column to each of one file's diagnostics that has none.
pub fn locate(text: &str, diagnostics: &mut [Diagnostic]) {
    if diagnostics.iter().all(|diagnostic| diagnostic.line > 0) {
        return;
    }
    let outline = Outline::parse(text);
    let mut index = Index::new(&outline.root);
    let unplaced = diagnostics.iter_mut().filter(|diagnostic| diagnostic.line == 0);
    let mut placed: Vec<_> = unplaced.map(|found| (index.offset_of(found), found)).collect();
    placed.sort_by_key(|(offset, _)| *offset);
    let mut cursor = Cursor::new(text);
    for (offset, diagnostic) in placed {
        (diagnostic.line, diagnostic.column) = cursor.advance_to(offset);
    }
}

/// Turns byte offsets into lines and columns, in the order of the file.
pub(super) fn place_all(text: &str, mut found: Vec<(usize, Diagnostic)>) -> Diagnostics {
    found.sort_by_key(|(offset, _)| *offset);
    let mut cursor = Cursor::new(text);
    let place = |(offset, diagnostic): (usize, Diagnostic)| {
        let (line, column) = cursor.advance_to(offset);
        diagnostic.at(line, column)
    };
    found.into_iter().map(place).collect::<Vec<_>>().into()
}

/// Counts lines and columns forwards only, so that many places cost one pass.
pub(super) struct Cursor<'a> {
    ahead: std::str::CharIndices<'a>,
    line: u32,
    column: u32,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { ahead: text.char_indices(), line: 1, column: 1 }
    }

    pub fn advance_to(&mut self, offset: usize) -> (u32, u32) {
        while self.ahead.offset() < offset {
            match self.ahead.next() {
                Some((_, '\n')) => (self.line, self.column) = (self.line + 1, 1),
                Some(_) => self.column += 1,
                None => break,
            }
        }
        (self.line, self.column)
    }
}

/// How many namesakes are weighed for one diagnostic.
const MOST_CANDIDATES: usize = 16;

type Fields<'t, 'a> = HashMap<Cow<'a, str>, Vec<&'t Entry<'a>>>;

struct Index<'t, 'a> {
    root: &'t Term<'a>,
    items: HashMap<Cow<'a, str>, Vec<&'t Term<'a>>>,
    /// By the start of the item, filled on demand.
    fields: HashMap<usize, Fields<'t, 'a>>,
}

/// Every entry within `term`, shallowest first.
fn entries_within<'t, 'a>(term: &'t Term<'a>) -> impl Iterator<Item = &'t Entry<'a>> {
    let mut pending: VecDeque<_> = term.entries.iter().collect();
    std::iter::from_fn(move || {
        let entry = pending.pop_front()?;
        pending.extend(&entry.value.entries);
        Some(entry)
    })
}

impl<'t, 'a> Index<'t, 'a> {
    fn new(root: &'t Term<'a>) -> Self {
        let mut items: HashMap<_, Vec<_>> = HashMap::new();
        for entry in entries_within(root) {
            let name = entry.value.field("name").filter(|_| entry.value.field("id").is_some());
            let name =
                name.map(Term::text).filter(|name| Some(name) != entry.value.identity().as_ref());
            for label in entry.value.identity().into_iter().chain(name) {
                items.entry(label).or_default().push(&entry.value);
            }
        }
        Self { root, items, fields: HashMap::new() }
    }

    fn offset_of(&mut self, diagnostic: &Diagnostic) -> usize {
        let named = diagnostic.item.as_deref().and_then(|item| self.items.get(item));
        let mut scopes: Vec<_> =
            named.into_iter().flatten().copied().take(MOST_CANDIDATES).collect();
        if diagnostic.fault == Some(Fault::RepeatedItemId) && scopes.len() > 1 {
            scopes.remove(0);
        }
        if scopes.is_empty() {
            scopes.push(self.root);
        }
        let in_field = scopes.iter().find_map(|scope| self.offset_in(scope, diagnostic));
        in_field.unwrap_or(scopes[0].span.start)
    }

    fn offset_in(&mut self, scope: &'t Term<'a>, diagnostic: &Diagnostic) -> Option<usize> {
        let field = diagnostic.field.as_deref()?;
        let fields = self.fields.entry(scope.span.start).or_insert_with(|| {
            let mut fields = Fields::new();
            for entry in entries_within(scope) {
                if let Some(key) = &entry.key {
                    fields.entry(key.text()).or_default().push(entry);
                }
            }
            fields
        });
        let entries = fields.get(field)?;
        let first = entries.first()?;
        let values = entries.iter().flat_map(|entry| {
            let parts = entry.value.entries.iter().map(|part| &part.value);
            std::iter::once(&entry.value).chain(parts)
        });
        let mut strings = values.filter(|value| value.is_string()).take(4 * MOST_CANDIDATES);

        if let Some(Fault::DanglingLink(id) | Fault::SecondParent(id)) = &diagnostic.fault
            && let Some(link) = strings.find(|string| string.text() == id.as_str())
        {
            return Some(link.span.start);
        }
        let Some(span) = &diagnostic.span_in_field else { return Some(first.span.start) };
        // An item may have the field many times; the message usually quotes the part at fault.
        let fitting = strings.filter_map(|string| {
            let part = string.text().get(span.clone())?.to_owned();
            Some((!diagnostic.message.contains(&format!("`{part}`")), string))
        });
        Some(match fitting.min_by_key(|(is_unquoted, _)| *is_unquoted) {
            Some((_, string)) => string.span.start + offset_in_literal(string.head, span.start),
            None => first.value.span.start,
        })
    }
}

/// Where the byte at `wanted` of a string's meaning is in the string as typed.
fn offset_in_literal(literal: &str, wanted: usize) -> usize {
    let mut typed = literal.find('"').map_or(0, |quote| quote + 1);
    if literal.starts_with('r') {
        return typed + wanted;
    }
    let mut meant = 0;
    while meant < wanted && typed < literal.len() {
        let (typed_len, meant_len) = match &literal.as_bytes()[typed..] {
            [b'\\', b'u', rest @ ..] => {
                let digits = rest.iter().skip(1).take_while(|byte| byte.is_ascii_hexdigit());
                let length = digits.count();
                let hex = literal.get(typed + 3..typed + 3 + length).unwrap_or_default();
                let character = u32::from_str_radix(hex, 16).ok().and_then(char::from_u32);
                (length + 4, character.map_or(1, char::len_utf8))
            }
            [b'\\', b'x', ..] => (4, 1),
            [b'\\', ..] => (2, 1),
            _ => (1, 1),
        };
        (typed, meant) = (typed + typed_len, meant + meant_len);
    }
    typed
}

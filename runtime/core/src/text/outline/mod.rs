//! The shape of a RON file, with the places and comments that `ron` forgets.
//!
//! It knows brackets, commas and quotes, and leaves the meaning of values to `ron`.

mod recovery;

use std::borrow::Cow;
use std::ops::Range;

use crate::limits;

/// Far more than any format needs, and little enough for a small stack.
const DEEPEST: usize = 48;
/// Room for the largest program that may be compiled, in about half a gigabyte.
const MOST_VALUES: usize = 2_500_000;
const MOST_FLAWS: usize = 1000;

#[derive(Debug)]
pub struct Outline<'a> {
    /// As much as could be made out, if there are flaws.
    pub root: Term<'a>,
    /// In order, with their markers.
    pub comments: Vec<Range<usize>>,
    pub flaws: Vec<Flaw>,
}

/// A literal, a name, or brackets with an optional name before them.
#[derive(Debug, Default)]
pub struct Term<'a> {
    pub span: Range<usize>,
    /// The literal or the name, as typed.
    pub head: &'a str,
    /// The opening bracket and its offset.
    pub open: Option<(char, usize)>,
    pub entries: Vec<Entry<'a>>,
}

/// A field, a pair of a map, or an element of a list or tuple.
#[derive(Debug)]
pub struct Entry<'a> {
    /// Takes in the comma, if there is one.
    pub span: Range<usize>,
    pub key: Option<Term<'a>>,
    pub value: Term<'a>,
}

/// A syntax error.
#[derive(Debug)]
pub struct Flaw {
    pub offset: usize,
    pub message: String,
    pub remedy: &'static str,
    pub mend: Mend,
}

/// What parsing took for granted in order to go on after a flaw.
#[derive(Debug, PartialEq)]
pub enum Mend {
    /// A comma at the flaw.
    Comma,
    /// That this entry, of the term that starts at `parent`, is not there.
    Skip { entry: Range<usize>, parent: usize },
    /// It did not go on.
    None,
}

impl<'a> Outline<'a> {
    pub fn parse(text: &'a str) -> Self {
        let (comments, flaws) = Default::default();
        let attempts = recovery::attempts_for(text);
        let mut parser =
            Parser { text, at: 0, comments, flaws, stopped: false, values: 0, attempts };
        parser.skip_attributes();
        if parser.rest().is_empty() {
            parser.stop(0, "the file is empty".into(), "Restore its contents, or delete it.");
        }
        let root = parser.term(0);
        parser.skip_blanks();
        if !parser.rest().is_empty() {
            let remedy = "Remove it, or look above for a bracket that closes too early.";
            parser.stop(parser.at, "there is more text after the last bracket".into(), remedy);
        }
        recovery::drop_consequence(&mut parser.flaws, text);
        Self { root, comments: parser.comments, flaws: parser.flaws }
    }
}

impl<'a> Term<'a> {
    /// What a string says, or else the head.
    pub fn text(&self) -> Cow<'a, str> {
        match self.head.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            Some(plain) if !plain.contains('\\') => plain.into(),
            _ if self.is_string() => ron::from_str(self.head).map_or(self.head.into(), Cow::Owned),
            _ => self.head.trim_start_matches("r#").into(),
        }
    }

    pub fn is_string(&self) -> bool {
        self.head.ends_with('"')
    }

    pub fn field(&self, name: &str) -> Option<&Term<'a>> {
        let named = |entry: &&Entry| entry.key.as_ref().is_some_and(|key| key.text() == name);
        self.entries.iter().find(named).map(|entry| &entry.value)
    }

    /// The `id`, or else the `name`, of an unnamed struct. In `Action(name: …)` it is only a reference.
    pub fn identity(&self) -> Option<Cow<'a, str>> {
        let name = || self.field("name").filter(|_| self.head.is_empty());
        self.field("id").or_else(name).map(Term::text)
    }

    /// Whether `offset` is between its brackets.
    pub fn encloses(&self, offset: usize) -> bool {
        self.open.is_some_and(|(_, open)| open < offset && offset < self.span.end)
    }
}

pub fn closer(open: char) -> char {
    match open {
        '(' => ')',
        '[' => ']',
        _ => '}',
    }
}

fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '.' | '+' | '-' | '#')
}

/// The white space that `ron` takes.
fn is_blank(c: char) -> bool {
    matches!(c, ' ' | '\t'..='\r' | '\u{85}' | '\u{200e}' | '\u{200f}' | '\u{2028}' | '\u{2029}')
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
    comments: Vec<Range<usize>>,
    flaws: Vec<Flaw>,
    stopped: bool,
    values: usize,
    /// How many more times it may try to go on after a flaw.
    attempts: usize,
}

impl<'a> Parser<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    fn eat(&mut self, wanted: char) -> bool {
        let found = self.peek() == Some(wanted);
        self.at += usize::from(found);
        found
    }

    fn skip_while(&mut self, keep: impl Fn(char) -> bool) {
        self.at += self.rest().find(|c| !keep(c)).unwrap_or(self.rest().len());
    }

    fn stop(&mut self, offset: usize, message: String, remedy: &'static str) {
        if !self.stopped {
            self.flaws.push(Flaw { offset, message, remedy, mend: Mend::None });
        }
        (self.stopped, self.at) = (true, self.text.len());
    }

    fn unexpected(&mut self, wanted: &str) {
        let Some(found) = self.peek() else {
            let message = format!("the file ends where {wanted} should be");
            return self.stop(self.at, message, "It may have been cut short; complete it.");
        };
        let remedy = match found {
            '“' | '”' | '„' | '‘' | '’' => "Use straight double quotes.",
            ')' | ']' | '}' => "Check that the brackets match and that no value is left out.",
            '=' if self.rest().starts_with("= ") => "Write a field as `name: value`.",
            ',' | ';' | ':' => "Put one comma between values, and one colon after a field's name.",
            _ if found.is_whitespace() => "Replace it with an ordinary space.",
            _ => "Put text and expressions in double quotes.",
        };
        let shown = if found.is_ascii_graphic() || found.is_alphanumeric() {
            format!("`{found}`")
        } else {
            format!("the character U+{:04X}", u32::from(found))
        };
        self.stop(self.at, format!("expected {wanted}, found {shown}"), remedy);
    }

    fn skip_attributes(&mut self) {
        self.skip_blanks();
        while self.rest().starts_with("#!") {
            self.skip_while(|c| c != ']');
            self.eat(']');
            self.skip_blanks();
        }
    }

    fn skip_blanks(&mut self) {
        loop {
            self.skip_while(is_blank);
            let start = self.at;
            if self.rest().starts_with("//") {
                self.skip_while(|c| c != '\n');
            } else if self.rest().starts_with("/*") {
                self.skip_block_comment();
            } else {
                return;
            }
            self.comments.push(start..self.at);
        }
    }

    fn skip_block_comment(&mut self) {
        let (mut at, mut depth) = (self.at + 2, 1);
        while depth > 0 {
            match self.text.as_bytes().get(at..at + 2) {
                Some(b"/*") => (at, depth) = (at + 2, depth + 1),
                Some(b"*/") => (at, depth) = (at + 2, depth - 1),
                Some(_) => at += 1,
                None => return self.stop(self.at, "this comment never ends".into(), "Add `*/`."),
            }
        }
        self.at = at;
    }

    /// Skips from an opening quote, which `prefix` (such as `r#`) comes before.
    fn skip_quoted(&mut self, quote: char, prefix: &str) {
        let body = &self.rest()[1..];
        let length = if let Some(hashes) = prefix.strip_prefix('r') {
            body.find(&format!("{quote}{hashes}")).map(|length| length + hashes.len())
        } else {
            let mut escaped = false;
            body.find(|c| {
                let ends = c == quote && !escaped;
                escaped = c == '\\' && !escaped;
                ends
            })
        };
        match length {
            Some(length) => self.at += length + 2,
            None => self.stop(self.at, "this quote is never closed".into(), "Close it."),
        }
    }

    fn term(&mut self, depth: usize) -> Term<'a> {
        self.skip_blanks();
        let start = self.at;
        if !self.rest().starts_with('#') {
            self.skip_while(is_word_char);
        }
        let word = &self.text[start..self.at];
        let is_prefix = matches!(word.trim_end_matches('#'), "" | "r");
        let quote = self.peek().filter(|&c| is_prefix && matches!(c, '"' | '\''));
        if let Some(quote) = quote {
            self.skip_quoted(quote, word);
        }
        let head = &self.text[start..self.at];
        let mut term = Term { span: start..self.at, head, ..Term::default() };
        if quote.is_none() && word.starts_with(char::is_alphabetic) {
            self.skip_blanks();
        }
        match self.peek() {
            Some(open @ '(') if quote.is_none() => self.group(&mut term, open, depth),
            Some(open @ ('[' | '{')) if head.is_empty() => self.group(&mut term, open, depth),
            _ if head.is_empty() => self.unexpected("a value"),
            _ => {}
        }
        term
    }

    fn group(&mut self, term: &mut Term<'a>, open: char, depth: usize) {
        let opened_at = self.at;
        if depth >= DEEPEST {
            let message = format!("brackets are nested deeper than the limit of {DEEPEST}");
            return self.stop(opened_at, message, "Link nodes by id instead of nesting them.");
        }
        term.open = Some((open, opened_at));
        self.at += 1;
        loop {
            self.skip_blanks();
            if self.eat(closer(open)) {
                break;
            }
            if self.rest().is_empty() {
                let remedy = "The file may have been cut short; complete it.";
                self.stop(opened_at, format!("this `{open}` is never closed"), remedy);
                break;
            }
            self.count_value(term.entries.len());
            let start = self.at;
            let entry = self.entry(open, depth + 1);
            if !self.stopped || !self.skip_entry(start, term.span.start) {
                term.entries.push(entry);
            }
        }
        term.entries.shrink_to_fit();
        term.span.end = self.at;
    }

    fn count_value(&mut self, siblings: usize) {
        self.values += 1;
        if siblings >= limits::NODES {
            let message = format!("a list has more entries than the limit of {}", limits::NODES);
            self.attempts = 0;
            self.stop(self.at, message, "Make it smaller: no program may have more nodes.");
        } else if self.values > MOST_VALUES {
            let message = format!("the file has more values than the limit of {MOST_VALUES}");
            self.attempts = 0;
            self.stop(self.at, message, "Split it into several files.");
        } else if self.flaws.len() >= MOST_FLAWS {
            self.attempts = 0;
            self.stop(
                self.at,
                "the rest of the file was not checked".into(),
                "Mend the errors above.",
            );
        }
    }

    fn entry(&mut self, open: char, depth: usize) -> Entry<'a> {
        let (mut key, mut value) = (None, self.term(depth));
        let start = value.span.start;
        self.skip_blanks();
        if open != '[' && self.eat(':') {
            key = Some(std::mem::replace(&mut value, self.term(depth)));
            self.skip_blanks();
        }
        let end = value.span.end;
        if self.eat(',') {
            return Entry { span: start..self.at, key, value };
        }
        match self.peek() {
            None => {}
            Some(next) if next == closer(open) => {}
            Some(next) if self.starts_entry(next, &value) => {
                let (message, remedy) = ("a comma is missing".into(), "Add `,` here.");
                self.flaws.push(Flaw { offset: end, message, remedy, mend: Mend::Comma });
            }
            Some(_) if value.is_string() && value.head.contains('\n') => {
                let message = "this quote is not closed on its line".into();
                self.stop(value.span.start, message, "Close it.");
            }
            Some(_) => self.unexpected(&format!("`,` or `{}`", closer(open))),
        }
        Entry { span: start..end, key, value }
    }

    /// Whether `next` begins another entry, rather than going on with an unquoted expression.
    fn starts_entry(&self, next: char, previous: &Term<'_>) -> bool {
        let gap = &self.text[previous.span.end..self.at];
        let is_field = self.rest().trim_start_matches(is_word_char).starts_with(':');
        let is_apart = gap.contains('\n') || is_field || previous.is_string();
        (next.is_alphanumeric() || matches!(next, '"' | '(')) && !gap.is_empty() && is_apart
    }
}

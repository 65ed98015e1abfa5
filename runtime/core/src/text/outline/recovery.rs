//! Going on after a syntax error, by the only guide that is left: indentation.

use super::{Flaw, Mend, Parser};

const OPENERS: [char; 3] = ['(', '[', '{'];
const CLOSERS: [char; 3] = [')', ']', '}'];

/// Each attempt may read the rest of the text again.
pub(super) fn attempts_for(text: &str) -> usize {
    const MOST_BYTES_REREAD: usize = 16 << 20;
    MOST_BYTES_REREAD / text.len().max(MOST_BYTES_REREAD / 400)
}

impl Parser<'_> {
    /// Once stopped within the entry at `start`, tries to go on with the one after it.
    pub(super) fn skip_entry(&mut self, start: usize, parent: usize) -> bool {
        if self.attempts == 0 {
            return false;
        }
        self.attempts -= 1;
        let Some(end) = end_of_entry(self.text, start) else { return false };
        let Some(flaw) = self.flaws.pop_if(|it| it.mend == Mend::None) else { return false };
        let mend = Mend::Skip { entry: start..end, parent };
        let flaw = if flaw.offset < end {
            Flaw { mend, ..flaw }
        } else if is_about_brackets(&flaw, self.text) {
            // It swallowed the entries after it, which is only noticed where their list ends.
            let message = "a bracket in this entry is never closed".to_owned();
            Flaw { offset: start, message, remedy: "Close it.", mend }
        } else {
            self.flaws.push(flaw);
            return false;
        };
        while self.flaws.pop_if(|it| it.offset >= flaw.offset).is_some() {}
        while self.comments.pop_if(|it| it.start >= start).is_some() {}
        self.flaws.push(flaw);
        (self.at, self.stopped) = (end, false);
        true
    }
}

/// A skipped line may have closed more than its own entry, so no bracket can be blamed after one.
pub(super) fn drop_consequence(flaws: &mut Vec<Flaw>, text: &str) {
    let skipped = flaws.iter().rposition(|flaw| matches!(flaw.mend, Mend::Skip { .. }));
    if let Some(skipped) = skipped
        && flaws.pop_if(|last| last.mend == Mend::None && is_about_brackets(last, text)).is_some()
    {
        flaws[skipped].mend = Mend::None;
    }
}

fn is_about_brackets(flaw: &Flaw, text: &str) -> bool {
    let rest = &text[flaw.offset..];
    rest.is_empty() || rest.starts_with(CLOSERS) || rest.starts_with(OPENERS)
}

/// The start of the first line that is not part of an entry which begins its own line.
fn end_of_entry(text: &str, start: usize) -> Option<usize> {
    let before = text[..start].trim_end_matches([' ', '\t']);
    if !before.ends_with('\n') || text[start..].starts_with(CLOSERS) {
        return None;
    }
    let indent = start - before.len();
    let mut lines = text[start..].split_inclusive('\n');
    let first = lines.next()?;
    let (mut end, mut is_open) = (start + first.len(), first.trim_end().ends_with(OPENERS));
    let mut has_inside = false;
    for line in lines {
        let content = line.trim_start_matches([' ', '\t']);
        let depth = line.len() - content.len();
        if content.trim().is_empty() || content.starts_with("//") {
            // Says nothing about the structure.
        } else if depth > indent {
            has_inside = true;
        } else if depth == indent && content.starts_with(CLOSERS) && (is_open || has_inside) {
            (is_open, has_inside) = (content.trim_end().ends_with(OPENERS), false);
        } else {
            // If what a bracket holds is not indented, the layout is no guide.
            return (has_inside || !is_open).then_some(end);
        }
        end += line.len();
    }
    None
}

//! Small pieces of prose.

use wiles_runtime::Diagnostic;

/// "1 file", "2 files".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// What is wrong, as a sentence.
pub fn complaint(problem: &Diagnostic) -> String {
    let mut letters = problem.message.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}

/// What is wrong, and what to do about it.
pub fn explanation(problem: &Diagnostic) -> String {
    format!("{} {}", complaint(problem), problem.remedy)
}

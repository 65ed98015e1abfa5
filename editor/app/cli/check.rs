//! `wiles check`.

use std::io::{self, Write};
use std::path::PathBuf;

use wiles_runtime::Diagnostic;

use super::{Outcome, count, report, verdict};
use crate::examples;

#[derive(clap::Args)]
pub struct Args {
    /// The project's folder
    dir: PathBuf,
    /// Fail on warnings too
    #[arg(long)]
    deny_warnings: bool,
    /// Print a line of JSON for each problem, on standard output
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Outcome {
    let project = examples::open(&args.dir)?;
    let problems = project.diagnostics();
    let errors = problems.iter().filter(|problem| problem.is_error()).count();
    let warnings = problems.len() - errors;
    let printed = if args.json {
        problems.iter().try_for_each(print_json)
    } else {
        report(&project, problems);
        let files = count(project.paths().count(), "file");
        let found = match problems {
            [] => "no problems".to_owned(),
            _ => format!("{}, {}", count(errors, "error"), count(warnings, "warning")),
        };
        writeln!(io::stdout(), "Checked {files}: {found}.")
    };
    verdict(errors == 0 && !(args.deny_warnings && warnings > 0), printed)
}

fn print_json(problem: &Diagnostic) -> io::Result<()> {
    let line = serde_json::json!({
        "severity": if problem.is_error() { "error" } else { "warning" },
        "file": problem.file,
        "line": problem.line,
        "column": problem.column,
        "item": problem.item,
        "message": problem.message,
        "remedy": problem.remedy,
    });
    writeln!(io::stdout(), "{line}")
}

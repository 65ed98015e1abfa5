//! `wiles test`.

use std::io::{self, Write};
use std::path::PathBuf;

use serde_json::json;
use wiles_project::{Project, Refusal};
use wiles_runtime::tooling::asset_name;

use super::batch::{plain, with_progress};
use super::{Outcome, report, verdict};
use crate::examples;
use crate::experiments::{Tested, run_tests, test_paths};

#[derive(clap::Args)]
pub struct Args {
    /// The project's folder [default: this folder, ./assets, or the built-in examples]
    dir: Option<PathBuf>,
    /// The same as DIR
    #[arg(long, value_name = "DIR", conflicts_with = "dir")]
    project: Option<PathBuf>,
    /// Run only the tests whose path contains this
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
    /// Print a line of JSON for each test
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Outcome {
    let project = examples::open_or_default(args.dir.or(args.project).as_deref())?;
    let wanted = args.only.as_deref().unwrap_or_default();
    let paths: Vec<String> =
        test_paths(&project).filter(|it| it.contains(wanted)).map(str::to_owned).collect();
    if paths.is_empty() {
        // A job that tests nothing must not look like one that passes.
        let (message, remedy) = match args.only {
            Some(text) => (format!("no test's path contains `{text}`"), "Check --only."),
            None => ("the project has no tests".to_owned(), "Add a *.test.ron file."),
        };
        return Err(Refusal::new("", message, remedy).into());
    }
    let (mut failed, mut printed) = (0, Ok(()));
    with_progress(|progress, bar| {
        run_tests(&project, &paths, progress, |tested| {
            failed += usize::from(!tested.passed());
            if printed.is_ok() {
                printed = bar.suspend(|| print(&project, &tested, args.json));
            }
        });
    });
    let summary = format!("\n{} passed, {failed} failed.", paths.len() - failed);
    let summed_up = if args.json {
        writeln!(io::stderr(), "{summary}")
    } else {
        writeln!(io::stdout(), "{summary}")
    };
    verdict(failed == 0, printed.and(summed_up))
}

fn print(project: &Project, tested: &Tested, json: bool) -> io::Result<()> {
    let problems = tested.diagnostics(project);
    if !json {
        let word = if tested.passed() { "ok" } else { "FAILED" };
        writeln!(io::stdout(), "{word:<7}{}", plain(asset_name(&tested.path)))?;
        report(project, &problems);
        return Ok(());
    }
    let result = match (tested.passed(), tested.errors.is_empty()) {
        (true, _) => "passed",
        (_, true) => "failed",
        _ => "error",
    };
    let problems = problems.iter().map(|it| {
        json!({"file": it.file, "line": it.line, "column": it.column, "message": it.message, "remedy": it.remedy})
    });
    let line =
        json!({"test": tested.path, "result": result, "problems": problems.collect::<Vec<_>>()});
    writeln!(io::stdout(), "{line}")
}

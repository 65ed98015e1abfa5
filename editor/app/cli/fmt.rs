//! `wiles fmt`.

use std::io::{self, Write};

use super::flags::OwnProject;
use super::report::plain;
use super::{Outcome, report, verdict};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    project: OwnProject,
    /// Change nothing, and fail if any file is not in the standard layout
    #[arg(long)]
    check: bool,
}

pub fn run(args: Args) -> Outcome {
    let project = args.project.open()?;
    let unreadable = project.paths().flat_map(|path| project.file_problems(path));
    let mut problems: Vec<_> = unreadable.cloned().collect();
    let mut changed = Vec::new();
    for (path, text) in project.unformatted() {
        match if args.check { Ok(()) } else { project.write_formatted(path, &text) } {
            Ok(()) => changed.push(path),
            Err(refusal) => problems.push(refusal.into()),
        }
    }
    report(&project, &problems);
    let verb = if args.check { "Would rewrite" } else { "Rewrote" };
    let printed =
        changed.iter().try_for_each(|path| writeln!(io::stdout(), "{verb} {}", plain(path)));
    verdict(problems.is_empty() && (changed.is_empty() || !args.check), printed)
}

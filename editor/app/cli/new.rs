//! `wiles new`.

use std::io::{self, Write};
use std::path::PathBuf;

use super::Outcome;
use crate::examples::{self, Example};

#[derive(clap::Args)]
pub struct Args {
    /// The folder to write. Nothing in it is overwritten
    dir: PathBuf,
    /// The example to copy
    #[arg(long, value_name = "NAME", default_value = "stealth", conflicts_with = "empty")]
    template: Example,
    /// Copy no example: just project.ron, and a host.ron to declare your game's actions in
    #[arg(long)]
    empty: bool,
}

pub fn run(args: Args) -> Outcome {
    examples::create(&args.dir, Some(args.template).filter(|_| !args.empty))?;
    Ok(writeln!(io::stdout(), "Made a project in {}.", args.dir.display())?)
}

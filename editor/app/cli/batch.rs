//! What the commands that play many runs share.

use std::path::PathBuf;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use indicatif::ProgressBar;
use wiles_project::Project;
use wiles_sim::experiment::{Progress, Stop, TO_THE_END};

use super::run::{parse_setting, progress_bar};
use super::{Failure, report};

#[derive(clap::Args)]
pub struct Subject {
    /// The scenario's name, such as `gallery`
    pub scenario: String,
    /// The project [default: this folder, ./assets, or the built-in examples]
    #[arg(long, value_name = "DIR")]
    pub project: Option<PathBuf>,
    /// Set a parameter of the scenario or of an asset in every run; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_setting)]
    pub set: Vec<(String, String)>,
    /// The most ticks in a run, at 60 a second
    #[arg(long, value_name = "N", default_value_t = TO_THE_END, hide_default_value = true)]
    pub ticks: u64,
}

/// Keeps a bar up to date while `work` runs.
pub fn with_progress<T>(work: impl FnOnce(&Progress, &ProgressBar) -> T) -> T {
    const REFRESH: Duration = Duration::from_millis(100);
    let (progress, bar) = (&Progress::default(), &progress_bar(0));
    let (working, finished) = channel::<()>();
    let result = std::thread::scope(|scope| {
        scope.spawn(move || {
            while finished.recv_timeout(REFRESH) == Err(RecvTimeoutError::Timeout) {
                let (done, expected) = progress.runs();
                bar.set_length(expected);
                bar.set_position(done);
            }
        });
        let _working = working;
        work(progress, bar)
    });
    bar.finish_and_clear();
    result
}

pub fn failure(project: &Project, stop: Stop) -> Failure {
    if let Stop::Failed(errors) = stop {
        report(project, &errors);
    }
    Failure::Reported
}

/// A name from a project's files must not steer the terminal.
pub fn plain(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}

//! Tests that use the program as people do: through its window and its command line.

#![cfg(test)]

mod attach;
mod breakpoints;
mod cli;
mod crowd;
mod docs;
mod driven;
mod driven_cli;
mod endurance;
mod experiments;
mod experiments_cli;
mod explain;
mod facility;
mod files;
mod forms;
mod from_nothing;
mod frozen;
mod frozen_simulation;
mod fuzz;
mod games;
mod harness;
mod import;
mod level;
mod limits;
mod live;
mod live_brains;
mod machine;
mod mistakes;
mod new_guard;
mod ordinary;
mod panels;
mod playtests;
mod renames;
mod rewind;
mod run;
mod sandbox;
mod sandbox_cli;
mod shell;
mod simulation;
mod small_window;
mod solo;
mod speech;
mod test_editor;
mod tree_canvas;
mod utility;

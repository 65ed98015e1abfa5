//! Tests that use the program as people do: through its window and its command line.

mod harness;
mod shell;

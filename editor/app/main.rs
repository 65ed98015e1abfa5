//! The `wiles` program.

fn main() -> std::process::ExitCode {
    wiles::cli::main()
}

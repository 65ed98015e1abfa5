//! `include_dir!` does not tell Cargo what it read.

fn main() {
    for folder in ["assets", "examples/arena", "examples/starter", "examples/village/assets"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}

//! Rebuilds when a preset or an exercise is added or removed, which `include_dir!` can't notice by itself.

fn main() {
    println!("cargo::rerun-if-changed=assets/patterns");
    println!("cargo::rerun-if-changed=assets/lab");
}

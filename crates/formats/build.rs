//! Rebuilds when a look is added or removed, which `include_dir!` can't notice by itself.

fn main() {
    println!("cargo::rerun-if-changed=assets/looks");
}

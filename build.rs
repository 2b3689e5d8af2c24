//! The examples and assets are embedded by folder, so a file added there must rebuild the crate.

fn main() {
    println!("cargo::rerun-if-changed=shaders");
    println!("cargo::rerun-if-changed=assets");
}

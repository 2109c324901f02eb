//! The manual is compiled in.

fn main() {
    println!("cargo::rerun-if-changed=../../docs");
}

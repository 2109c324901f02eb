//! The packages that come with Weft are compiled in.

fn main() {
    println!("cargo::rerun-if-changed=../../packages");
}

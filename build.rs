//! `include_dir!` cannot tell Cargo about a file that is added to a folder, so this does.

fn main() {
    println!("cargo::rerun-if-changed=assets");
}

mod embed;
#[path = "../src/cli/fingerprint.rs"]
mod fingerprint;
mod snapshot;

use std::path::PathBuf;

fn main() -> std::io::Result<()> {
    let package = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").expect("set by Cargo"));
    let out_dir = PathBuf::from(std::env::var_os("OUT_DIR").expect("set by Cargo"));
    // `cargo package` turns the links in bundle/ into files. A checkout does without them: Windows may have no links.
    let is_packaged = package.join("Cargo.toml.orig").exists();
    let bundle = package.join("bundle");
    let checkout = if is_packaged { &bundle } else { package.parent().expect("the package is inside the checkout") };
    println!("cargo::rustc-check-cfg=cfg(fuzzing)");
    embed::record_fingerprint(checkout, &package)?;
    embed::write_table(checkout, &out_dir)?;
    snapshot::compile(checkout, &out_dir)
}

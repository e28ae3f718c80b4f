//! Lists the files that `embedded.rs` includes, and hashes them.

use std::io::Result;
use std::path::Path;

use crate::fingerprint;

pub fn write_table(checkout: &Path, out_dir: &Path) -> Result<()> {
    for name in fingerprint::EMBEDDED {
        println!("cargo::rerun-if-changed={}", checkout.join(name).display());
    }
    let files = fingerprint::files(checkout, &fingerprint::EMBEDDED)?;
    println!("cargo::rustc-env=GDEXTEST_EMBEDDED_HASH={}", fingerprint::hash(&files)?);
    let table: String = files.iter().map(|(name, path)| format!("({name:?}, include_bytes!({path:?})),\n")).collect();
    std::fs::write(out_dir.join("embedded.rs"), format!("&[{table}]"))
}

pub fn record_fingerprint(checkout: &Path, package: &Path) -> Result<()> {
    for name in fingerprint::COMPILED.into_iter().chain(["Cargo.toml"]) {
        println!("cargo::rerun-if-changed={name}");
    }
    if checkout.join("Cargo.lock").exists() {
        println!("cargo::rerun-if-changed={}", checkout.join("Cargo.lock").display());
    }
    // The launcher changes this to force a rebuild.
    println!("cargo::rerun-if-env-changed=GDEXTEST_BUILD_STAMP");
    println!("cargo::rustc-env=GDEXTEST_FINGERPRINT={}", fingerprint::fingerprint(checkout, package)?);
    Ok(())
}

//! Runs Clippy on the tool and its tests as Windows and macOS would compile them.

use std::path::Path;

use anyhow::Result;
use xshell::cmd;

use crate::tools::{TOOL, Tools};

const TARGETS: [&str; 2] = ["x86_64-pc-windows-msvc", "aarch64-apple-darwin"];
/// Where `.ci/foreign-std` puts the standard libraries.
const OWN_SYSROOT: &str = "target/foreign-std";

pub fn check(tools: &Tools) -> Result<()> {
    let shell = &tools.shell;
    let sysroot = shell.current_dir().join(OWN_SYSROOT);
    let mut options = Vec::new();
    for target in TARGETS {
        let has_std = Path::new(&cmd!(shell, "rustc --print target-libdir --target {target}").read()?).is_dir();
        if !has_std && !sysroot.join("lib/rustlib").join(target).is_dir() {
            eprintln!("xtask: not run for {target}; `rustup target add {target}` installs its standard library");
            continue;
        }
        if !has_std {
            options.push(format!("--config=target.{target}.rustflags=['--sysroot={}']", sysroot.display()));
        }
        options.push(format!("--target={target}"));
    }
    if !options.is_empty() {
        tools.cargo("clippy", TOOL).args(options).args(["--all-targets", "--", "-D", "warnings"]).run()?;
    }
    Ok(())
}

//! Compiles the library that records crashes and clones the engine, for the tool to embed.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{Error, Result};
use std::path::Path;

const CRASH_SOURCES: [&str; 2] = ["entry.c", "crash.c"];
const CLONE_SOURCES: &[&str] = &[
    "buses.c",
    "heap.c",
    "held_files.c",
    "listeners.c",
    "paths.c",
    "counters.c",
    "server.c",
    "clone.c",
    "threads.c",
    "activity.c",
    "imports.c",
    "unloading.c",
    "clock.c",
    "random.c",
    "objects.c",
];

/// Writes the file `support_library`, which is empty for a target that has none.
pub fn compile(checkout: &Path, out_dir: &Path) -> Result<()> {
    println!("cargo::rustc-check-cfg=cfg(can_clone)");
    let (sources, library) = (checkout.join("src/snapshot"), out_dir.join("support_library"));
    link(&sources, &library)?;
    let mut hasher = DefaultHasher::new();
    (std::fs::read(library)?, std::fs::read(sources.join("gdextest_snapshot.gdextension"))?).hash(&mut hasher);
    println!("cargo::rustc-env=GDEXTEST_SUPPORT_HASH={:016x}", hasher.finish());
    Ok(())
}

fn link(sources: &Path, library: &Path) -> Result<()> {
    let variable = |name: &str| std::env::var(name).expect("set by Cargo");
    let (os, arch) = (variable("CARGO_CFG_TARGET_OS"), variable("CARGO_CFG_TARGET_ARCH"));
    let is_glibc = os == "linux" && variable("CARGO_CFG_TARGET_ENV") == "gnu";
    let can_clone = is_glibc && ["x86_64", "aarch64"].contains(&arch.as_str());
    // The handlers must outlive the engine's dlclose().
    let platform_words: &[&str] = match os.as_str() {
        "linux" if is_glibc => &["-shared", "-Wl,-z,nodelete,-z,now", "-pthread", "sanitizer.c", "-ldl"],
        "macos" if variable("HOST").contains("apple") => &["-dynamiclib"],
        _ => return std::fs::write(library, ""),
    };

    let compiler = cc::Build::new().opt_level(2).debug(false).pic(true).warnings(true).get_compiler();
    let mut command = compiler.to_command();
    command.current_dir(sources);
    command.args(["-std=gnu11", "-D_GNU_SOURCE", "-fvisibility=hidden", "-Wno-unused-parameter"]).args(CRASH_SOURCES);
    if can_clone {
        println!("cargo::rustc-cfg=can_clone");
        command.arg("-DCAN_CLONE").args(CLONE_SOURCES);
    }
    let output = command.args(platform_words).arg("-o").arg(library).output()?;
    let diagnostics = String::from_utf8_lossy(&output.stderr);
    diagnostics.lines().for_each(|line| println!("cargo::warning={line}"));
    match (output.status.success(), can_clone) {
        (true, _) => Ok(()),
        (false, true) => Err(Error::other("cannot compile src/snapshot")),
        // Only crash stacks are lost, which is no reason to have no tool.
        (false, false) => std::fs::write(library, ""),
    }
}

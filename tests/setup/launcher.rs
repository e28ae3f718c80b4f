//! The launcher, in a copy of the checkout. Its `cargo` hands over the binary under test, so nothing is compiled.

use super::write_script;
use crate::support::{Run, Sandbox, checkout};

const BINARY: &str = env!("CARGO_BIN_EXE_gdextest");
const SUBMODULE: &str = "extern/gdextest";

fn consumer() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("SConstruct", "").write(format!("{SUBMODULE}/xtask/.keep"), "");
    let copy = |entries: &[&str], to: &str| {
        let mut command = sandbox.program("cp");
        Run::of(command.arg("-R").args(entries.iter().map(|entry| checkout().join(entry))).arg(to)).exits(0);
    };
    copy(&["gdextest", "Cargo.lock", "SConscript", "include", "site_scons", "src", "templates"], SUBMODULE);
    copy(&["xtask/Cargo.toml", "xtask/build_script", "xtask/src"], &format!("{SUBMODULE}/xtask"));
    let install = format!(
        r#"echo >> builds; while [ "$1" != --root ]; do shift; done; mkdir -p "$2/bin"; ln -sf '{BINARY}' "$2/bin/gdextest""#
    );
    write_script(&sandbox, "bin/cargo", &install);
    sandbox.write("builds", "");
    sandbox
}

/// Returns how many builds there have been.
fn launch(sandbox: &Sandbox, launcher: &str) -> usize {
    let mut command = sandbox.program("sh");
    command.env("PATH", format!("{}/bin:/usr/bin:/bin", sandbox.root.display()));
    let run = Run::of(command.args([launcher, "doctor", "--godot", "no such 'engine'"]));
    run.exits(2).says(&format!("project root: {}\n", sandbox.root.display())).says("no such 'engine'");
    assert!(!run.stderr.contains("/./"), "{run}");
    sandbox.read("builds").lines().count()
}

#[test]
fn builds_once_and_again_after_any_change() {
    let sandbox = consumer();
    std::os::unix::fs::symlink("extern/gdextest/gdextest", sandbox.root.join("link")).unwrap();
    assert_eq!(launch(&sandbox, "./extern/gdextest/gdextest"), 1);
    sandbox.write("extern/gdextest/site_scons/__pycache__/a.pyc", "");
    assert_eq!(launch(&sandbox, "link"), 1);
    for (builds, file) in (2..).zip(["src/addon/gd_test.gd", "xtask/src/lib.rs", "Cargo.lock"]) {
        let path = format!("{SUBMODULE}/{file}");
        let original = sandbox.read(&path);
        sandbox.write(&path, format!("{original}\n"));
        assert_eq!(launch(&sandbox, "link"), builds, "{file}");
        sandbox.write(&path, original);
    }
}

#[test]
fn an_installed_tool_serves_only_if_it_is_the_same() {
    let sandbox = consumer();
    write_script(&sandbox, "bin/gdextest", &format!(r#"exec '{BINARY}' "$@""#));
    assert_eq!(launch(&sandbox, "extern/gdextest/gdextest"), 0);
    sandbox.write("extern/gdextest/include/gdextest/new.h", "");
    assert_eq!(launch(&sandbox, "extern/gdextest/gdextest"), 1);
}

#[test]
fn the_package_holds_every_embedded_file() {
    let names = |root: &str| {
        let mut find = Sandbox::new().program("find");
        find.current_dir(checkout().join(root)).args(["-L", "include", "src", "templates", "site_scons", "SConscript"]);
        let listing = Run::of(find.args(["-type", "f", "!", "-name", "Cargo.lock", "!", "-path", "*/target/*"])).stdout;
        listing.lines().map(|name| name.replace(".packaged", "")).collect::<std::collections::BTreeSet<_>>()
    };
    let missing = &names("") - &names("xtask/bundle");
    assert!(missing.is_empty(), "xtask/bundle needs links to {missing:?}");
}

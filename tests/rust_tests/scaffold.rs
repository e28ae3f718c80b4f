//! `scaffold` in a Cargo repository.

use super::{CargoSandbox, ENTRY, extension_manifest, gdextension};
use crate::support::checkout;

/// Applies the scaffold, and checks that the dry run before it and a second one change nothing.
fn scaffold(sandbox: &CargoSandbox) {
    let before = sandbox.files();
    sandbox.run(&["scaffold"]).says("gdextest_task");
    assert_eq!(sandbox.files(), before);
    sandbox.run(&["scaffold", "--apply"]).exits(0);
    let after = sandbox.files();
    sandbox.run(&["scaffold", "--apply"]).exits(0);
    assert_eq!(sandbox.files(), after);
}

#[test]
fn a_new_project_is_green_also_in_a_clone() {
    let sandbox = CargoSandbox::new();
    let manifest = format!("\u{feff}# Ours.\n{}", extension_manifest("fresh")).replace('\n', "\r\n");
    sandbox.write("rust/Cargo.toml", &manifest).write("rust/src/lib.rs", ENTRY);
    sandbox.write("rust/tool/Cargo.toml", "[package]\nname = \"tool\"\n").write("rust/tool/src/lib.rs", "");
    sandbox.lock("rust/Cargo.lock");
    sandbox.write("godot/project.godot", "config_version=5\n");
    sandbox.write("godot/fresh.gdextension", gdextension("../rust/target/debug/libfresh.so"));
    scaffold(&sandbox);
    let wired = sandbox.read("rust/Cargo.toml");
    assert!(wired.starts_with(&manifest) && !wired.replace("\r\n", "").contains('\n'), "{wired:?}");

    let clone = sandbox.root.join("elsewhere");
    std::fs::create_dir(&clone).unwrap();
    for folder in ["rust", "godot"] {
        std::fs::rename(sandbox.root.join(folder), clone.join(folder)).unwrap();
    }
    let run = sandbox.cargo("elsewhere/rust/src", &["xtask", "gdextest", "--reporter", "tap"]);
    run.exits(0).says("fresh::engine_tests.a_node_enters_the_tree");
    assert!(!run.stderr.contains("warning"), "{run}");
    sandbox.cargo("elsewhere/rust", &["xtask", "gdextest", "--filter", "nothing"]).exits(4);
    sandbox.cargo("elsewhere/rust/tool", &["metadata", "--no-deps", "--format-version", "1"]).exits(0);
}

#[cfg(unix)]
#[test]
fn a_submodule_and_an_existing_xtask_are_used() {
    let sandbox = CargoSandbox::new();
    sandbox.write("Cargo.toml", "[workspace]\nresolver = \"2\"\nmembers = [\"crates/*\"]\n");
    sandbox.lock("Cargo.lock");
    sandbox.write("crates/game/Cargo.toml", extension_manifest("game")).write("crates/game/src/lib.rs", ENTRY);
    sandbox.write("crates/chores/Cargo.toml", "[package]\nname = \"chores\"\nedition = \"2018\"\n");
    let main = "//! Chores.\nfn main() -> Result<(), String> {\n    println!(\"the old task\");\n    Ok(())\n}\n";
    sandbox.write("crates/chores/src/bin/chores.rs", main);
    let aliases = "[alias]\nb = \"build\" # short\nxtask = [\"run\", \"-q\", \"--package=chores\", \"--\"]\n";
    sandbox.write(".cargo/config.toml", aliases);
    sandbox.copy(&checkout().join("src/rust"), "extern/gdextest/src/rust");
    // The real launcher would compile the tool.
    sandbox.write("extern/gdextest/gdextest", "#!/bin/sh\necho through the launcher\nexec gdextest \"$@\"\n");
    let executable = std::os::unix::fs::PermissionsExt::from_mode(0o755);
    std::fs::set_permissions(sandbox.root.join("extern/gdextest/gdextest"), executable).unwrap();
    scaffold(&sandbox);

    assert_eq!(sandbox.read(".cargo/config.toml"), aliases);
    assert!(sandbox.read("crates/game/Cargo.toml").contains("\"../../extern/gdextest/src/rust\""));
    assert!(sandbox.read("Cargo.toml").contains("exclude = [\"extern/gdextest\"]"));
    assert!(!sandbox.exists("xtask") && !sandbox.exists("extern/gdextest-rust"));
    sandbox.cargo("", &["xtask", "sweep"]).exits(0).says("the old task");
    let run = sandbox.cargo("", &["xtask", "gdextest", "--reporter", "tap"]);
    run.exits(0).says("through the launcher").says("game::engine_tests.a_node_enters_the_tree");
}

#[test]
fn a_godot_from_git_is_shared_with_the_test_crate() {
    let sandbox = CargoSandbox::new();
    let source = "{ git = \"https://example.invalid/gdext\", branch = \"fix/a+b\" }";
    sandbox.write("Cargo.toml", extension_manifest("edge").replace("\"0.5\"", source)).write("src/lib.rs", ENTRY);
    sandbox.write(".cargo/config.toml", "[alias]\nb = \"build\"\n");
    scaffold(&sandbox);
    assert!(sandbox.read("Cargo.toml").contains(&format!("[patch.crates-io]\ngodot = {source}\n")));
    assert!(sandbox.read(".cargo/config.toml").starts_with("[alias]\nb = \"build\"\nxtask = "));
}

#[test]
fn a_run_before_the_scaffold_points_to_it_and_the_copied_crate_takes_one_line() {
    let sandbox = CargoSandbox::new();
    sandbox.write("Cargo.toml", extension_manifest("bare")).write("src/lib.rs", ENTRY);
    sandbox.run(&[]).exits(4).says("`gdextest scaffold --apply` adds");
    let run = sandbox.run(&["scaffold", "--apply"]);
    run.exits(0).says("files of the `gdextest` crate in extern/gdextest-rust");
    assert_eq!(run.stderr.matches("extern/gdextest-rust").count(), 1, "{run}");
}

#[test]
fn a_crate_without_godot_is_told_so() {
    let sandbox = CargoSandbox::new();
    sandbox.write("Cargo.toml", "[package]\nname = \"plain\"\n").write("src/lib.rs", "");
    sandbox.run(&["scaffold"]).says("no library here depends on `godot`");
}

#[test]
fn an_older_godot_gets_the_xtask_alone() {
    let sandbox = CargoSandbox::new();
    sandbox.write("Cargo.toml", extension_manifest("old").replace("\"0.5\"", "\"0.4\"")).write("src/lib.rs", ENTRY);
    sandbox.run(&["scaffold", "--apply"]).says("they need godot 0.5");
    assert!(!sandbox.read("Cargo.toml").contains("gdextest"));
    sandbox.cargo("", &["metadata", "--no-deps", "--format-version", "1"]).exits(0).says("\"name\":\"xtask\"");
}

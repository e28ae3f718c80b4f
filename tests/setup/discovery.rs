use super::{SUITE, project_with_suite};
use crate::support::{Run, Sandbox};

const CRATE: &str = "[package]\nname = 'my-ext'\n[dependencies]\ngodot = '0.5'\n";

fn manifest(target: &str) -> String {
    format!("[configuration]\nentry_symbol=\"x\"\n[libraries]\nlinux=\"res://{target}/debug/libmy_ext.so\"\n")
}

/// Checks what `doctor` finds when it is started in each of `starts`.
#[track_caller]
fn finds(sandbox: &Sandbox, starts: &[&str], root: &str, godot_dir: &str) {
    let path = |folder| sandbox.root.join(folder).components().collect::<std::path::PathBuf>();
    for start in starts {
        let run = Run::of(sandbox.command(&["doctor"]).current_dir(path(*start)));
        run.says(&format!("project root: {}\n", path(root).display()));
        run.says(&format!("Godot project: {}\n", path(godot_dir).display()));
    }
}

#[test]
fn a_native_build_is_the_root_and_dependencies_are_passed_over() {
    for (marker, text) in
        [("SConstruct", ""), (".gdextest.toml", ""), ("CMakeLists.txt", "add_subdirectory(godot-cpp)")]
    {
        let sandbox = Sandbox::new();
        sandbox.write(marker, text).write("src/a/b.txt", "").write("apps/demo/project.godot", "");
        sandbox.write("lib/bindings/SConstruct", "").write("lib/bindings/test/project.godot", "");
        sandbox.write("extern/x/project.godot", "").write("build/gdextest/project/project.godot", "");
        finds(&sandbox, &["", "src/a", "apps/demo"], "", "apps/demo");
    }
}

#[test]
fn a_crate_and_its_godot_project_share_a_root() {
    let usual = Sandbox::new();
    usual.write("rust/Cargo.toml", CRATE).write("godot/project.godot", "");
    finds(&usual, &["", "rust", "godot"], "", "godot");

    let workspace = Sandbox::new();
    workspace.write("Cargo.toml", "[workspace]\nmembers = ['crates/*']").write("crates/ext/Cargo.toml", CRATE);
    workspace.write("game/project.godot", "").write("game/x.gdextension", manifest("../target"));
    finds(&workspace, &["", "crates/ext", "game"], "", "game");

    let addon = Sandbox::godot_project();
    addon.write("addons/ext/Cargo.toml", CRATE);
    finds(&addon, &["", "addons/ext"], "", "");

    let neighbours = Sandbox::new();
    neighbours.write("ext/Cargo.toml", CRATE).write("game/project.godot", "");
    neighbours.write("game/x.gdextension", manifest("own/target"));
    finds(&neighbours, &["game"], "game", "game");
    neighbours.write("game/x.gdextension", manifest("../ext/target"));
    finds(&neighbours, &["game", "ext"], "", "game");
}

#[test]
fn the_search_ends_at_the_repository() {
    let sandbox = Sandbox::new();
    sandbox.write("SConstruct", "").write("game/.git/HEAD", "").write("game/project.godot", "").write("game/a/b", "");
    finds(&sandbox, &["game/a"], "game", "game");
}

#[test]
fn several_projects_with_suites_are_an_error_until_one_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("demo/project.godot", "").write("tests/game/project.godot", "");
    sandbox.run(&["doctor"]).exits(0).says("several Godot projects");
    sandbox.write("tests/game/test/a.gd", SUITE);
    finds(&sandbox, &[""], "", "tests/game");

    sandbox.write("demo/test/b.gd", SUITE);
    sandbox.run(&["test"]).exits(2).says("several Godot projects (demo, tests").says("--project-path");
    sandbox.run(&["list", "--project-path", "demo/test"]).exits(0).says("res://test/b.gd");
    sandbox.run(&["list", "--project-path", "tests"]).exits(2).says("no project.godot in or above");
    sandbox.run(&["list", "--project-root", "missing"]).exits(2).says("--project-root: cannot open missing");
    sandbox.write(".gdextest.toml", "[gdextest]\nproject_path = 'demo'");
    finds(&sandbox, &[""], "", "demo");
}

#[test]
fn a_framework_directory_must_be_a_checkout() {
    let sandbox = project_with_suite();
    sandbox.run(&["doctor", "--framework-dir", "test"]).exits(2).says("has no include/gdextest");
    let checkout = dunce::canonicalize(crate::support::checkout()).unwrap();
    let checkout = checkout.to_str().unwrap();
    sandbox.run(&["doctor", "--framework-dir", checkout]).exits(0).says(&format!("framework: {checkout}\n"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_read_only_checkout_runs_from_the_users_cache() {
    use std::os::unix::process::CommandExt;
    const CAP_DAC_OVERRIDE: libc::c_ulong = 1;

    let sandbox = project_with_suite();
    sandbox
        .write("tests/a.cpp", format!("{}GDEX_TEST(native, runs) {{ GDEX_EXPECT_EQ(1, 1); }}\n", super::CPP_HEADERS));
    let chmod = |mode| Run::of(sandbox.program("chmod").args(["-R", mode, "."])).code;
    assert_eq!(chmod("a-w"), 0);
    let run = sandbox.test_with(&[], |command| {
        // SAFETY: one system call. It makes root obey the permissions, and fails for users who do anyway.
        unsafe { command.pre_exec(|| Ok(_ = libc::prctl(libc::PR_CAPBSET_DROP, CAP_DAC_OVERRIDE))) };
    });
    assert_eq!(chmod("u+w"), 0);
    run.exits(0).passed("test_it").passed("native.runs");
    assert!(!sandbox.exists("build"));
    sandbox.run(&["clean"]).exits(0);
}

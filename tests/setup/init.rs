use sha2::{Digest, Sha256};

use super::project_with_suite;
use crate::support::{Run, Sandbox, godot};

const BASE_CLASS: &str = "addons/gdextest/gd_test.gd";
const RECORD: &str = "addons/gdextest/.installed.json";

#[test]
fn the_editor_knows_the_addon_even_where_gdtest_was() {
    let sandbox = project_with_suite();
    let old = "class_name GdTest\nextends RefCounted\n";
    sandbox.write("addons/gdtest/gdtest.gd", old);
    sandbox.write(
        "test/by_path.gd",
        "extends \"res://addons/gdtest/gdtest.gd\"\nfunc test_path():\n\tassert_true(true)\n",
    );
    sandbox.run(&["init"]).exits(0).says("gdextest: wrote .gdextest.toml");
    assert_eq!(sandbox.read("addons/gdtest/gdtest.gd.bak"), old);
    sandbox.test(&[]).exits(0).passed("test_it").passed("test_path");

    let home = tempfile::tempdir().unwrap();
    let mut editor = sandbox.program(godot());
    editor.envs(crate::support::private_home(home.path()));
    let import = Run::of(editor.args(["--headless", "--import", "--lsp-port", "0", "--dap-port", "0"]));
    assert!(!import.stderr.contains("SCRIPT ERROR"), "{import}");
    let classes = sandbox.read(".godot/global_script_class_cache.cfg");
    assert!(classes.contains(BASE_CLASS) && !classes.contains("addons/gdtest/"), "{classes}");

    let before = sandbox.files();
    sandbox.run(&["init"]).exits(0).says("keeping existing .gdextest.toml").says("keeping existing addons");
    assert_eq!(sandbox.files(), before);
}

#[test]
fn edited_files_stop_init_and_force_keeps_them() {
    let sandbox = Sandbox::godot_project();
    sandbox.run(&["init", "--no-editor"]).exits(0);
    assert!(!sandbox.exists("addons/gdextest/editor"));
    let original = sandbox.read(BASE_CLASS);
    sandbox.write(BASE_CLASS, original.replace('\n', "\r\n"));
    sandbox.run(&["init", "--no-editor"]).exits(0);

    sandbox.write(BASE_CLASS, "mine");
    let before = sandbox.files();
    sandbox.run(&["init", "--ci"]).exits(2).says(BASE_CLASS).says("--force");
    assert_eq!(sandbox.files(), before);

    sandbox.write(".gdextest.toml", "not toml").write(".gdextest.toml.bak", "older");
    sandbox.run(&["init", "--force"]).exits(0);
    let kept =
        [".gdextest.toml.bak", ".gdextest.toml.2.bak", &format!("{BASE_CLASS}.bak")].map(|path| sandbox.read(path));
    assert_eq!((kept, sandbox.read(BASE_CLASS)), (["older", "not toml", "mine"].map(String::from), original));
    sandbox.run(&["doctor"]).exits(0);
}

#[test]
fn with_ci_force_replaces_only_the_workflow() {
    const WORKFLOW: &str = ".github/workflows/gdextest.yml";
    let (sandbox, config) = (Sandbox::godot_project(), "[gdextest.test]\nretries = 2\n");
    sandbox.write(".gdextest.toml", config).write(WORKFLOW, "old").write(BASE_CLASS, "mine");
    let run = sandbox.run(&["init", "--ci", "--force", "--godot-versions", "4.5"]);
    run.exits(0).says(BASE_CLASS).says("godot_versions = [\"4.5\"]");
    let kept = [".gdextest.toml", BASE_CLASS, &format!("{WORKFLOW}.bak")].map(|path| sandbox.read(path));
    assert_eq!(kept, [config, "mine", "old"]);
    assert!(sandbox.read(WORKFLOW).starts_with("name: gdextest"));
}

#[test]
fn an_untouched_older_addon_is_updated_without_force() {
    let sandbox = Sandbox::godot_project();
    let (old, moved) = ("class_name GdTest\n", "addons/gdextest/moved.gd");
    let hash = hex::encode(&Sha256::digest(old)[..8]);
    sandbox.write(BASE_CLASS, old).write(moved, old).write("addons/gdextest/mine.gd", "");
    sandbox.write(RECORD, serde_json::json!({ BASE_CLASS: hash, moved: hash }).to_string());
    sandbox.run(&["init"]).exits(0);
    assert_ne!(sandbox.read(BASE_CLASS), old);
    assert!(!sandbox.exists(moved) && sandbox.exists("addons/gdextest/mine.gd"));
}

#[test]
fn a_class_of_the_users_with_our_name_stops_init() {
    let sandbox = Sandbox::godot_project();
    sandbox.write("mine.gd", "class_name Gdt\n");
    let before = sandbox.files();
    sandbox.run(&["init", "--force"]).exits(2).says("res://mine.gd declares the class Gdt");
    assert_eq!(sandbox.files(), before);
}

#[test]
fn workflows_go_to_the_top_of_the_repository() {
    let sandbox = Sandbox::new();
    sandbox.write(".git/HEAD", "").write("my: game/SConstruct", "").write(".gitlab-ci.yml", "mine");
    let init = |flag| sandbox.run(&["init", flag, "--project-root", "my: game"]);
    init("--ci").exits(0).says("GDEXTEST_GIT_URL");
    assert!(sandbox.read(".github/workflows/gdextest.yml").contains("PROJECT_ROOT: \"./my: game\"\n"));

    sandbox.write(".gitmodules", "[submodule \"x\"]\n\tpath = lib/x\n").write("lib/x/include/gdextest/assert.h", "");
    sandbox.write("my: game/.gdextest.toml", "[gdextest]\nci_provider = 'gitlab'");
    init("--ci").exits(0).says("add this to .gitlab-ci.yml");
    assert!(sandbox.read(".gitlab/gdextest.yml").contains("SOURCE: \"lib/x\"\n"));
    assert_eq!(sandbox.read(".gitlab-ci.yml"), "mine");
}

#[test]
#[ignore = "needs actionlint"]
fn the_github_workflow_passes_actionlint_with_and_without_a_submodule() {
    let matrix = ["--godot-versions", "4.5,4.6.3"];
    for (file, flags) in [("README.md", &matrix[..]), ("extern/gdextest/include/gdextest/assert.h", &[])] {
        let sandbox = Sandbox::new();
        sandbox.write(file, "").run(&[&["init", "--ci"], flags].concat()).exits(0);
        Run::of(sandbox.program("actionlint").arg(".github/workflows/gdextest.yml")).exits(0);
    }
}

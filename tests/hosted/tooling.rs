//! Shards, `--failed`, `--changed-only`, `--watch` and the editor panel, with each hosted framework.
#![cfg(target_os = "linux")]

use super::project_with_addon;
use crate::analyses::changed::commit;
use crate::gdscript_api::panel::{editor, install_driver, said};
use crate::support::{Run, Sandbox};
use crate::verdicts::watch::{Watching, assert_round};

#[test]
#[ignore = "needs GUT_ADDON and git"]
fn the_tooling_works_with_gut() {
    use_the_tooling(&project_with_addon("GUT_ADDON", "gut"), "GutTest", "assert_true(VALUE)");
}

#[test]
#[ignore = "needs GDUNIT4_ADDON and git"]
fn the_tooling_works_with_gd_unit() {
    let project = project_with_addon("GDUNIT4_ADDON", "gdUnit4");
    use_the_tooling(&project, "GdUnitTestSuite", "assert_bool(VALUE).is_true()");
}

fn use_the_tooling(project: &Sandbox, base: &str, check: &str) {
    let test = |name: &str, value: &str| format!("func test_{name}():\n\t{}\n", check.replace("VALUE", value));
    let door = [test("opens", "true"), test("shuts", "preload(\"res://door.gd\").SHUTS")].concat();
    project.write("test/test_door.gd", format!("extends {base}\n{door}")).write("door.gd", "const SHUTS = false\n");
    project.write("test/test_lamp.gd", format!("extends {base}\n{}", test("shines", "true")));

    let all = project.test(&[]).exits(1).outcomes();
    assert_eq!(project.test(&["--failed"]).has("test_shuts", "fail", "").results().len(), 1);
    let mut shards = ["--shard=0/2", "--shard=1/2"].map(|shard| project.test(&[shard]).outcomes()).concat();
    shards.sort();
    assert_eq!((shards.len(), shards), (3, all));

    commit(project);
    assert!(!project.run(&["list", "--changed-only"]).exits(0).stdout.contains("test_shuts"));
    project.write("door.gd", "const SHUTS = true\n");
    project.test(&["--changed-only"]).exits(0).passed("test_shuts").says("1 of 2 test files");
    let addon_script = if base == "GutTest" { "addons/gut/utils.gd" } else { "addons/gdUnit4/src/core/GdObjects.gd" };
    project.write(addon_script, project.read(addon_script) + "\n");
    project.run(&["list", "--changed-only"]).exits(0).says("2 of 2 test files");

    let mut watching = Watching::of(&mut project.command(&["--watch"]));
    assert_round(watching.round(), &["test_shines", "PASSED"], &[]);
    project.write("test/test_door.gd", project.read("test/test_door.gd") + "\n");
    assert_round(watching.round(), &["test_shuts", "PASSED"], &["test_shines"]);
    project.write("door.gd", "const SHUTS = false\n");
    assert_round(watching.round(), &["test_shuts", "FAILED"], &[]);
    drop(watching);

    install_driver(project, ".", "hosted.gd");
    let home = tempfile::tempdir().unwrap();
    let run = Run::of(editor(project, ".", home.path()).env("GDEXTEST_BIN", env!("CARGO_BIN_EXE_gdextest")));
    assert_eq!(said(&run), ["all | Failed: 1 failed, 2 passed", "row | Passed: 1 passed"], "{run}");
}

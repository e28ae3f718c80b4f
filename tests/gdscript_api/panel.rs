//! The editor panel, used in the real editor by the plugin in `testdata/gdscript_api/panel`.

use std::path::Path;
use std::process::Command;

use crate::support::{Run, Sandbox, checkout, godot};

#[test]
fn the_plugin_has_the_version_of_the_tool() {
    let plugin = std::fs::read_to_string(checkout().join("src/addon/editor/plugin.cfg")).unwrap();
    assert!(plugin.contains(&format!("version=\"{}\"", env!("CARGO_PKG_VERSION"))), "{plugin}");
}

/// Enables the panel in the Godot project in `dir`, and the plugin that takes the steps of `script`.
pub fn install_driver(project: &Sandbox, dir: &str, script: &str) {
    let original = checkout().join("testdata/gdscript_api/panel");
    project.copy(&checkout().join("src/addon"), &format!("{dir}/addons/gdextest"));
    project.copy(&original.join("addons"), &format!("{dir}/addons"));
    project.write(format!("{dir}/project.godot"), std::fs::read(original.join("project.godot")).unwrap());
    let plugin = format!("{dir}/addons/driver/plugin.cfg");
    project.write(&plugin, project.read(&plugin).replace("driver.gd", script));
}

/// With SCREENSHOTS set to a folder and a display at hand, the editor opens a window and saves pictures of it there.
pub fn editor(project: &Sandbox, dir: &str, home: &Path) -> Command {
    let mut editor = project.program(godot());
    editor.args(["--editor", "--path", dir, "--lsp-port", "0", "--dap-port", "0", "--quit-after", "40000"]);
    editor.args(std::env::var_os("SCREENSHOTS").is_none().then_some("--headless"));
    editor.envs(crate::support::private_home(home));
    editor
}

/// With its drive letter, which a path from a cross-build lacks and Godot needs.
fn tool() -> std::path::PathBuf {
    dunce::canonicalize(env!("CARGO_BIN_EXE_gdextest")).unwrap()
}

/// What the driver saw.
pub fn said(run: &Run) -> Vec<&str> {
    assert!(!run.stderr.contains("SCRIPT ERROR"), "{run}");
    run.stdout.lines().filter_map(|line| line.strip_prefix("driver: ")).collect()
}

#[test]
fn the_panel_lists_runs_opens_watches_and_kills() {
    let project = Sandbox::copy_of("testdata/gdscript_api/panel");
    install_driver(&project, ".", "driver.gd");
    let home = tempfile::tempdir().unwrap();
    let run = Run::of(editor(&project, ".", home.path()).env("GDEXTEST_BIN", tool()));
    let inventory = "res://test/inventory.gd failed, test_starts_empty passed, test_counts_items failed, \
                     test_weight[light] passed, test_weight[heavy] passed";
    let rows = format!("{inventory}, res://test/shop.gd pending, test_sells pending");
    let expected = [
        "listed |  | res://test/inventory.gd, test_starts_empty, test_counts_items, test_weight, \
         res://test/shop.gd, test_sells"
            .to_owned(),
        format!("all | Failed: 1 failed, 3 passed, 1 pending | {rows}"),
        format!("failed | Failed: 1 failed | {rows}"),
        "opened | func test_counts_items():".to_owned(),
        format!("file | Failed: 1 failed, 3 passed | {rows}"),
        format!("row | Passed: 2 passed | {rows}"),
        "output | true true".to_owned(),
        format!("watched | Failed: 1 passed | {rows}, res://test/added.gd passed, test_added passed"),
        "killed | Stopped | false".to_owned(),
        "missing program | Did not finish | false".to_owned(),
        "found | , /home/.cargo/bin, /on path, /extern/gdextest, /bin".to_owned(),
    ];
    assert_eq!(said(&run), expected, "{run}");
}

const LEVEL_SUITE: &str = "extends GdTest
func test_names():
	assert_eq(\"wall\\ndoor\\nroof\", \"wall\\ngate\\nroof\")
func test_looks():
	var image := Image.create(8, 8, false, Image.FORMAT_RGB8)
	await assert_screenshot(image, \"same\")
	image.fill(Color.RED)
	await assert_screenshot(image, \"same\")
class describe_hero:
	func test_heals():
		var hp := 41
		assert(hp == 41)
";

#[test]
fn the_panel_shows_details_filters_and_stops_at_a_breakpoint() {
    let project = Sandbox::copy_of("testdata/gdscript_api/panel");
    install_driver(project.write("test/level.gd", LEVEL_SUITE), ".", "debugging.gd");
    let home = tempfile::tempdir().unwrap();
    let run = Run::of(editor(&project, ".", home.path()).env("GDEXTEST_BIN", tool()));
    let expected = [
        "diff | true true",
        r#"pictures | ["Expected", "Actual", "Difference"]"#,
        r#"filtered | ["res://test/level.gd", "test_names", "test_looks"]"#,
        "shown | Failed: 2 failed",
        "updated | PNG",
        "cursor | Passed: 1 passed",
        "stopped | res://test/level.gd:2",
        "continued | Passed: 1 passed | false",
        r#"attached | ["res://test/level.gd:2"]"#,
        "rival called | false",
    ];
    assert_eq!(said(&run), expected, "{run}");
}

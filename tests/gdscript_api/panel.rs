//! The editor panel, used in the real editor by the plugin in `testdata/gdscript_api/panel`.

use crate::support::{Run, Sandbox, checkout, godot};

#[test]
fn the_plugin_has_the_version_of_the_tool() {
    let plugin = std::fs::read_to_string(checkout().join("src/addon/editor/plugin.cfg")).unwrap();
    assert!(plugin.contains(&format!("version=\"{}\"", env!("CARGO_PKG_VERSION"))), "{plugin}");
}

#[test]
fn the_panel_lists_runs_opens_watches_and_kills() {
    let project = Sandbox::copy_of("testdata/gdscript_api/panel");
    project.copy(&checkout().join("src/addon"), "addons/gdextest");
    let home = tempfile::tempdir().unwrap();
    let mut editor = project.program(godot());
    editor.args(["--editor", "--headless", "--lsp-port", "0", "--dap-port", "0", "--quit-after", "40000"]);
    for variable in ["HOME", "APPDATA", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"] {
        editor.env(variable, home.path());
    }
    let run = Run::of(editor.env("GDEXTEST_BIN", env!("CARGO_BIN_EXE_gdextest")));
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
        format!(
            "watched | Failed: 1 failed, 4 passed, 1 pending | {rows}, res://test/added.gd passed, test_added passed"
        ),
        "killed | Stopped | false".to_owned(),
        "missing program | Did not finish | false".to_owned(),
    ];
    let said: Vec<_> = run.stdout.lines().filter_map(|line| line.strip_prefix("driver: ")).collect();
    assert_eq!(said, expected, "{run}");
    assert!(!run.stderr.contains("SCRIPT ERROR"), "{run}");
}

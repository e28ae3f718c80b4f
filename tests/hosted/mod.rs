//! Suites that run, unedited, under the project's own GUT or gdUnit4.

mod gd_unit;
mod gut;
mod tooling;

use crate::support::Sandbox;

/// An empty Godot project with the addon that the environment variable `variable` points at, as `addons/<folder>`.
pub fn project_with_addon(variable: &str, folder: &str) -> Sandbox {
    let addon = std::env::var_os(variable).unwrap_or_else(|| panic!("{variable} is not set"));
    let project = Sandbox::godot_project();
    project.copy(addon.as_ref(), &format!("addons/{folder}"));
    project
}

/// `check` is a statement that passes in a suite that extends `base`.
fn muting_hides_only_what_was_meant(project: &Sandbox, base: &str, check: &str) {
    let muted = |name: &str, lines: &str| {
        let switch = "Engine.print_error_messages";
        format!("func test_{name}():\n\t{switch} = false\n\t{lines}\n\t{switch} = true\n\t{check}\n")
    };
    let suite = [
        format!("extends {base}\nfunc check_more():\n\tvar nothing = null\n\tnothing.go()\n"),
        muted("meant", "push_error('meant')\n\tload('res://broken.gd')"),
        muted("cut_short", "check_more()"),
        format!("func test_heard_again():\n\tpush_error('heard')\n\t{check}\n"),
    ];
    let run = project.write("test/test_a.gd", suite.concat()).write("broken.gd", "func (").test(&[]);
    run.passed("test_meant").has("test_cut_short", "fail", "'go'").has("test_heard_again", "fail", "heard");
}

#[test]
#[ignore = "needs GUT_ADDON"]
fn a_gut_test_that_mutes_errors_still_fails_on_a_script_error() {
    muting_hides_only_what_was_meant(&project_with_addon("GUT_ADDON", "gut"), "GutTest", "assert_true(true)");
}

#[test]
#[ignore = "needs GDUNIT4_ADDON"]
fn a_gd_unit_test_that_mutes_errors_still_fails_on_a_script_error() {
    let project = project_with_addon("GDUNIT4_ADDON", "gdUnit4");
    project.write("project.godot", "config_version=5\n[gdunit4]\nreport/godot/push_error=true\n");
    muting_hides_only_what_was_meant(&project, "GdUnitTestSuite", "assert_bool(true).is_true()");
}

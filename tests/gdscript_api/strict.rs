//! The addon in a project that treats every GDScript warning as an error.

use crate::support::{Run, Sandbox, checkout, godot, private_home};

#[test]
fn every_script_loads_and_every_kind_of_double_compiles() {
    let project = Sandbox::copy_of("testdata/gdscript_api/strict");
    project.write("project.godot", "config_version=5\n");
    let mut engine = project.program(godot());
    engine.args(["--headless", "--no-header", "--quit-after", "2", "--script", "list_warnings.gd"]);
    let settings = Run::of(engine.envs(private_home(&project.root.join("build")))).stdout;
    assert!(settings.contains("unsafe_cast=2"), "{settings}");
    project.write("project.godot", format!("config_version=5\n{settings}"));
    // A run brings its own copy of the addon, without the panel.
    project.copy(&checkout().join("src/addon/editor"), "addons/panel");
    project.write("addons/sloppy/sloppy.gd", "var untyped = 1\n");
    assert_eq!(project.test(&[]).exits(0).results().len(), 3);
}

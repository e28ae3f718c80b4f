//! The addon in a project that treats every GDScript warning as an error.

use crate::support::{Run, Sandbox, checkout, godot};

fn engine(project: &Sandbox, script: &str) -> Run {
    let mut command = project.program(godot());
    command.args(["--headless", "--no-header", "--quit-after", "2", "--script", script]);
    Run::of(command.env("XDG_DATA_HOME", project.root.join("build")))
}

#[test]
fn every_script_loads_and_every_kind_of_double_compiles() {
    let project = Sandbox::copy_of("testdata/gdscript_api/strict");
    project.write("project.godot", "config_version=5\n");
    let settings = engine(&project, "list_warnings.gd").stdout;
    assert!(settings.contains("unsafe_cast=2"), "{settings}");
    project.write("project.godot", format!("config_version=5\n{settings}"));
    project.copy(&checkout().join("src/addon"), "addons/gdextest");
    let scripts = project.files().into_keys().filter(|path| path.starts_with("addons"));
    let scripts = scripts.filter(|path| path.extension().is_some_and(|extension| extension == "gd")).count();

    let run = project.test(&[]);
    run.exits(0).passed("test_doubles_compile").passed("test_warnings_are_errors");
    project.write(".godot/global_script_class_cache.cfg", project.read("class_cache.cfg"));
    let loading = engine(&project, "load_addon.gd");
    assert_eq!((loading.stderr.as_str(), loading.stdout.lines().count()), ("", scripts), "{loading}");
}

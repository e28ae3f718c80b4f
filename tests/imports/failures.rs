use super::{expect, image, imports};
use crate::support::Sandbox;

#[test]
fn a_failed_import_is_tried_again_and_a_blend_file_holds_up_no_other() {
    let project = Sandbox::copy_of("testdata/imports");
    for folder in ["models", "test"] {
        std::fs::remove_dir_all(project.root.join(folder)).unwrap();
    }
    project.write("ship.blend", "BLENDER-v402").write("hero.svg", image(8));
    // The editor never tries again after a failure that it has noted.
    project.write("hero.svg.import", "[remap]\nimporter=\"texture\"\nuid=\"uid://bhero\"\nvalid=false\n");
    expect(&project, "assert_eq(load('res://hero.svg').get_width(), 8)");
    project.write("test/b.gd", "extends GdTest\nfunc test_level(): assert_not_null(load('res://text/first.level'))\n");

    let run = project.test_with(&[], |command| _ = command.env("LEVELS_ARE_OUT_OF_ORDER", "1"));
    run.exits(1).passed("test_it").says("could not import res://text/first.level").says("res://ship.blend");
    project.test(&[]).exits(0).says("importing res://text/first.level");
    assert!(!imports(project.test(&[]).exits(0)));
}

#[test]
fn a_class_that_only_the_editor_can_read_is_known() {
    let project = Sandbox::godot_project();
    let entry = |name: &str, file: &str| {
        format!(
            "{{\"base\": &\"Node\", \"class\": &\"{name}\", \"icon\": \"\", \"is_abstract\": false, \"is_tool\": false, \
             \"language\": &\"Other\", \"path\": \"res://{file}\"}}"
        )
    };
    let entries = [entry("Foreign", "foreign.tres"), entry("Deleted", "deleted.lua"), entry("Renamed", "test/a.gd")];
    project.write(".godot/global_script_class_cache.cfg", format!("list=Array[Dictionary]([{}])", entries.join(", ")));
    project.write(
        "foreign.tres",
        "[gd_resource type=\"GDScript\" format=3]\n[resource]\nscript/source = \"extends Node\"",
    );
    let names = "ProjectSettings.get_global_class_list().map(func(entry): return entry.class)";
    expect(
        &project,
        &format!("assert_not_null(Foreign); assert_false({names}.has(&'Deleted') or {names}.has(&'Renamed'))"),
    );
    project.test(&[]).exits(0).passed("test_it");
}

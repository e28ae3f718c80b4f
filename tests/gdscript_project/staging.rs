use super::suite;
use crate::support::Sandbox;

#[test]
fn a_fresh_checkout_runs_without_the_editor_and_stays_untouched() {
    let project = Sandbox::new();
    let scene = "[gd_scene format=3 uid=\"uid://c2scene\"]\n\
        [ext_resource type=\"Script\" uid=\"uid://bhero7\" path=\"res://where/it/was.gd\" id=\"1\"]\n\
        [node name=\"Hero\" type=\"Node2D\"]\nscript = ExtResource(\"1\")\n";
    let settings =
        "config_version=5\n[application]\nconfig/icon=\"res://icon.svg\"\n[autoload]\nFirst=\"*uid://c2scene\"\n";
    project
        .write("shared.txt", "beside the project")
        .write("demo/project.godot", settings)
        .write("demo/icon.svg", "<svg/>")
        .write("demo/.godot/global_script_class_cache.cfg", "stale, and an open editor's")
        .write("demo/actor.gd", "extends Node2D\n")
        .write("demo/hero.gd", "class_name Hero extends \"actor.gd\"\n")
        .write("demo/hero.gd.uid", "uid://bhero7\n")
        .write("demo/hero.tscn", scene)
        .write("demo/ignored/.gdignore", "")
        .write("demo/ignored/copy.gd", "class_name Hero\n")
        .write(
            "demo/test/a.gd",
            suite(&[
                "assert_true(autoref(load(\"uid://c2scene\").instantiate()) is Hero)",
                "assert_true(First.get_script() == Hero)",
                "var entry = ProjectSettings.get_global_class_list().filter(func(c): return c.class == &\"Hero\")",
                "assert_eq(entry.map(func(c): return c.base), [&\"Node2D\"])",
                "assert_eq(FileAccess.get_file_as_string(\"res://../shared.txt\"), \"beside the project\")",
            ]),
        );
    let before = project.files();
    let run = project.test_both_ways(&[]);
    run.exits(0).passed("test_it");
    assert!(!run.stderr.contains("importing"), "{run}");
    assert_eq!(project.files(), before);
}

#[test]
fn a_new_moved_or_removed_class_name_counts_at_once() {
    let project = Sandbox::godot_project();
    project.write("test/a.gd", suite(&["assert_eq(Sword.DAMAGE, 3)"]));
    project.test(&[]).exits(1).says("Sword");
    project.write("sword.gd", "class_name Sword\nconst DAMAGE = 3\n");
    project.test(&[]).exits(0);
    project.write("items/blade.gd", project.read("sword.gd"));
    std::fs::remove_file(project.root.join("sword.gd")).unwrap();
    project.test(&[]).exits(0);
    project.write("items/blade.gd", "const DAMAGE = 3\n");
    project.test(&[]).exits(1).says("Sword");
}

#[test]
fn the_uids_of_binary_resources_resolve() {
    let project = Sandbox::godot_project();
    let save = |name: &str, flags: &str, uid: &str| {
        format!(
            "ResourceSaver.save(Curve.new(), \"res://data/{name}.res\", {flags}); \
             assert_eq(ResourceSaver.set_uid(\"res://data/{name}.res\", ResourceUID.text_to_id(\"{uid}\")), OK)"
        )
    };
    let saves = [save("plain", "0", "uid://plain1"), save("packed", "ResourceSaver.FLAG_COMPRESS", "uid://packed2")];
    project.write(".gdextest.toml", "[gdextest.test]\nwritable = ['data']\n");
    project.write("data/.keep", "").write("test/a.gd", suite(&[&saves[0], &saves[1]]));
    project.test(&[]).exits(0);
    project.write(
        "test/a.gd",
        suite(&["assert_is(load(\"uid://plain1\"), Curve)", "assert_is(load(\"uid://packed2\"), Curve)"]),
    );
    project.test(&[]).exits(0);
}

#[test]
fn installed_addons_never_clash_with_the_embedded_one() {
    let project = Sandbox::godot_project();
    project
        .write("addons/gdextest/gd_test.gd", "class_name GdTest\nthis is no script\n")
        .write("addons/gdtest/base.gd", "class_name GdTest\n")
        .write("test/a.gd", suite(&["assert_true(true)"]))
        .write("test/b.gd", suite(&["assert_true(true)"]).replace("GdTest", "\"res://addons/gdtest/base.gd\""));
    assert_eq!(project.test(&[]).exits(0).results().len(), 2);

    project.write("game/runner.gd", "class_name Gdt\n");
    project.test(&[]).exits(2).says("res://game/runner.gd declares the class Gdt");
    project.write("addons/gdextest/plugin.cfg", "[plugin]\nversion=\"99.0.0\"\n");
    project.test(&[]).exits(2).says("99.0.0").says("gdextest init");
}

#[cfg(unix)]
#[test]
fn a_linked_addon_and_a_visible_data_folder_work() {
    let project = Sandbox::new();
    project
        .write("project/project.godot", "[application]\nconfig/use_hidden_project_data_directory=false\n")
        .write("library/tool.gd", "class_name LinkedTool\n")
        .write("project/addons/.keep", "")
        .write("project/test/a.gd", suite(&["assert_not_null(LinkedTool.new())"]));
    std::os::unix::fs::symlink("../../library", project.root.join("project/addons/library")).unwrap();
    std::os::unix::fs::symlink("..", project.root.join("project/addons/loop")).unwrap();
    project.test(&[]).exits(0).passed("test_it");
}

#[test]
fn an_autoload_that_does_not_load_is_red() {
    let project = Sandbox::godot_project();
    project
        .write("project.godot", "config_version=5\n[autoload]\nBroken=\"*res://broken.gd\"\n")
        .write("broken.gd", "extends Node\nfunc oops(:\n")
        .write("test/a.gd", suite(&["assert_true(true)"]));
    project.test_both_ways(&[]).exits(1).says("res://broken.gd").passed("test_it");
}

#[test]
fn a_manifest_without_a_library_is_explained() {
    let project = Sandbox::godot_project();
    let head = "[configuration]\nentry_symbol=\"init\"\ncompatibility_minimum=4.2\n[libraries]\n";
    project.write("test/a.gd", suite(&["assert_true(true)"]));
    project.write("bin/x.gdextension", format!("{head}debug=\"missing.so\"\n"));
    project.test(&[]).exits(2).says("missing.so, which does not exist");
    project.write("bin/x.gdextension", format!("{head}web.release=\"x.wasm\"\n"));
    project.test(&[]).exits(0).says("x.gdextension names no library");
    project.write("bin/x.gdextension", head.replace("[libraries]", "# mine\n[libraries]") + "debug=\"x.so\"\n");
    project.test(&[]).exits(2).says("only `;` starts a comment");
}

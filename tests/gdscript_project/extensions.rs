use crate::support::{Run, Sandbox};

const NATIVE: &str = "testdata/gdscript_project/native";

#[test]
fn suites_see_the_fresh_build_in_one_run_with_the_native_tests() {
    let project = Sandbox::copy_of(NATIVE);
    project.write("project/addons/packaged/native.gdextension", project.read("project/bin/native.gdextension"));
    let before = project.files();
    project.test_both_ways(&[]).exits(0).passed("test_sees_the_class").passed("answer.is_positive");
    assert_eq!(project.files(), before);

    project.write("src/answer.h", "#define ANSWER 43\n");
    project.test(&["project/test"]).exits(1).has("test_sees_the_class", "fail", "43");
}

#[cfg(unix)]
#[test]
fn a_new_prebuilt_extension_loads_from_wherever_its_manifest_points() {
    let (sources, project) = (Sandbox::copy_of(NATIVE), Sandbox::new());
    project.write("game/project.godot", "config_version=5\n").write("out/.keep", "");
    project.write("game/test/native.gd", sources.read("project/test/native.gd"));
    let in_game = |command: &mut std::process::Command| _ = command.current_dir(project.root.join("game"));
    project.test_with(&[], in_game).exits(1).says("Native");

    let library = project.root.join("out/libnative.so");
    Run::of(sources.program("cc").args(["-shared", "-fPIC", "src/extension.c", "-o"]).arg(library)).exits(0);
    let manifest = sources.read("project/bin/native.gdextension");
    let saved_on_windows = format!("\u{feff}{}", manifest.replace("res://../", "../../").replace('\n', "\r\n"));
    for text in [manifest, saved_on_windows] {
        project.write("game/bin/native.gdextension", text);
        project.test_with(&[], in_game).exits(0).passed("test_sees_the_class");
    }
}

// The manifests name a `.so`.
#![cfg(target_os = "linux")]

use super::{check, check_with, edit};
use crate::support::{Sandbox, checkout};

const MANIFEST: &str = "project/bin/native.gdextension";
const SNAPSHOT: &str = "__snapshots__/api.json";

/// An extension in plain C, whose build copies it into the Godot project.
fn plain_extension() -> Sandbox {
    let project = Sandbox::copy_of("testdata/gdscript_project/native");
    let build = "Default(Install('project/bin', SharedLibrary('out/libnative.so', ['src/extension.c'])))\n";
    project.write("SConstruct", build).write("tests/answer.cpp", "#error a check builds no test\n");
    edit(&project, MANIFEST, "res://../out/", "");
    project
}

#[test]
fn each_fault_of_a_manifest_is_a_failed_item_and_the_rest_is_still_checked() {
    let project = plain_extension();
    check(&project, &[]).exits(0).passed("manifest");
    let sound = project.read(MANIFEST);
    let more = "[icons]\nNative = \"gone.svg\"\n[dependencies]\ndebug = {\"../Project.godot\": \"\"}\n[libraries]";
    for (old, new, causes) in [
        (
            "libnative",
            "libnatvie",
            &["names project/bin/libnatvie.so, but the build makes project/bin/libnative.so"][..],
        ),
        ("libnative", "../lib/libnative", &["native.gdextension:8 `debug` names project/lib/libnative.so"]),
        ("debug =", "web =", &["names nothing for this machine"]),
        ("native_init", "native_start", &["does not export `native_start`; its entry is `native_init`"]),
        ("\"4.5\"", "\"4.99\"", &["`compatibility_minimum` is 4.99"]),
        ("[libraries]", more, &["the icon of Native, gone.svg, does not exist", "it is project/project.godot"]),
    ] {
        project.write(MANIFEST, sound.replace(old, new));
        let run = check(&project, &[]);
        causes.iter().for_each(|cause| _ = run.has("manifest", "fail", cause));
        assert_eq!(run.exits(1).passed("api").json["totals"]["fail"], 1, "{run}");
    }
    project.write(MANIFEST, "[configuration]\nentry_symbol = \"torn");
    check(&project, &[]).exits(1).has("manifest", "fail", "cannot parse");
}

#[test]
fn a_test_run_and_the_doctor_warn_of_a_library_that_no_build_makes() {
    let project = plain_extension();
    std::fs::remove_dir_all(project.root.join("tests")).unwrap();
    let run = project.test(&[]);
    assert!(!run.exits(0).stderr.contains("warning"), "{run}");
    edit(&project, MANIFEST, "libnative", "libnatvie");
    let mistake = "`debug` names project/bin/libnatvie.so, but the build makes project/bin/libnative.so";
    project.test(&[]).exits(0).says("warning: project/bin/native.gdextension").says(mistake);
    project.run(&["doctor"]).exits(0).says(mistake);
}

#[test]
fn the_api_follows_the_rules_of_snapshots_and_the_reference_has_to_agree() {
    let project = plain_extension();
    let in_ci = check_with(&project, &[], |command| _ = command.env("CI", "true"));
    in_ci.exits(1).has("api", "fail", "CI creates none");
    assert!(!project.exists(SNAPSHOT));
    check(&project, &["extension::api"]).exits(0).says("created the snapshot");

    let page = |class: &str, members: &str| format!("<class name=\"{class}\" inherits=\"Object\">\n{members}</class>");
    let constants = "<constants><constant name=\"ANSWER\" value=\"42\"/></constants>";
    project.write("doc_classes/Native.xml", format!("\u{feff}{}", page("Native", constants)));
    project.write(SNAPSHOT, project.read(SNAPSHOT).replace('\n', "\r\n"));
    check(&project, &[]).exits(0).passed("Native::docs");

    let stored = project.read(SNAPSHOT);
    edit(&project, "src/answer.h", "42", "43");
    edit(&project, "doc_classes/Native.xml", "</class>", "<methods><method name=\"gone\"/></methods></class>");
    project.write("doc_classes/Old.xml", page("Old", "")).write("doc_classes/Torn.xml", page("Torn", "<a>"));
    check(&project, &[])
        .exits(1)
        .has("api", "fail", "breaking:   the constant Native.ANSWER = 42 is now ANSWER = 43")
        .has("Native::docs", "fail", "Native.xml:2 the constant `ANSWER` differs from its binding, ANSWER = 43")
        .has("Native::docs", "fail", "the method `gone` is documented, but not bound")
        .has("Old::docs", "fail", "no extension of the project registers")
        .has("Torn::docs", "fail", "Torn.xml:2 it is not valid XML");
    assert_eq!(project.read(SNAPSHOT), stored);
    check(&project, &["extension::api", "--update-snapshots"]).exits(0).says("updated the snapshot");
    check(&project, &["extension::api"]).exits(0);
}

#[test]
#[ignore = "needs GODOT_CPP"]
fn each_class_is_made_written_to_and_freed_in_an_engine_of_its_own() {
    let project = Sandbox::copy_of("examples/cpp");
    project
        .write("src/register_types.cpp", std::fs::read(checkout().join("testdata/check/faulty/classes.cpp")).unwrap());
    std::fs::remove_file(project.root.join(SNAPSHOT)).unwrap();
    edit(&project, "project/bin/countdown.gdextension", "\"4.5\"", "\"4.3\"");
    let method = "<method name=\"set_speed\"><return type=\"void\"/><param name=\"speed\" type=\"float\"/>\
                  <param name=\"smoothly\" type=\"bool\" default=\"false\"/></method>";
    let page = |class: &str, method: &str| {
        format!("<class name=\"{class}\" inherits=\"Node\"><methods>{method}</methods></class>")
    };
    project.write("doc_classes/Sound.xml", page("Sound", method));
    project.write("doc_classes/Complains.xml", page("Complains", &method.replace("false", "true")));
    let run = check(&project, &[]);
    run.exits(1)
        .has("manifest", "fail", "is 4.3, but the library is built for the API of Godot 4.5")
        .has("Crashes::instance", "crashed", "")
        .has("Complains::instance", "fail", "The speed must be positive")
        .has("LeaksNode::instance", "fail", "leaks 1 object")
        .has("LeaksMemory::instance", "fail", " bytes")
        .has("Complains::docs", "fail", "set_speed(speed: float, smoothly: bool = false)")
        .says("when `speed` was read and written back")
        .says("not documented: speed");
    assert_eq!((&run.json["totals"]["fail"], &run.json["totals"]["pass"]), (&6.into(), &6.into()), "{run}");
}

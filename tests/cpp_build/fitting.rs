//! A build fits the engine that will run it, and changes no more than it must.

use std::env::consts::DLL_SUFFIX;

use super::{answer_project, answer_source, answers, steps, suite};
use crate::support::{Sandbox, godot_cpp};

/// As far as reading a build goes, this is a godot-cpp that has the API of several releases and defaults to none.
const BINDINGS: &str = r#"
from SCons.Errors import UserError
env = Environment(godot_cpp_gen_dir=Dir(".").abspath, generate_template_get_node=True, arch="x86_64")
env["precision"] = ARGUMENTS.get("precision", "single")
env["suffix"] = ".linux." + ARGUMENTS.get("target", "template_debug")
version = ARGUMENTS.get("api_version", DEFAULT)
if version is None:
    raise UserError("'api_version' must be provided")
env["BUILDERS"]["GodotCPPBindings"] = Builder(action="false")
api = "gdextension/extension_api-%s.json" % version.replace(".", "-")
env.GodotCPPBindings("gen/all.h", [api, "gdextension/gdextension_interface.h", "binding_generator.py"])
Return("env")
"#;

fn project_with_bindings(default_version: &str, minor_versions: impl IntoIterator<Item = u32>) -> Sandbox {
    let project = answer_project();
    project
        .write("src/answer.c", answer_source("42"))
        .write("godot-cpp/SConstruct", BINDINGS.replace("DEFAULT", default_version));
    project.write("godot-cpp/binding_generator.py", "").write("godot-cpp/build_profile.py", "");
    for minor in minor_versions {
        let header = format!(r#"{{"header": {{"version_major": 4, "version_minor": {minor}, "version_patch": 0}}}}"#);
        project.write(format!("godot-cpp/gdextension/extension_api-4-{minor}.json"), header);
    }
    let script = "env = SConscript('godot-cpp/SConstruct')\nenv.SharedLibrary('bin/libanswer' + env['suffix'] + env['SHLIBSUFFIX'], 'src/answer.c')\n";
    project.write("SConstruct", script);
    project
}

#[test]
fn the_api_version_is_chosen_to_fit_the_engine() {
    let project = project_with_bindings("'4.99'", [4, 5, 99]);
    project.run(&["doctor"]).exits(0).says("building with api_version=4.5").says("[ok] godot-cpp: godot-cpp (4.5)");
    project_with_bindings("None", 5..30).run(&["doctor"]).exits(0).says("the build names no API version");
    project_with_bindings("'4.5'", 5..30).run(&["doctor"]).exits(0).says("[ok] godot-cpp: godot-cpp (4.5)");
}

#[test]
fn bindings_that_the_engine_would_refuse_stop_doctor_and_the_run_before_compiling() {
    let refused = |project: &Sandbox, message: &str| {
        project.run(&["doctor"]).exits(2).says(message);
        assert!(!project.test(&[]).exits(2).says(message).stderr.contains("compiling"));
    };
    refused(&project_with_bindings("'4.99'", [99]), "would be built for Godot 4.99");
    let project = project_with_bindings("'4.5'", (5..30).chain([99]));
    refused(project.write(".gdextest.toml", "[gdextest.build]\nargs = ['api_version=4.99']\n"), "use api_version=4.");
    refused(project.write(".gdextest.toml", "[gdextest.build]\nargs = ['precision=double']\n"), "single precision");
    std::fs::remove_file(project.root.join("godot-cpp/build_profile.py")).unwrap();
    refused(&project, "is too old");
}

#[test]
fn only_the_extensions_own_manifest_asks_for_the_editor_target() {
    let project = project_with_bindings("'4.5'", [5]);
    let manifest =
        |library: &str| format!("[configuration]\nentry_symbol = \"init\"\n[libraries]\ndebug = \"{library}\"\n");
    let asks = || project.run(&["doctor"]).exits(0).stderr.contains("building with target=editor");
    project.write("deploy/other.gdextension", manifest(&format!("libother.linux.editor{DLL_SUFFIX}")));
    assert!(!asks());
    project.write("deploy/answer.gdextension", manifest(&format!("libanswer.linux.editor{DLL_SUFFIX}")));
    assert!(asks());
    project.write(".gdextest.toml", "[gdextest.build]\nargs = ['target=template_debug']\n");
    assert!(!asks());
}

#[test]
#[ignore = "needs GODOT_CPP"]
fn editor_code_is_built_for_the_editor_and_headers_get_no_new_warnings() {
    let project = Sandbox::copy_of("examples/cpp");
    let header =
        "inline void ignore(int unused) {}\nenum A { a };\nenum B { b };\ninline int mixed() { return a | b; }\n";
    project.write("src/lax.h", header).write(".gdextest.toml", "[gdextest.host]\nmode = 'editor'\n");
    let prelude = "#include \"lax.h\"\n#ifndef TOOLS_ENABLED\n#error no editor build\n#endif";
    let run = project.write("tests/tools.cpp", suite("tools", prelude, "GDEX_EXPECT_EQ(0, mixed());")).test(&[]);
    assert!(!run.exits(0).passed("tools.works").stderr.contains("warning"), "{run}");
    project.run(&["doctor"]).exits(0).says(&format!("[ok] godot-cpp: {}", godot_cpp().display()));
}

#[test]
fn a_define_or_a_directory_recompiles_only_the_files_that_meet_it() {
    let project = answer_project();
    let source =
        "#define GLUE(a, b) a##b\n#if GLUE(FEATURE_, EXTRA)\n#define VALUE 7\n#else\n#define VALUE 42\n#endif\n";
    project.write("src/answer.c", format!("{source}{}", answer_source("VALUE"))).write("mocks/mock.h", "");
    answers(&project, 42);
    project.write("tests/mocked.cpp", suite("mocked", "#include <mock.h>", "GDEX_EXPECT_EQ(FOR_TESTS, 1);"));
    let config = |defines: &str| format!("[gdextest.build]\ninclude_dirs = ['mocks']\ndefines = [{defines}]\n");
    let run = answers(project.write(".gdextest.toml", config("'FOR_TESTS=1'")), 42);
    assert!(steps(&run).iter().all(|step| !step.contains("answer.c")), "{run}");
    answers(project.write(".gdextest.toml", config("'FOR_TESTS=1', 'FEATURE_EXTRA=1'")), 7);
    project.write(".gdextest.toml", config("'FOR_TESTS=2'")).test(&[]).has("mocked.works", "fail", "FOR_TESTS");
}

#[test]
fn a_module_of_the_engine_keeps_its_own_tests_and_its_layout() {
    let project = Sandbox::new();
    project.write("SCsub", "").write("config.py", "").write("bag/size.h", "constexpr int kSize = 3;\n");
    let of_module = "#include \"tests/test_macros.h\"\nTEST_CASE(\"[Modules] Bag\") {}\n";
    project.write("tests/test_bag.h", of_module).write("tests/test_box.cpp", of_module);
    project.write("tests/bag.cpp", suite("bag", "#include \"bag/size.h\"", "GDEX_EXPECT_EQ(3, kSize);"));
    project.test(&[]).exits(0).passed("bag.works").says("engine that is compiled with this module");
    std::fs::remove_file(project.root.join("SCsub")).unwrap();
    std::fs::remove_file(project.root.join("tests/test_box.cpp")).unwrap();
    project.test(&[]).exits(1).has("left_out", "fail", "tests/test_bag.h");
}

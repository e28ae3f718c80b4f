use std::path::Path;

use super::{builds_nothing, scons, steps, suite};
use crate::support::{Run, Sandbox, godot_cpp};

const ASYNC_TEST: &str = "countdown.signals_when_it_reaches_zero";

/// The example with a godot-cpp of its own.
fn vendoring_example(dir: &str) -> Sandbox {
    let project = Sandbox::copy_of("examples/cpp");
    for (path, contents) in Sandbox::new().copy(&godot_cpp(), "").files() {
        let is_product = ["gen", "bin", "test", ".git"].iter().any(|dir| path.starts_with(dir));
        if !is_product && path.extension().is_none_or(|extension| extension != "o") {
            project.write(Path::new(dir).join(path), contents);
        }
    }
    let script =
        project.read("SConstruct").replace("os.environ.get(\"GODOT_CPP\", \"godot-cpp\")", &format!("{dir:?}"));
    project.write("SConstruct", script);
    project
}

#[test]
#[ignore = "needs GODOT_CPP"]
fn the_example_passes_in_both_host_modes_and_a_second_checkout_shares_the_bindings() {
    let project = Sandbox::copy_of("examples/cpp");
    let before = project.files();
    project.test_both_ways(&[]).exits(0).passed("countdown.is_registered").passed(ASYNC_TEST);
    assert_eq!(project.files(), before);
    builds_nothing(&project);
    project.write(".gdextest.toml", "[gdextest.host]\nmode = 'editor'\n");
    project.test(&[]).exits(0).passed(ASYNC_TEST);

    let second = vendoring_example("lib/godot-cpp");
    second.write(".gdextest.toml", "[gdextest.build]\ndefines = ['ONLY_MINE=1']\n");
    let before = second.files();
    let run = second.test(&["--explain"]);
    run.exits(0).passed(ASYNC_TEST);
    assert!(!run.stderr.contains("compile the ") && !run.stderr.contains("godot-cpp's"), "{run}");
    assert_eq!(second.files(), before);
}

#[test]
#[ignore = "needs GODOT_CPP"]
fn explicit_sources_and_a_consumer_extension_register_each_class_once() {
    let project = Sandbox::copy_of("examples/cpp");
    let body = "GDEX_EXPECT_TRUE(godot::ClassDB::class_exists(\"Countdown\"));";
    project.write("tests/countdown.cpp", suite("countdown", "#include <godot_cpp/core/class_db.hpp>", body));
    let all_sources = "[gdextest.tests]\nsources = ['tests/*.cpp', 'src/*.cpp']\n";
    let consumer = "[gdextest.consumer_extension]\nmanifest = 'project/bin/countdown.gdextension'\n";
    for config in [all_sources, consumer, &format!("{all_sources}{consumer}")] {
        project.write(".gdextest.toml", config).test(&[]).exits(0).passed("countdown.works");
    }
    project.write(".gdextest.toml", "[gdextest.tests]\nsources = ['tests/*.cpp']\n");
    project.test(&[]).exits(1).has("countdown.works", "fail", "");

    std::fs::remove_file(project.root.join(".gdextest.toml")).unwrap();
    project.write(
        "project/test/countdown.gd",
        "extends GdTest\nfunc test_it():\n\tassert_true(ClassDB.class_exists('Countdown'))\n",
    );
    let run = project.test(&["--explain"]);
    run.exits(0).passed("countdown.works").passed("test_it");
    assert!(steps(&run).iter().all(|step| !step.starts_with("compile src")), "{run}");
}

#[test]
#[ignore = "needs GODOT_CPP"]
fn in_the_users_project_the_test_library_takes_the_place_of_the_extension() {
    let project = Sandbox::copy_of("examples/cpp");
    let scene = "[gd_scene format=3]\n[node name=\"Clock\" type=\"Countdown\"]\n";
    project.write("project/clock.tscn", scene);
    project.write("project/project.godot", "config_version=5\n[autoload]\nClock=\"*res://clock.tscn\"\n");
    let prelude = "#include <gdextest/engine.h>\n#include \"countdown.h\"";
    let body = "GDEX_EXPECT_NOT_NULL(gdextest::engine_node(ctx)->get_node<Countdown>(\"/root/Clock\"));";
    project.write("tests/clock.cpp", suite("clock", prelude, body));
    let run = project.write(".gdextest.toml", "[gdextest.host]\nin_project = true\n").test(&["--explain"]);
    run.exits(0).passed("clock.works").passed(ASYNC_TEST);
    assert!(!run.stderr.contains("link libcountdown"), "{run}");

    // These sources leave the extension out of the test library, so it is built and loaded as itself.
    let body =
        "GDEX_EXPECT_TRUE(gdextest::engine_node(ctx)->get_node<Node>(\"/root/Clock\")->is_class(\"Countdown\"));";
    project.write("tests/clock.cpp", suite("clock", "#include <gdextest/engine.h>", body));
    let config = "[gdextest.host]\nin_project = true\n[gdextest.tests]\nsources = ['tests/clock.cpp']\n";
    project.write(".gdextest.toml", config).test(&[]).exits(0).passed("clock.works");
}

/// The sources are C++17 and the suites C++20, so they have a precompiled header each.
#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs GODOT_CPP"]
fn gcc_reads_a_precompiled_header_for_sources_and_for_suites() {
    let project = Sandbox::copy_of("examples/cpp");
    // With -H, GCC lists the headers that it reads, and puts `!` before a precompiled one that it accepts.
    project.write("list-headers", "#!/bin/sh\nexec \"$@\" -H\n");
    super::shell(&project, "chmod +x list-headers");
    let run = Run::of(project.command(&["build"]).env("GDEXTEST_LAUNCHER", project.root.join("list-headers")));
    for file in ["src/countdown.cpp", "tests/countdown.cpp"] {
        run.exits(0).says(&format!("while compiling {file}:\n! "));
    }
}

#[test]
#[ignore = "needs GODOT_CPP"]
fn a_file_that_clashes_with_the_precompiled_header_still_compiles() {
    let project = Sandbox::copy_of("examples/cpp");
    project.write(
        "src/clash.cpp",
        "#include <godot_cpp/variant/string.hpp>\nusing namespace godot;\nstruct Ref {};\nRef mine;\n",
    );
    project.test(&[]).exits(0).passed(ASYNC_TEST);
}

#[test]
#[ignore = "needs GODOT_CPP"]
fn a_changed_godot_cpp_is_rebuilt() {
    let project = vendoring_example("godot-cpp");
    project.write(
        "tests/patch.cpp",
        suite("patch", "int patched __attribute__((weak)) = 0;", "GDEX_EXPECT_EQ(patched, 1);"),
    );
    project.test(&[]).exits(1).has("patch.works", "fail", "");
    project.write("godot-cpp/src/godot.cpp", project.read("godot-cpp/src/godot.cpp") + "\nint patched = 1;\n");
    project.test(&[]).exits(0).passed("patch.works");
}

#[test]
#[ignore = "needs GODOT_CPP and cmake and make and clang++"]
fn cmake_and_clang_build_the_example() {
    let project = Sandbox::copy_of("examples/cpp");
    std::fs::remove_file(project.root.join("SConstruct")).unwrap();
    let script = "cmake_minimum_required(VERSION 3.20)\nproject(countdown CXX)\nset(GODOTCPP_API_VERSION 4.5 CACHE STRING \"\")\n\
        add_subdirectory($ENV{GODOT_CPP} godot-cpp)\nfile(GLOB SOURCES src/*.cpp)\n\
        set(CMAKE_CXX_STANDARD 17)\nadd_library(countdown SHARED ${SOURCES})\ntarget_link_libraries(countdown PRIVATE godot::cpp)\n";
    project
        .write("CMakeLists.txt", script)
        .write(".gdextest.toml", "[gdextest.build]\nargs = ['CMAKE_CXX_COMPILER=clang++']\n");
    project.test(&[]).exits(0).passed("countdown.is_registered").passed(ASYNC_TEST);
    builds_nothing(&project);
}

/// A build profile keeps the stock build short. It has classes whose headers no file includes.
#[test]
#[ignore = "needs GODOT_CPP"]
fn stock_bindings_give_the_same_results_and_wrap_objects_in_the_same_classes() {
    let project = vendoring_example("godot-cpp");
    let profile = r#"{"enabled_classes": ["SceneTree", "Window", "OS", "Timer", "Sprite2D", "Node3D", "Marker3D"]}"#;
    project.write("profile.json", profile);
    project.write(
        "SConstruct",
        project.read("SConstruct").replace("PLATFORM=\"\"", "PLATFORM=\"\", build_profile=\"profile.json\""),
    );
    project.write("tests/wrapping.cpp", include_str!("../../testdata/cpp_build/wrapping.cpp"));
    project.run(&["scaffold", "--apply"]).exits(0);
    let on_demand = project.test(&[]);
    on_demand.exits(0).passed("wrapping.uses_the_nearest_included_class").passed(ASYNC_TEST);
    assert!(!project.exists("godot-cpp/gen"));

    let stock = Run::of(&mut scons(&project, &["gdextest", "optimize=none"]));
    stock.exits(0).says(&format!("{0} tests, {0} passed", on_demand.results().len()));
    assert!(project.exists("godot-cpp/bin") && !stock.stderr.contains("compiling C++"), "{stock}");
}

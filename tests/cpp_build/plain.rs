//! Projects with no build system, and the errors that any build can end in.

use super::{answer_project, answer_source, answers, builds_nothing, steps, suite};
use crate::support::{Run, Sandbox};

#[test]
fn only_what_changed_is_compiled_and_explain_says_why() {
    let project = Sandbox::copy_of("examples/cpp-plain");
    let before = project.files();
    project.test_both_ways(&[]).exits(0).passed("checksum.notices_swapped_bytes");
    assert_eq!(project.files(), before);
    builds_nothing(&project);

    project.write("src/checksum.c", project.read("src/checksum.c").replace("255", "254"));
    let run = project.test(&["--explain"]);
    run.exits(1).has("checksum.matches_the_published_value", "fail", "tests/checksum.cpp:");
    assert_eq!(steps(&run)[0], "compile src/checksum.c: src/checksum.c changed");
    assert_eq!(steps(&run).len(), 2, "{run}");

    let database: serde_json::Value =
        serde_json::from_str(&project.read("build/gdextest/compile_commands.json")).unwrap();
    let entry =
        database.as_array().unwrap().iter().find(|entry| entry["file"].as_str().unwrap().ends_with(".cpp")).unwrap();
    let words: Vec<String> = serde_json::from_value(entry["arguments"].clone()).unwrap();
    Run::of(project.program(&words[0]).args(&words[1..]).arg("-fsyntax-only")).exits(0);
}

#[test]
#[ignore = "needs x86_64-w64-mingw32-g++-posix"]
fn a_mingw_library_needs_none_of_the_compilers_dlls() {
    let project = answer_project();
    project.write("src/answer.cpp", answer_source("42"));
    let run = Run::of(project.command(&["build"]).env("CXX", "x86_64-w64-mingw32-g++-posix"));
    let library = run.exits(0).stderr.lines().find_map(|line| line.split_once(" -> ")).unwrap().1;
    let headers = Run::of(project.program("objdump").args(["-p", library])).stdout;
    let needed: Vec<_> = headers.lines().filter_map(|line| line.trim().strip_prefix("DLL Name: ")).collect();
    assert!(needed.contains(&"KERNEL32.dll") && !needed.iter().any(|name| name.starts_with("lib")), "{needed:?}");
}

#[test]
fn a_project_without_suites_needs_no_compiler() {
    let project = Sandbox::godot_project();
    project.write("tests/other.cpp", "#include <doctest.h>\n").write("SConstruct", "Exit(1)\n");
    Run::of(project.command(&["build"]).env("PATH", "")).exits(0);
    assert!(!project.exists("build/gdextest/cpp"));
}

#[test]
fn sources_and_exclusions_choose_the_files() {
    let project = answer_project();
    project.write("src/broken.c", "#error not wanted\n").write("lib/old/broken.c", "#error not wanted\n");
    project.write(
        "lib/-answer.c",
        answer_source("VALUE + (int)cbrt(zero)").replace("int answer", "#include <lib.h>\nint answer"),
    );
    project.write("headers/lib.h", "#include <math.h>\nstatic volatile double zero;\n");
    let config = "[gdextest.tests]\nsources = ['tests/*.cpp', 'lib/**']\nexclude = ['lib/old']\n\
                  [gdextest.build]\ninclude_dirs = ['headers']\ndefines = ['VALUE=42']\nlibraries = ['m']\n";
    answers(project.write(".gdextest.toml", config), 42);
    project.write(".gdextest.toml", config.replace("lib/**", "lbi/**"));
    project.test(&[]).exits(2).says("matched no C++ files: \"lbi/**\"");
}

#[test]
fn a_compiler_error_arrives_whole_and_no_older_library_runs() {
    let project = answer_project();
    answers(project.write("src/answer.c", answer_source("42")), 42);
    let errors: String = (0..15).map(|number| format!("#error problem {number}\n")).collect();
    project.write("src/answer.c", errors);
    for _ in 0..2 {
        let run = project.test(&[]);
        run.exits(2).says("src/answer.c does not compile").says("problem 0").says("problem 14");
        assert!(run.results().is_empty());
    }
}

#[test]
fn an_undefined_symbol_comes_with_the_line_that_supplies_it() {
    let project = Sandbox::new();
    let declaration = "namespace game { struct Health { static int heal(int); }; }";
    project.write("tests/health.cpp", suite("health", declaration, "GDEX_EXPECT_EQ(game::Health::heal(1), 2);"));
    project.write("lib/caller.cpp", format!("{declaration}\nint twice() {{\n    return game::Health::heal(2);\n}}\n"));
    project.write("lib/health.cpp", format!("{declaration}\nint game::Health::heal(int x) {{ return x + 1; }}\n"));
    let run = project.test(&[]);
    run.exits(2).says("undefined symbol: game::Health::heal(int)").says("needed by tests/health.cpp");
    run.says("defined in lib/health.cpp");
    project.write(".gdextest.toml", &run.stderr[run.stderr.find("[gdextest.tests]").unwrap()..]);
    project.test(&[]).exits(0).passed("health.works");
}

#[test]
#[ignore = "needs clang++ and ccache"]
fn clang_a_launcher_and_release_flags_take_effect() {
    let project = answer_project();
    project.write(
        "src/answer.c",
        "#if defined(__clang__) && defined(__OPTIMIZE__)\n".to_owned() + &answer_source("42") + "#endif\n",
    );
    let run = project.test_with(&["--release"], |command| {
        command
            .env("CXX", "clang++")
            .env("GDEXTEST_LAUNCHER", "ccache")
            .env("CCACHE_DIR", project.root.join("build/ccache"));
    });
    run.exits(0).passed("answer.works");
    assert!(project.exists("build/ccache"));
    project.test(&[]).exits(2).says("undefined symbol: answer");
}

#[cfg(unix)]
#[test]
#[ignore = "needs sccache"]
fn an_object_from_sccache_still_follows_its_headers() {
    let project = Sandbox::copy_of("testdata/cpp_build/c_extension");
    let source = project.read("src/extension.c").replace("\"42\"", "VALUE");
    project.write("src/extension.c", format!("#include \"value.h\"\n{source}"));
    let state = tempfile::tempdir().unwrap();
    let variables = [
        ("GDEXTEST_LAUNCHER", "sccache".into()),
        ("SCCACHE_DIR", state.path().join("cache")),
        ("SCCACHE_SERVER_UDS", state.path().join("socket")),
        // In case the test fails before it stops the server.
        ("SCCACHE_IDLE_TIMEOUT", "120".into()),
    ];
    let with_value = |value: &str| {
        project.write("src/value.h", format!("#define VALUE \"{value}\"\n"));
        project.test_with(&[], |command| _ = command.envs(variables.clone()))
    };
    with_value("42").exits(0);
    project.run(&["clean"]).exits(0);
    with_value("42").exits(0);
    with_value("43").exits(1).has("test_the_extension_is_fresh", "fail", "43");
    let statistics = crate::support::Run::of(project.program("sccache").arg("--stop-server").envs(variables));
    assert!(regex::Regex::new("Cache hits +1\n").unwrap().is_match(&statistics.stdout), "{statistics}");
}

#[cfg(unix)]
#[test]
fn a_c_extension_is_built_for_gdscript_suites() {
    let project = Sandbox::copy_of("testdata/cpp_build/c_extension");
    project.test(&[]).exits(0).passed("test_the_extension_is_fresh");
    project.write("src/extension.c", project.read("src/extension.c").replace("\"42\"", "\"43\""));
    project.test(&[]).exits(1).has("test_the_extension_is_fresh", "fail", "43");
}

#[cfg(unix)]
#[test]
fn a_manifest_that_comes_later_gets_its_extension_built() {
    let project = Sandbox::copy_of("testdata/cpp_build/c_extension");
    // Only the manifest tells that a function with such parameters is an entry.
    let source = project.read("src/extension.c").replace("GDExtensionInitialization", "Initialization");
    project.write("src/extension.c", source).write("SConstruct", "SharedLibrary('godot', 'src/extension.c')\n");
    let manifest = project.read("answer.gdextension");
    std::fs::remove_file(project.root.join("answer.gdextension")).unwrap();
    project.test(&[]).exits(1);
    project.write("addons/answer/answer.gdextension", manifest).test(&[]).exits(0);
}

#[cfg(unix)]
#[test]
fn a_configured_consumer_extension_is_never_stale() {
    let project = Sandbox::copy_of("testdata/cpp_build/c_extension");
    std::fs::remove_dir_all(project.root.join("test")).unwrap();
    project.write("SConstruct", "SharedLibrary('bin/answer', Glob('src/*.c'))\n");
    project.write(".gdextest.toml", "[gdextest.consumer_extension]\nmanifest = 'answer.gdextension'\n");
    let body = "GDEX_EXPECT_EQ(std::atoi(std::getenv(\"ANSWER\")), 42);";
    answers(project.write("tests/answer.cpp", suite("answer", "#include <cstdlib>", body)), 42);
    answers(project.write("src/extension.c", project.read("src/extension.c").replace("\"42\"", "\"43\"")), 43);
}

#[test]
fn suites_may_have_any_cpp_extension_and_links_may_loop() {
    let project = Sandbox::new();
    project.write("tests/a.cc", suite("cc", "", "GDEX_EXPECT(true);"));
    project.write("tests/deep/b.cxx", suite("cxx", "", "GDEX_EXPECT(false);"));
    #[cfg(unix)]
    std::os::unix::fs::symlink("..", project.root.join("tests/deep/up")).unwrap();
    let run = project.test(&[]);
    run.exits(1).passed("cc.works").has("cxx.works", "fail", "tests/deep/b.cxx:5");
    assert_eq!(run.results().len(), 2);
}

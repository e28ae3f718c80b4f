//! What a build depends on without naming it: the answers of programs, and libraries that the linker finds.

use super::cmake::HEAD;
#[cfg(unix)]
use super::shell;
use super::{answer_project, answer_source, answers, builds_nothing};
use crate::support::Sandbox;

/// A project in a git repository, whose answer is the define `VALUE`.
#[cfg(unix)]
fn tagged_project() -> Sandbox {
    let project = answer_project();
    project.write("answer.c", answer_source("VALUE"));
    shell(
        &project,
        "git init -q; git -c user.name=a -c user.email=a@example.com commit -qm a --allow-empty; git tag 42",
    );
    project
}

#[cfg(unix)]
fn follows_the_tag(project: &Sandbox) {
    answers(project, 42);
    builds_nothing(project);
    shell(project, "git tag -d 42; git tag 43");
    answers(project, 43).says("describe --tags` changed");
}

#[cfg(unix)]
#[test]
#[ignore = "needs git"]
fn programs_that_an_sconstruct_runs_are_asked_again() {
    let project = tagged_project();
    let script = |first: &str, value: &str| {
        format!("import os\n{first}\nSharedLibrary('x', 'answer.c', CPPDEFINES={{'VALUE': {value}}})\n")
    };
    project.write("SConstruct", script("", "int(os.popen('git describe --tags').read())"));
    follows_the_tag(&project);

    project.write("SConstruct", script("Execute('cp my-config copy')", "open('copy').read()"));
    answers(project.write("my-config", "44"), 44);
    project.run(&["build"]).exits(0);
    answers(project.write("my-config", "45"), 45);
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs git and cmake and make"]
fn programs_that_cmake_runs_are_asked_again() {
    let project = tagged_project();
    let script = |first: &str| {
        format!("{HEAD}{first}\nadd_library(x SHARED answer.c)\ntarget_compile_definitions(x PRIVATE VALUE=${{V}})\n")
    };
    let asks = |command: &str| {
        script(&format!("execute_process(COMMAND {command} OUTPUT_VARIABLE V OUTPUT_STRIP_TRAILING_WHITESPACE)"))
    };
    project.write("CMakeLists.txt", asks("git describe --tags"));
    follows_the_tag(&project);

    answers(project.write("CMakeLists.txt", asks("cat number")).write("number", "44"), 44);
    answers(project.write("number", "45"), 45).says("it runs `cat number`");

    let copies = "file(COPY data DESTINATION .)\nfile(READ ${CMAKE_BINARY_DIR}/data/number V)";
    answers(project.write("CMakeLists.txt", script(copies)).write("data/number", "46"), 46);
    // CMake skips a copy whose time is within a second of the original's.
    shell(&project, "printf 47 >data/number; touch -d '1 hour ago' data/number");
    answers(&project, 47);
}

#[cfg(target_os = "linux")]
#[test]
fn a_library_that_only_the_linker_finds_is_watched() {
    let project = answer_project();
    let compile = |value: i32| {
        project.write("system/answer.c", answer_source(&value.to_string()));
        shell(&project, "cd system; cc -c -fPIC answer.c");
    };
    // With -B, the compiler takes the directory for one of its own.
    project.write(".gdextest.toml", "[gdextest.build]\nlibraries = ['-Bsystem/', 'answer']\n");
    for value in [42, 43] {
        compile(value);
        shell(&project, "cd system; ar rcs libanswer.a answer.o");
        answers(&project, value);
        builds_nothing(&project);
    }

    // A thin archive only names its members.
    project.write(".gdextest.toml", "[gdextest.build]\nlibraries = ['-fuse-ld=bfd', 'system/libthin.a']\n");
    shell(&project, "cd system; ar rcsT libthin.a answer.o");
    answers(&project, 43);
    compile(44);
    answers(&project, 44);
}

#[test]
fn a_project_whose_name_begins_like_the_cache_is_watched() {
    let project = Sandbox::new();
    project.copy(&answer_project().root, "cpp-game");
    let run = |value: &str| {
        project.write("cpp-game/src/answer.c", answer_source(value));
        project.test_with(&["--project-root", "cpp-game"], |command| {
            command.env("GDEXTEST_CACHE_DIR", &project.root);
        })
    };
    run("42").exits(0);
    run("43").exits(1).has("answer.works", "fail", "43");
}

#[test]
fn every_way_to_test_for_a_file_is_watched() {
    let project = answer_project();
    // As on Windows from Python 3.12, this does not call `os.stat`.
    let exists = "import os\nos.path.exists = lambda path, access=os.access: access(path, os.F_OK)\n";
    let count = "os.path.exists('a') + os.path.lexists('b') + os.access('c', os.R_OK)";
    let script = format!("import os\nSharedLibrary('x', 'answer.c', CPPDEFINES={{'VALUE': 42 + {count}}})\n");
    project.write("site_scons/site_init.py", exists).write("SConstruct", script);
    answers(project.write("answer.c", answer_source("VALUE")), 42);
    builds_nothing(&project);
    for (file, value) in [("a", 43), ("b", 44), ("c", 45)] {
        answers(project.write(file, ""), value);
    }
}

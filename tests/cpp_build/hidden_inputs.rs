//! What a build depends on without naming it: the answers of programs, and the files that CMake or the linker finds.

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

/// A CMake project whose answer is 42 plus the number of `conditions` that hold after `searches`.
#[cfg(target_os = "linux")]
fn searching_project(searches: &str, conditions: &str) -> Sandbox {
    let project = answer_project();
    let script = format!(
        "{HEAD}{searches}\nset(V 42)\nforeach(FOUND {conditions})\nif(${{FOUND}})\nstring(APPEND V +1)\nendif()\n\
         endforeach()\nadd_library(x SHARED answer.c)\ntarget_compile_definitions(x PRIVATE VALUE=${{V}})\n"
    );
    project.write("CMakeLists.txt", script).write("answer.c", answer_source("VALUE"));
    project
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs cmake and make"]
fn what_cmake_searches_for_may_come_and_go() {
    let searches = "set(CMAKE_PREFIX_PATH ${CMAKE_SOURCE_DIR}/sdk)\nfind_library(LIBRARY gdextest_extra)\n\
        find_path(HEADER gdextest_extra/a.h HINTS ENV EXTRA_HEADERS)\nfind_package(GdextestExtra QUIET)\n\
        include(local.cmake OPTIONAL)\ninclude(CheckIncludeFile)\nset(CMAKE_REQUIRED_INCLUDES ${CMAKE_SOURCE_DIR}/more)\n\
        check_include_file(gdextest_b.h CHECKED)";
    let project = searching_project(searches, "LIBRARY HEADER GdextestExtra_FOUND LOCAL CHECKED");
    // These exist from the start, so that each step below changes what only one search looks at.
    for dir in ["sdk/include/gdextest_extra", "sdk/lib", "sdk/share/cmake/GdextestExtra-1.0", "more"] {
        project.write(format!("{dir}/other"), "");
    }
    answers(&project, 42);
    builds_nothing(&project);
    answers(project.write("sdk/lib/libgdextest_extra.a", ""), 43);
    answers(project.write("sdk/include/gdextest_extra/a.h", ""), 44);
    answers(project.write("sdk/share/cmake/GdextestExtra-1.0/GdextestExtraConfig.cmake", ""), 45);
    answers(project.write("more/gdextest_b.h", ""), 46);
    answers(project.write("local.cmake", "set(LOCAL ON)"), 47);
    shell(&project, "mv sdk/include/gdextest_extra more/");
    answers(&project, 46);
    let run = project.test_with(&[], |command| _ = command.env("EXTRA_HEADERS", project.root.join("more")));
    run.has("answer.works", "fail", "47");

    let run = project.write("local.cmake", "message(FATAL_ERROR \"no licence key\")").test(&[]);
    assert!(!run.exits(2).says("no licence key").stderr.contains("considered the following"), "{run}");
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs cmake and make and pkg-config"]
fn a_package_that_pkg_config_learns_of_is_noticed() {
    let searches = "set(ENV{PKG_CONFIG_PATH} ${CMAKE_SOURCE_DIR}/pc)\nfind_package(PkgConfig)\n\
        pkg_check_modules(EXTRA gdextest_extra)";
    let project = searching_project(searches, "EXTRA_FOUND");
    answers(&project, 42);
    builds_nothing(&project);
    answers(project.write("pc/gdextest_extra.pc", "Name: extra\nDescription: extra\nVersion: 1\n"), 43);
    builds_nothing(&project);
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

#[cfg(target_os = "linux")]
#[test]
fn a_file_that_the_assembler_embeds_is_watched() {
    let project = answer_project();
    let embeds = r#"__asm__(".section .rodata\nfirst: .incbin \"data/first\"\n.text");
        #define INCBIN(name, file) __asm__(".section .rodata\n" #name ": .incbin \"" file "\"\n.text")
        INCBIN(second, "data/second");
        extern const char first __attribute__((visibility("hidden"))), second __attribute__((visibility("hidden")));
    "#;
    project.write("src/answer.c", embeds.to_owned() + &answer_source("first + second"));
    answers(project.write("data/first", [40]).write("data/second", [2]), 42);
    builds_nothing(&project);
    answers(project.write("data/first", [41]), 43);
    answers(project.write("data/second", [3]), 44);
}

#[test]
fn a_file_of_compiler_flags_is_watched() {
    let project = answer_project();
    project.write("SConstruct", "SharedLibrary('x', 'answer.c', CFLAGS=['@flags.txt'])\n");
    answers(project.write("answer.c", answer_source("VALUE")).write("flags.txt", "-DVALUE=42"), 42);
    answers(project.write("flags.txt", "-DVALUE=43"), 43);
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

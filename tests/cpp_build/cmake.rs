use super::{answer_project, answer_source, answers, builds_nothing};

pub const HEAD: &str =
    "cmake_minimum_required(VERSION 3.20)\nproject(answer C CXX)\nset(CMAKE_POSITION_INDEPENDENT_CODE ON)\n";

#[test]
#[ignore = "needs cmake and make"]
fn globs_options_and_object_libraries_are_followed() {
    let project = answer_project();
    let script = "file(GLOB_RECURSE SOURCES code/*.cpp)\nset(BASE 40 CACHE STRING \"\")\n\
        add_library(objects OBJECT ${SOURCES})\ntarget_compile_definitions(objects PRIVATE BASE=${BASE})\n\
        add_library(two STATIC two.c)\nadd_library(x MODULE)\ntarget_link_libraries(x objects two)\n";
    project.write("CMakeLists.txt", HEAD.to_owned() + script).write("two.c", "int two = 2;\n");
    project.write(
        "code/a/answer.cpp",
        "extern \"C\" int two;\nint added;\n".to_owned() + &answer_source("BASE + two + added"),
    );
    let before = project.files();
    answers(&project, 42);
    assert_eq!(project.files(), before);
    builds_nothing(&project);
    answers(project.write("two.c", "int two = 3;\n"), 43);
    answers(project.write("code/a/more.cpp", "extern int added;\nstatic int run = added = 1;\n"), 44);
    answers(project.write("CMakeLists.txt", HEAD.to_owned() + &script.replace("40", "50")), 54);
}

#[test]
#[ignore = "needs cmake and make"]
fn cmake_builds_generated_sources_and_shared_libraries() {
    let project = answer_project();
    let script = "add_custom_command(OUTPUT made.c DEPENDS made.in COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_SOURCE_DIR}/made.in made.c)\n\
        add_library(helper SHARED helper.c)\nadd_library(x SHARED answer.c made.c)\ntarget_link_libraries(x helper)\n";
    project.write("CMakeLists.txt", HEAD.to_owned() + script).write("made.in", "int made = 40;\n");
    project.write("helper.c", "int helper(void) { return 2; }\n");
    project.write("answer.c", "extern int made;\nint helper(void);\n".to_owned() + &answer_source("made + helper()"));
    answers(&project, 42);
    answers(project.write("made.in", "int made = 41;\n").write("helper.c", "int helper(void) { return 3; }\n"), 44);
}

#[cfg(unix)]
#[test]
#[ignore = "needs cmake and make"]
fn words_that_belong_to_the_compilers_name_are_kept() {
    let project = answer_project();
    project.write("CMakeLists.txt", HEAD.to_owned() + "add_library(x SHARED answer.c)\n");
    project.write("answer.c", "#ifndef VALUE\n#define VALUE 42\n#endif\n".to_owned() + &answer_source("VALUE"));
    let run = project.test_with(&[], |command| _ = command.env("CC", "cc -DVALUE=43"));
    run.has("answer.works", "fail", "43");
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs cmake and make and clang++"]
fn the_sysroot_and_target_of_a_toolchain_are_kept() {
    let project = answer_project();
    project.write("root/usr/local/include/value.h", "#define VALUE 42\n");
    for name in ["usr/include", "usr/lib", "usr/lib64", "lib", "lib64"] {
        std::os::unix::fs::symlink(format!("/{name}"), project.root.join("root").join(name)).unwrap();
    }
    let target = format!("{}-vendor-linux-gnu", std::env::consts::ARCH);
    let toolchain = format!(
        "set(CMAKE_SYSROOT ${{CMAKE_CURRENT_LIST_DIR}}/root)\nset(CMAKE_C_COMPILER clang)\n\
         set(CMAKE_CXX_COMPILER clang++)\nset(CMAKE_C_COMPILER_TARGET {target})\n"
    );
    project.write("CMakeLists.txt", toolchain + HEAD + "add_library(x SHARED answer.c)\n");
    let check = "#include <value.h>\n#if !__is_target_vendor(pc)\n#define BONUS 1\n#endif\n";
    answers(project.write("answer.c", check.to_owned() + &answer_source("VALUE + BONUS")), 43);
}

//! Builds for Windows with Clang and LLD. Microsoft's headers are not here, and no engine loads the result.

use std::path::PathBuf;
use std::process::Command;

use super::{built_library, freestanding_project, shell, steps};
use crate::support::{Run, Sandbox, checkout};

const MSVC_LINK: &str = "/noentry /nodefaultlib";

/// Its extension imports `helper.dll`, which imports `inner.dll`. The compilers are in `tools/`.
fn project() -> Sandbox {
    let project = freestanding_project();
    project.write("tools/cl", std::fs::read(checkout().join("testdata/cpp_build/german_cl.py")).unwrap());
    shell(&project, "chmod +x tools/cl; ln -s $(command -v clang) tools/clang-cl; mkdir -p sdk/lib sdk/bin");
    make_dll(&project, "inner", "int inner(void) { return 1; }", "");
    make_dll(&project, "helper", "int helper(void) { int inner(void); return inner(); }", "sdk/lib/inner.lib");
    project.write(".gdextest.toml", "[gdextest.build]\nlibraries = ['sdk/lib/helper.lib']\n");
    project
}

fn make_dll(project: &Sandbox, name: &str, function: &str, libraries: &str) {
    project.write("sdk/dll.c", format!("__declspec(dllexport) {function}\n"));
    shell(project, "clang --target=x86_64-pc-windows-msvc -c sdk/dll.c -o sdk/dll.obj");
    let outputs = format!("/out:sdk/bin/{name}.dll /implib:sdk/lib/{name}.lib");
    shell(project, &format!("lld-link /dll {MSVC_LINK} sdk/dll.obj {libraries} {outputs}"));
}

fn command(project: &Sandbox, compiler: &str, link_flags: &str) -> Command {
    let path = format!("{}/tools:{}", project.root.display(), std::env::var("PATH").unwrap());
    let variables = [("PATH", path.as_str()), ("CC", compiler), ("CXX", compiler), ("LDFLAGS", link_flags)];
    let mut command = project.command(&["test", "--explain"]);
    command.envs(variables);
    command
}

fn build(project: &Sandbox, compiler: &str, link_flags: &str) -> (Run, PathBuf) {
    let run = Run::of(&mut command(project, compiler, link_flags));
    let library = built_library(project, &run);
    (run, library)
}

fn follows_a_header(compiler: &str, link_flags: &str) {
    let project = project();
    let (run, first) = build(&project, compiler, link_flags);
    assert!(first.ends_with("extension.dll") && first.with_extension("pdb").is_file(), "{run}");
    assert!(!run.stderr.contains("while compiling"), "{run}");
    assert_eq!(steps(&build(&project, compiler, link_flags).0), [""; 0]);
    project.write("src/value.h", project.read("src/value.h").replace("42", "43"));
    let (run, second) = build(&project, compiler, link_flags);
    run.says("value.h changed");
    assert_ne!(first, second);
}

#[test]
#[ignore = "needs clang and lld-link"]
fn clang_cl_follows_a_header() {
    follows_a_header("clang-cl", MSVC_LINK);
}

#[test]
#[ignore = "needs clang and lld-link"]
fn an_msvc_in_another_language_follows_a_header() {
    follows_a_header("cl", MSVC_LINK);
}

#[test]
#[ignore = "needs clang and lld-link"]
fn clang_for_microsofts_libraries_is_not_taken_for_mingw() {
    follows_a_header("clang --target=x86_64-pc-windows-msvc", "-nostdlib -Wl,/noentry");
}

#[test]
#[ignore = "needs clang and lld-link"]
fn imported_dlls_lie_beside_the_library_and_stay_current() {
    let project = project();
    let has_current_dlls = || {
        let (_, library) = build(&project, "clang-cl", MSVC_LINK);
        for name in ["helper.dll", "inner.dll"] {
            let original = std::fs::read(project.root.join("sdk/bin").join(name)).unwrap();
            assert!(std::fs::read(library.with_file_name(name)).is_ok_and(|copy| copy == original), "{name}");
        }
    };
    has_current_dlls();
    make_dll(&project, "inner", "int inner(void) { return 2; }", "");
    has_current_dlls();
}

/// Makes `sdk/lib/libextra.lib`, a static library whose `helper()` returns `value`.
fn make_static_library(project: &Sandbox, value: i32) {
    project.write("sdk/static.c", format!("int helper(void) {{ return {value}; }}\n"));
    shell(project, "clang --target=x86_64-pc-windows-msvc -c sdk/static.c -o sdk/static.obj");
    shell(project, "lld-link /lib sdk/static.obj /out:sdk/lib/libextra.lib");
}

#[track_caller]
fn follows_the_static_library(project: &Sandbox, link_flags: &str) {
    let [(_, first), (run, second)] = [1, 2].map(|value| {
        make_static_library(project, value);
        build(project, "clang-cl", link_flags)
    });
    assert_ne!(first, second, "{run}");
}

#[test]
#[ignore = "needs clang and lld-link"]
fn a_static_library_is_watched_however_the_linker_is_told_of_it() {
    let project = project();
    project.write(".gdextest.toml", "");
    for flags in ["-libpath:sdk/lib libextra.lib", "/LIBPATH:sdk/lib /WHOLEARCHIVE:libextra.lib"] {
        follows_the_static_library(&project, &format!("{MSVC_LINK} {flags}"));
    }
    project.write("src/asks.c", "#pragma comment(lib, \"libextra\")\n");
    follows_the_static_library(&project, "/noentry /nodefaultlib:libcmt /nodefaultlib:oldnames /LIBPATH:sdk/lib");
}

#[test]
#[ignore = "needs clang and lld-link"]
fn flags_in_msvcs_own_variables_are_watched() {
    let project = project();
    let build_with = |flags: &str| Run::of(command(&project, "clang-cl", MSVC_LINK).env("_CL_", flags));
    build_with("/DA=1");
    build_with("/DA=2").says("compile src/extension.c");
}

#[test]
#[ignore = "needs clang and lld-link"]
fn sanitizers_are_refused_before_anything_is_compiled() {
    let run = Run::of(command(&project(), "cl", MSVC_LINK).arg("--sanitize=address"));
    assert!(!run.exits(2).says("--sanitize needs Linux").stderr.contains("compile src"), "{run}");
}

#[test]
#[ignore = "needs x86_64-w64-mingw32-g++-posix and clang and lld-link"]
fn a_dll_that_mingw_links_without_an_import_library_lies_beside_the_library() {
    let project = project();
    project.write(".gdextest.toml", "[gdextest.build]\nlibraries = ['-Lsdk/bin', 'helper']\n");
    let variables = [("CXX", "x86_64-w64-mingw32-g++-posix"), ("LDFLAGS", "-fuse-ld=bfd")];
    let run = Run::of(project.command(&["test"]).envs(variables));
    assert!(built_library(&project, &run).with_file_name("helper.dll").is_file(), "{run}");
}

/// Gives `project` a CMake build of the library `answer`, with `more` at the end of its script.
fn add_cmake_script(project: &Sandbox, more: &str) {
    let script = format!(
        "cmake_minimum_required(VERSION 3.20)\nset(CMAKE_SYSTEM_NAME Windows)\nset(CMAKE_RC_COMPILER true)\n\
         set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)\nset(CMAKE_C_COMPILER_WORKS ON)\n\
         set(CMAKE_CXX_COMPILER_WORKS ON)\nproject(answer C CXX)\nset(CMAKE_C_STANDARD_LIBRARIES \"\")\n\
         set(CMAKE_C_FLAGS_DEBUG \"/Zi /Ob0 /Od\")\nadd_link_options({MSVC_LINK} /MANIFEST:NO)\n\
         add_library(answer SHARED src/extension.c)\n{more}\n"
    );
    project.write("CMakeLists.txt", script);
}

#[test]
#[ignore = "needs clang and lld-link and cmake and ninja"]
fn cmakes_flags_for_msvc_build_a_dll() {
    let project = project();
    add_cmake_script(&project, "target_compile_options(answer PRIVATE -WX /W4 /MP)");
    let (run, library) = build(&project, "clang-cl", "");
    assert!(library.ends_with("answer.dll") && library.with_file_name("helper.dll").is_file(), "{run}");
}

#[test]
#[ignore = "needs clang and lld-link and cmake and ninja"]
fn a_library_in_cmakes_link_directories_is_found_and_watched() {
    let project = project();
    project.write(".gdextest.toml", "");
    add_cmake_script(
        &project,
        "target_link_directories(answer PRIVATE sdk/lib)\ntarget_link_libraries(answer libextra)",
    );
    follows_the_static_library(&project, "");
}

#[test]
#[ignore = "needs clang and lld-link and cmake and ninja"]
fn a_cmake_project_may_have_libraries_of_its_own_and_a_version_resource() {
    let project = project();
    project.write(".gdextest.toml", "").write("version.rc", "1 VERSIONINFO\nBEGIN\nEND\n");
    project.write("own.c", "__declspec(dllexport) int helper(void) { return 1; }\n");
    project.write("part.c", "int part = 1;\n");
    let more = "add_library(own SHARED own.c)\nadd_library(part STATIC part.c)\ntarget_link_libraries(answer own part)\n\
        target_link_options(answer PRIVATE /WHOLEARCHIVE:part.lib)\ntarget_sources(answer PRIVATE version.rc)";
    add_cmake_script(&project, more);
    let (run, library) = build(&project, "clang-cl", "");
    assert!(library.with_file_name("own.dll").is_file(), "{run}");
}

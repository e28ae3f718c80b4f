//! Builds for Windows with Clang and LLD. Microsoft's headers are not here, and no engine loads the result.

use std::path::PathBuf;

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

fn build(project: &Sandbox, compiler: &str, link_flags: &str) -> (Run, PathBuf) {
    let path = format!("{}/tools:{}", project.root.display(), std::env::var("PATH").unwrap());
    let variables = [("PATH", path.as_str()), ("CC", compiler), ("CXX", compiler), ("LDFLAGS", link_flags)];
    let run = Run::of(project.command(&["test", "--explain"]).envs(variables));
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

#[test]
#[ignore = "needs clang and lld-link and cmake and ninja"]
fn cmakes_flags_for_msvc_build_a_dll() {
    let project = project();
    let script = format!(
        "cmake_minimum_required(VERSION 3.20)\nset(CMAKE_SYSTEM_NAME Windows)\nset(CMAKE_RC_COMPILER true)\n\
         set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)\nset(CMAKE_C_COMPILER_WORKS ON)\n\
         set(CMAKE_CXX_COMPILER_WORKS ON)\nproject(answer C CXX)\nset(CMAKE_C_STANDARD_LIBRARIES \"\")\n\
         add_library(answer SHARED src/extension.c)\ntarget_compile_options(answer PRIVATE -WX /W4 /MP)\n\
         target_link_options(answer PRIVATE {MSVC_LINK})\n\
         set(CMAKE_C_FLAGS_DEBUG \"/Zi /Ob0 /Od\")\n"
    );
    let (run, library) = build(project.write("CMakeLists.txt", script), "clang-cl", "");
    assert!(library.ends_with("answer.dll") && library.with_file_name("helper.dll").is_file(), "{run}");
}

//! Builds for macOS with Clang and LLD. No engine loads the result.

use std::path::Path;

use super::{built_library, freestanding_project, shell, suite};
use crate::support::{Run, Sandbox, godot_cpp};

const CLANG: &str = "--target=x86_64-apple-macos12 -mlinker-version=600 -stdlib=libc++";
/// What godot-cpp passes by default.
const UNIVERSAL: &str = "-arch x86_64 -arch arm64";

/// A universal file would start with other bytes.
#[track_caller]
fn assert_is_for_one_processor(library: &Path) {
    assert!(std::fs::read(library).unwrap().starts_with(&0xfeed_facf_u32.to_le_bytes()), "{library:?}");
}

/// The headers and library stubs that `.ci/macos-sdk` puts together.
fn sdk() -> String {
    std::env::var("MACOS_SDK").expect("MACOS_SDK is not set")
}

#[test]
#[ignore = "needs clang and ld64.lld and llvm-lipo"]
fn a_universal_build_keeps_one_processor() {
    let project = freestanding_project();
    project.write("sdk/helper.c", "int helper(void) { return 1; }\n");
    let linker = "-fuse-ld=lld -nostdlib";
    let make = format!("clang {CLANG} -arch $arch {linker} -dynamiclib sdk/helper.c -o sdk/$arch");
    shell(&project, &format!("for arch in x86_64 arm64; do {make}; done"));
    shell(&project, "llvm-lipo -create sdk/x86_64 sdk/arm64 -output sdk/libhelper.dylib");
    let build = |libraries: &str| {
        project.write(".gdextest.toml", format!("[gdextest.build]\nlibraries = [{libraries}]\n"));
        let mut command = project.command(&["test"]);
        command.env("CXX", format!("clang++ {CLANG}")).env("CPPFLAGS", UNIVERSAL);
        Run::of(command.env("LDFLAGS", format!("{UNIVERSAL} {linker} -bundle -Wl,-undefined,dynamic_lookup")))
    };
    assert_is_for_one_processor(&built_library(&project, &build("'sdk/libhelper.dylib'")));
    build("").exits(2).says("would not load").says("undefined symbol: helper");
}

#[test]
#[ignore = "needs clang and ld64.lld and llvm-ar and cmake and ninja"]
fn a_static_framework_that_cmake_links_is_found_and_watched() {
    let project = freestanding_project();
    let script = "cmake_minimum_required(VERSION 3.20)\nset(CMAKE_SYSTEM_NAME Darwin)\nset(CMAKE_INSTALL_NAME_TOOL true)\n\
        set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)\nproject(answer C CXX)\n\
        add_library(answer SHARED src/extension.c)\ntarget_link_options(answer PRIVATE -fuse-ld=lld -nostdlib)\n\
        target_include_directories(answer PRIVATE sdk/Extra.framework)\n\
        target_link_libraries(answer ${CMAKE_SOURCE_DIR}/sdk/Extra.framework)\n";
    project.write("CMakeLists.txt", script).write("sdk/Extra.framework/Headers/extra.h", "int helper(void);\n");
    project.write("src/extension.c", "#include <Extra/extra.h>\n".to_owned() + &project.read("src/extension.c"));
    let [first, second] = [1, 2].map(|value| {
        project.write("sdk/helper.c", format!("int helper(void) {{ return {value}; }}\n"));
        shell(&project, &format!("cd sdk; clang {CLANG} -c helper.c; llvm-ar rcs Extra.framework/Extra helper.o"));
        let compiler = format!("clang {CLANG} -Qunused-arguments");
        built_library(&project, &Run::of(project.command(&["test"]).env("CC", &compiler).env("CXX", &compiler)))
    });
    assert_ne!(first, second);
}

#[test]
#[ignore = "needs MACOS_SDK and clang and ld64.lld"]
fn the_framework_builds_with_apples_headers() {
    let project = Sandbox::new();
    project.write("tests/sum.cpp", suite("sum", "", "GDEX_EXPECT_EQ(1.5 + 1, 2.5);"));
    let mut command = project.command(&["build"]);
    command.env("CXX", format!("clang++ {CLANG} -isysroot '{}'", sdk())).env("LDFLAGS", "-fuse-ld=lld");
    assert_is_for_one_processor(&built_library(&project, &Run::of(&mut command)));
}

#[test]
#[ignore = "needs GODOT_CPP and MACOS_SDK and clang and ld64.lld"]
fn godot_cpps_default_settings_build() {
    let project = Sandbox::copy_of("testdata/cpp_api/godot_cpp");
    // godot-cpp builds for macOS elsewhere only with a toolchain that is laid out like OSXCross.
    let tools = Path::new(env!("CARGO_TARGET_TMPDIR")).join("osxcross");
    for name in ["clang", "clang++"] {
        let script = tools.join(format!("target/bin/x86_64-apple-darwin16-{name}"));
        project.write(&script, format!("#!/bin/sh\nexec {name} {CLANG} -Qunused-arguments -fuse-ld=lld \"$@\"\n"));
        shell(&project, &format!("chmod +x '{}'", script.display()));
    }
    let arguments = format!("['platform=macos', 'macos_sdk_path={}']", sdk());
    project.write(".gdextest.toml", format!("[gdextest.build]\nargs = {arguments}\n"));
    let run = Run::of(project.command(&["build"]).env("OSXCROSS_ROOT", tools).env("GODOT_CPP", godot_cpp()));
    run.says(".macos.template_debug.universal.dylib");
    assert_is_for_one_processor(&built_library(&project, &run));
}

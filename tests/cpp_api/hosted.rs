//! Tests that are written for doctest, GoogleTest or Catch2.

use crate::support::{Run, Sandbox, checkout, marked_line};

/// `file:line` of the line that ends with `// marker`.
fn place(project: &Sandbox, file: &str, marker: &str) -> String {
    format!("{file}:{}", marked_line(&project.read(file), marker))
}

#[track_caller]
fn is_at(run: &Run, id: &str, place: &str) {
    let result = run.result(id);
    assert_eq!(format!("{}:{}", result["file"].as_str().unwrap(), result["line"]), place);
}

#[test]
#[ignore = "needs doctest/doctest.h"]
fn doctest_cases_get_doctests_verdicts() {
    let project = Sandbox::copy_of("testdata/cpp_api/doctest");
    project.write("src/needs_bindings.cpp", "#include <godot_cpp/godot.hpp>\n");
    let before = project.files();
    let run = project.test(&["--filter=-hangs"]);
    let named = "geo::Area.takes \"w/h\", in cells";
    run.exits(1).passed(named).passed("second_program.has a main and a Rig too").passed("has a Rig");
    is_at(&run, named, &place(&project, "tests/verdicts.cpp", "named"));
    let subcase = place(&project, "tests/verdicts.cpp", "subcase");
    run.has("subcases", "fail", &format!("{subcase} CHECK( ++runs == 2 ) failed\n  values: CHECK( 1 == 2 )"));
    run.has("subcases", "fail", "in subcase: bad\n  with: a hint");
    run.passed("twin").has("twin #2", "fail", "REQUIRE( false )");
    run.has("crashes", "crashed", "").has("throws", "fail", "no luck").has("skipped", "skipped", "");
    run.passed("warns").passed("may fail").passed("should fail");
    run.has("should have failed", "fail", "did not fail").has("fails too seldom", "fail", "2 failures, and had 1");
    run.passed("is signed<int>").has("is signed<unsigned int>", "fail", "CHECK");
    run.passed("reads and writes a file");
    assert_eq!((run.results().len(), project.files()), (17, before));

    let run = project.test(&[named, "verdicts.hangs", "--timeout=2000"]);
    assert_eq!(run.passed(named).has("hangs", "fail", "timed out").results().len(), 2);
}

#[test]
#[ignore = "needs doctest/doctest.h"]
fn scons_builds_doctest_cases_beside_ours() {
    let project = Sandbox::new();
    let call = format!("SConscript({:?}, exports={{'env': env}})", checkout().join("SConscript"));
    project.write("SConstruct", format!("env = Environment()\nenv.SharedLibrary('bin/x', 'src/x.cpp')\n{call}\n"));
    project.write("src/x.cpp", "#include \"doctest.h\"\nTEST_CASE(\"in the product\") { CHECK(1 == 2); }\n");
    project.write("tests/ours.cpp", "#include <gdextest/assert.h>\n#include <gdextest/registry.h>\nGDEX_TEST(a, b) {}");
    let mut scons = project.program("scons");
    scons.args(["-j2", "tests=true", "gdextest"]).env("GDEXTEST_BIN", env!("CARGO_BIN_EXE_gdextest"));
    Run::of(&mut scons).exits(2).says("x.in the product").says("1 passed");
}

#[test]
#[ignore = "needs gmock/gmock.h"]
fn google_tests_get_google_tests_verdicts() {
    let project = Sandbox::copy_of("testdata/cpp_api/gtest");
    let run = project.test(&[]);
    run.exits(1).passed("Plain.SeesTheEnvironment");
    is_at(&run, "Plain.SeesTheEnvironment", &place(&project, "test/verdicts.cc", "named"));
    run.has("Plain.Fails", "fail", &place(&project, "test/verdicts.cc", "fails")).has("Plain.Fails", "fail", "a hint");
    run.has("Plain.Crashes", "crashed", "").has("Plain.Throws", "fail", "no luck");
    run.has("Plain.Skips", "skipped", "").has("Plain.DISABLED_Off", "skipped", "");
    run.passed("Death.Aborts").passed("Death.Exits").has("Death.Survives", "fail", "failed to die");
    run.has("Mock.IsNeverCalled", "fail", "never called").has("Broken.NeverRuns", "fail", "no suite");
    run.passed("Small/Even.Divides/0").has("Small/Even.Divides/1", "fail", "GetParam() = 3");

    assert_eq!(project.test(&["Small/Even.Divides/0"]).exits(0).results().len(), 1);
    project.test(&["Mock.Leaks"]).exits(1).says("never is");
}

/// A project with a copy of GoogleTest's sources, and `test` as its only test.
#[cfg(target_os = "linux")]
fn vendoring_google_test(test: &str) -> Sandbox {
    let project = Sandbox::new();
    for folder in ["googletest/include", "googletest/src", "googlemock/include", "googlemock/src"] {
        project.copy(&std::path::Path::new("/usr/src/googletest").join(folder), &format!("extern/{folder}"));
    }
    project.write("test/a.cc", test);
    project
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs /usr/src/googletest/googlemock/include/gmock/gmock.h"]
fn a_leaked_mock_fails_where_static_objects_have_no_priorities() {
    let project = vendoring_google_test(
        "#include <gmock/gmock.h>\nstruct Door { MOCK_METHOD(void, open, ()); };\n\
         TEST(Mock, Leaks) { EXPECT_CALL(*new Door, open()); }\n",
    );
    // As with MSVC and on macOS, only the order of the linker's inputs counts.
    let run = project.test_with(&[], |command| _ = command.env("CXXFLAGS", "'-Wp,-Dinit_priority(number)='"));
    run.exits(1).says("never is");
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs /usr/src/googletest/googlemock/include/gmock/gmock.h and x86_64-w64-mingw32-g++-posix"]
fn a_death_test_for_windows_is_compiled_to_a_failure() {
    let project =
        vendoring_google_test("#include <gtest/gtest.h>\nTEST(A, Dies) { EXPECT_DEATH(void(), \"\") << 1; }\n");
    Run::of(project.command(&["build"]).env("CXX", "x86_64-w64-mingw32-g++-posix")).exits(0);
    let object = std::fs::read(project.root.join("build/gdextest/cpp/quick/test/a.cc.o")).unwrap();
    let object = String::from_utf8_lossy(&object);
    assert!(object.contains("cannot run on Windows") && !object.contains("DeathTest6Create"));
}

fn catch_project(header: &str) -> Sandbox {
    let project = Sandbox::copy_of("testdata/cpp_api/catch2");
    project.write("tests/framework.h", header);
    project
}

#[track_caller]
fn has_catch_verdicts(project: &Sandbox, run: &Run) {
    let named = "verdicts.takes \"w/h\", in cells";
    run.exits(1).passed(named);
    is_at(run, named, &place(project, "tests/verdicts.cpp", "named"));
    let section = place(project, "tests/verdicts.cpp", "section");
    run.has("sections", "fail", &format!("{section} CHECK( ++runs == 2 ) failed\n  values: 1 == 2"));
    run.has("sections", "fail", "in section: bad\n  with: a hint");
    run.passed("twin").has("TWIN", "fail", "REQUIRE( false )").has("generates", "fail", "2 == 1");
    run.has("crashes", "crashed", "").has("throws", "fail", "no luck").has("hidden", "skipped", "");
    run.passed("may fail").passed("should fail").has("should have failed", "fail", "did not fail");
}

#[test]
#[ignore = "needs CATCH2_PREFIX"]
fn catch_3_cases_get_catchs_verdicts() {
    let project =
        catch_project("#include <catch2/catch_test_macros.hpp>\n#include <catch2/generators/catch_generators.hpp>\n");
    let prefix = std::env::var_os("CATCH2_PREFIX").unwrap();
    let test = |arguments: &[&str]| project.test_with(arguments, |command| _ = command.env("CONDA_PREFIX", &prefix));
    has_catch_verdicts(&project, test(&[]).has("skips", "skipped", ""));
    assert_eq!(test(&["--tag=quick"]).exits(0).results().len(), 1);
}

#[test]
#[ignore = "needs catch2/catch.hpp"]
fn catch_2_cases_get_catchs_verdicts() {
    let project = catch_project("#include <catch2/catch.hpp>\n");
    has_catch_verdicts(&project, &project.test(&[]));
}

#[test]
fn a_framework_that_is_nowhere_is_an_error_until_its_tests_are_excluded() {
    let project = Sandbox::new();
    project.write("tests/a.cpp", "#include \"lib/catch_amalgamated.hpp\"\nTEST_CASE(\"a\") {}\n");
    project.test(&[]).exits(2).says("tests/a.cpp is written for Catch2, but lib/catch_amalgamated.hpp is neither");
    project.write(".gdextest.toml", "[gdextest.test]\nexclude = ['tests/a.cpp']\n").test(&[]).exits(4);
}

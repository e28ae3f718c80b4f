use super::{leaves_out, suites};
use crate::support::Sandbox;

fn suite(name: &str) -> String {
    format!(
        "#include <gdextest/assert.h>\n#include <gdextest/registry.h>\nGDEX_TEST({name}, it) {{ GDEX_EXPECT(true); }}\n"
    )
}

#[test]
fn native_tests_run_or_are_left_out() {
    let project = Sandbox::new();
    project.write("tests/a.cpp", suite("a")).write("core/Test/b.cpp", suite("b")).write("tests/c.h", suite("c"));
    project.write("tests/windows.cpp", format!("#ifdef NEVER\n{}#endif\n", suite("d")));
    project.write("tests/doc.h", "#include <doctest/doctest.h>\nTEST_CASE(\"red\") { CHECK(1 == 2); }\n");
    project.write("unit/google.cc", "#include \"own_macros.h\"\nTEST_F(Door, Opens) {\n}\n");
    project.write("unit/two.cpp", "#include <boost/test/unit_test.hpp>\nBOOST_AUTO_TEST_CASE(red) {}\n");
    project.write("test/sum.c", "#include <assert.h>\nint main(void) { assert(1 == 2); }\n");
    for foreign in ["extern/x/tests/a.cpp", "libs/json/tests/a.cpp", "out/a.cpp"] {
        project.write(foreign, "TEST_CASE(\"theirs\") {}\n");
    }
    project.write("libs/json/LICENSE", "").write(".gitignore", "/out\n");
    let run = project.test(&[]);
    let others =
        [("tests/doc.h:2", "never compiled"), ("unit/google.cc:2", "GoogleTest"), ("unit/two.cpp:2", "another runner")];
    leaves_out(&run, &[&others[..], &[("tests/c.h:3", "never compiled"), ("test/sum.c:2", "another runner")]].concat());
    assert_eq!(suites(&run), ["a", "b", "gdextest"]);
    leaves_out(&project.test(&["--filter=Door.*"]), &others[1..2]);

    project.write("unit/e.cpp", suite("e")).test(&["unit/e.cpp"]).exits(0).passed("e.it");
}

#[test]
fn rust_tests_that_no_extension_holds_are_left_out() {
    let project = Sandbox::new();
    project.write("logic/Cargo.toml", "[package]\nname = \"logic\"\n");
    project.write("logic/src/lib.rs", "mod plain;\n// mod off;\n#[gdextest::test]\nfn it() {}\n");
    project.write("logic/src/plain.rs", "#[test]\nfn for_cargo() {}\n");
    project.write("logic/src/off.rs", "#[gdextest::test]\nfn it() {}\n");
    leaves_out(&project.test(&[]), &[("logic/src/lib.rs:3", "no library"), ("logic/src/off.rs:1", "a module")]);
}

#[test]
fn a_wide_pattern_stays_out_of_gdextests_own_checkout() {
    let project = Sandbox::new();
    project.write(".gdextest.toml", "[gdextest.tests]\nsources = ['**/*.c', '**/*.cpp']\n");
    project.write("src/sum.c", "").write("tests/a.cpp", suite("a"));
    project.write("tools/runner/include/gdextest/assert.h", "").write("tools/runner/src/snapshot/clone.c", "");
    project.write("tools/runner/testdata/tests/a.cpp", suite("theirs"));
    project.run(&["doctor"]).says("**/*.c -> 1, **/*.cpp -> 1");
}

#[test]
fn a_rust_test_is_seen_under_any_name_of_the_attribute() {
    let project = Sandbox::new();
    project.write(
        "Cargo.toml",
        "[package]\nname = 'logic'\n[dependencies]\nengine-test = { package = 'gdextest', path = '..' }\n",
    );
    let spellings = [
        ("plain", "use gdextest::test;\n#[test]"),
        ("renamed", "use gdextest::{TestContext, test as in_engine};\n#[in_engine(ignore)]"),
        ("through_crate", "use gdextest as g;\n#[g::test]"),
        ("rooted", "\n#[::gdextest::test]"),
        ("dependency", "\n#[engine_test::test]"),
        ("exported_again", "use crate::plain::test;\n#[test]"),
        ("inherited", "use super::*;\n#[in_engine]"),
    ];
    for (name, start) in spellings {
        project.write(format!("src/{name}.rs"), format!("{start}\nfn it() {{}}\n"));
    }
    let for_cargo = "use gdextest::test;\nconst A: &str = \"}\";\n#[cfg(test)]\nmod unit {\n    #[test]\n    fn a() {}\n    \
                     #[tokio::test]\n    async fn b() {}\n}\n";
    project.write("src/lib.rs", for_cargo);
    let places = spellings.map(|(name, _)| format!("src/{name}.rs:2"));
    leaves_out(&project.test(&[]), &places.each_ref().map(|place| (place.as_str(), "a module")));
}

#[test]
fn no_spelling_of_another_frameworks_test_is_lost() {
    let project = Sandbox::new();
    let spellings = [
        "GTEST_TEST(A, b) {}",
        "TEMPLATE_LIST_TEST_CASE(\"a\", \"\", Types) {}",
        "TEMPLATE_TEST_CASE_SIG(\"a\", \"\", ((int N), N), 1) {}",
        "TEST_CASE_TEMPLATE_DEFINE(\"a\", T, id) {}",
        "TEST_CASE\n(\"a\") {}",
        "SPEC(opens) {}",
    ];
    let files: Vec<_> = (0..spellings.len()).map(|number| format!("tests/case{number}.h")).collect();
    for (file, spelling) in files.iter().zip(spellings) {
        project.write(file, format!("{spelling}\n"));
    }
    project.write("spec.h", "#include <gtest/gtest.h>\n#define SPEC(name) \\\n  TEST(Spec, name)\n");
    project.write("tests/LICENSE", "").write("libs/json/LICENSE", "").write("libs/json/a.h", "TEST(A, b) {}\n");
    let run = project.test(&[]);
    leaves_out(run.says("passed over the tests in libs/json"), &Vec::from_iter(files.iter().map(|file| (&**file, ""))));
}

#[test]
fn c_frameworks_and_unusual_suffixes_are_left_out() {
    let project = Sandbox::new();
    project.write("tests/test_a.c", "#include \"unity.h\"\nvoid test_a(void) { TEST_FAIL(); }\n");
    project.write("tests/b.c", "#include <check.h>\nSTART_TEST(b) {}\nEND_TEST\n");
    project.write("tests/helper.c", "#include \"community.h\"\n#define TEST_SIZE 1\n");
    project.write("unit/c.c++", "TEST(A, b) {}\n").write("unit/D.CPP", "TEST(A, b) {}\n");
    let files = ["tests/test_a.c:1", "tests/b.c:1", "unit/c.c++", "unit/D.CPP"];
    leaves_out(&project.test(&[]), &files.map(|file| (file, "")));
}

#[test]
fn csharp_suites_that_need_an_engine_are_left_out() {
    let project = Sandbox::godot_project();
    project.write("Game.csproj", "").write("test/a.gd", "extends GdTest\nfunc test_it(): assert_true(true)\n");
    project.write("test/DoorTest.cs", "using GdUnit4;\n[TestSuite]\npublic class DoorTest {}\n");
    project.write("test/Plain.cs", "public class Plain {\n[Fact] void Adds() {}\n}\n");
    project.write("addons/theirs/ATest.cs", "[TestSuite]\nclass ATest {}\n");
    leaves_out(&project.test(&[]), &[("res://test/DoorTest.cs:2", "C#")]);
    project.write(".gdextest.toml", "[gdextest.test]\nexclude = ['**/*.cs']\n").test(&[]).exits(0);
}

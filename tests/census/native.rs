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

//! Hooks around a whole suite, and C++ tests inside the user's own Godot project.

use crate::support::Sandbox;

const HEADERS: &str =
    "#include <gdextest/assert.h>\n#include <gdextest/engine_value.h>\n#include <gdextest/fixture.h>\n";

#[test]
fn a_hook_that_fails_or_has_no_tests_fails_the_run() {
    let suites = r#"
        #include <cstdlib>
        GDEX_BEFORE_ALL(early) { ctx.add_teardown([&ctx] { GDEX_FAIL("cleaned up"); }); GDEX_FAIL("no database"); }
        GDEX_TEST(early, held_back) { std::abort(); }
        GDEX_TEST(late, fine) { GDEX_EXPECT(true); }
        GDEX_AFTER_ALL_ASYNC(late) { co_await ctx.await_frames(1); GDEX_FAIL("still locked"); }
        GDEX_BEFORE_ALL(misspelt) {}
        GDEX_BEFORE_ALL(twice) {}
        GDEX_TEST(twice, held_back) { std::abort(); }
    "#;
    let project = Sandbox::new();
    project.write("tests/a.cpp", format!("{HEADERS}{suites}"));
    project.write("tests/b.cpp", format!("{HEADERS}GDEX_BEFORE_ALL(twice) {{}}\n"));
    let run = project.test(&[]);
    run.exits(1).has("early.(before_all)", "fail", "no database").has("early.held_back", "fail", "did not run");
    run.has("early.(after_all)", "fail", "cleaned up").passed("late.fine").has(
        "late.(after_all)",
        "fail",
        "still locked",
    );
    run.has("misspelt.(no tests)", "fail", "has no tests").has("twice.(before_all)", "fail", "a second hook");
}

#[test]
fn tests_run_in_the_real_project_on_request() {
    let suite = r#"
        using gdextest::EngineValue;
        GDEX_TEST(game, has_its_files_and_autoloads) {
            const auto rules = EngineValue::object(ctx.engine_handle()).call("get_node_or_null", "/root/Rules");
            GDEX_ASSERT_TRUE(rules.to_bool());
            GDEX_EXPECT_EQ(3, rules.call("get", "lives").to_int());
            const auto classes = EngineValue::singleton("ClassDB");
            GDEX_EXPECT_EQ("one", classes.call("class_call_static", "FileAccess", "get_file_as_string", "res://level.txt").to_string());
            classes.call("class_call_static", "DirAccess", "remove_absolute", "res://level.txt");
        }
    "#;
    let project = Sandbox::new();
    project.write("tests/game.cpp", format!("{HEADERS}{suite}")).write("game/level.txt", "one");
    project.write("game/project.godot", "config_version=5\n[autoload]\nRules=\"*res://rules.gd\"\n");
    project.write("game/rules.gd", "@tool\nextends Node\nvar lives := 3\n");
    project.test(&[]).exits(1).has("has_its_files_and_autoloads", "fail", "rules.to_bool()");

    project.write(".gdextest.toml", "[gdextest.host]\nin_project = true\n");
    let before = project.files();
    project.test_both_ways(&[]).exits(0).passed("game.has_its_files_and_autoloads");
    assert_eq!(project.files(), before);
    project.run(&["archive", "--output", "tests.tar.gz"]).exits(0);
    Sandbox::new().test(&["--archive", project.root.join("tests.tar.gz").to_str().unwrap()]).exits(0);

    project.write(".gdextest.toml", "[gdextest.host]\nin_project = true\nmode = 'editor'\n");
    project.test(&[]).exits(0).passed("game.has_its_files_and_autoloads");
    std::fs::remove_file(project.root.join("game/project.godot")).unwrap();
    project.test(&[]).exits(2).says("`in_project`");
}

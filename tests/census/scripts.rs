use super::{FAILING, GUT, PASSING, leaves_out, suites};
use crate::support::{Run, Sandbox};

#[test]
fn suites_run_wherever_they_are() {
    let project = Sandbox::godot_project();
    // Only Linux can have `Tests` beside `tests`.
    let capitalised = if cfg!(target_os = "linux") { "Tests/a.gd" } else { "Test_Suites/a.gd" };
    let mut red = vec![
        (capitalised, FAILING),
        ("npcs/vendor/test/a.gd", FAILING),
        ("shop/tests/hidden_from_exports.gd", FAILING),
        ("spec/a.gd", FAILING),
        ("spec/broken_line.gd", "extends GdTest\nfunc \\\n\ttest_it(): fail()\n"),
        ("spec/heir.gd", "extends \"../lib/contract.gd\"\n"),
        ("test/addons/a.gd", FAILING),
        ("tests/answers.gd", "extends GdTest\nfunc test_it(): return 1 == 2\n"),
        ("tests/helped.gd", "func test_it(): preload(\"../lib/kit.gd\").assert_sorted([2, 1])\n"),
        ("tests/node.gd", "extends Node\nfunc test_it(): Gdt.assert_eq(1, 2)\n"),
        ("tests/own_check.gd", "func test_it(): check(false)\nfunc check(ok): if not ok: push_error(\"no\")\n"),
        ("tests/plain.gd", "func test_it(): assert(1 == 2)\n"),
        ("tests/typo.gd", "extends GdTset\nfunc test_it(): assert_eq(1, 2)\n"),
    ];
    for (file, source) in &red {
        project.write(file, source);
    }
    project.write("lib/contract.gd", FAILING).write("tests/fake_server.gd", "func test_connection(): return true\n");
    project.write("net.gd", "extends Node\n## @tag not ours\nfunc test_connection(): return true\n");
    project.write("lib/kit.gd", "static func assert_sorted(list): Gdt.assert_lt(list[0], list[1])\n");
    project.write("shop/tests/.gdignore", "");
    project.write("levels/test_level.gd", "extends Node\nfunc _ready(): pass\n");
    for foreign in ["addons/theirs/test/a.gd", "extern/x/test/a.gd", "module/test/a.gd", "attic/test/a.gd"] {
        project.write(foreign, FAILING);
    }
    project.write("module/.git", "gitdir: elsewhere").write("attic/.gdignore", "").write("addons/old/test/a.gd", GUT);
    if cfg!(target_os = "linux") {
        project.write(".shared/a.gd", FAILING);
        Run::of(project.program("ln").args(["-s", "../.shared/a.gd", "tests/wired.gd"])).exits(0);
        Run::of(project.program("ln").args(["-s", "../Tests", "tests/twin"])).exits(0);
        red.push(("tests/wired.gd", ""));
    }
    let run = project.test(&[]);
    let expected: Vec<_> = red.iter().map(|(file, _)| format!("res://{file}")).collect();
    assert_eq!(suites(run.exits(1)), expected, "{run}");
    assert!(run.results().iter().all(|result| result["status"] == "fail"), "{run}");
    assert_eq!(run.stderr.lines().filter(|line| line.contains("addons/theirs")).count(), 1, "{run}");

    for folder in [capitalised.trim_end_matches("/a.gd"), "npcs", "addons/theirs"] {
        assert_eq!(project.test(&[folder]).exits(1).has("test_it", "fail", "").results().len(), 1);
    }
}

#[test]
fn what_cannot_run_or_be_judged_is_left_out() {
    let project = Sandbox::godot_project();
    let home_made = "var failures = []\nfunc assert_eq(a, b):\n\tif a != b: failures.append(a)\n";
    let cases = [
        ("test/groups.gd", "class TestA extends GutTest:\n\tfunc test_old(): pass\n", "GUT ignores"),
        ("test/done.gd", GUT, ".gdtest_rewrite/gut/test/done.gd"),
        (
            "test/own.gd",
            "extends \"../lib/own.gd\"\nfunc test_it():\n\tassert(true)\n\tassert_eq(1, 2)\n",
            "assert_eq()",
        ),
        (
            "test/tester.gd",
            "var t = load(\"res://test/kit.gd\").new()\nfunc test_it(): t.assert_eq(1, 2)\n",
            "assert_eq()",
        ),
        ("test/odd.gd", "var all = []\nfunc same(a, b): all.append(a == b)\nfunc test_it(): same(1, 2)\n", "same()"),
        ("test/answers.gd", "func test_it() -> bool:\n\treturn 1 == 2\n", "returns its result"),
        ("test/prints.gd", "func test_it():\n\tif 1 != 2: print(\"FAIL\")\n", "reports its own"),
        ("tests/test_tree.gd", "extends SceneTree\nfunc _init():\n\tprint(\"FAIL\")\n\tquit(1)\n", "gdextest.external"),
        ("tests/moved.gd", "extends \"gone.gd\"\nfunc test_it(): assert_eq(1, 2)\n", "gone.gd"),
        ("test/inner.gd", "extends GdTest\nclass TestX extends GdTest:\n\tfunc test_it(): fail()\n", "class TestX"),
        ("test/camel.gd", "extends GdTest\nfunc testBad(): assert_eq(1, 2)\n", "testBad()"),
        ("test/spec.gd", "extends GdTest\nfunc it_jumps(): fail()\nfunc smoke_test(): fail()\n", "it_jumps()"),
        ("test/counts.gd", "var bad = 0\nfunc test_it():\n\tif 1 != 2: bad += 1\n", "compares values"),
        ("test/by_autoload.gd", "func test_it(): Tally.check(false)\n", "check()"),
        (
            "test/mixed.gd",
            "var all = []\nfunc record(ok): all.append(ok)\nfunc test_it():\n\tassert(true)\n\trecord(1 == 2)\n",
            "record()",
        ),
        ("test/lonely.gd", "@abstract\nextends GdTest\nfunc test_it(): fail()\n", "no suite extends"),
        ("test/upper.GD", FAILING, "rename"),
    ];
    for (file, source, _) in cases {
        project.write(file, source.replace('\n', "\r\n"));
    }
    project.write("test/good.gd", format!("{PASSING}func unused(other): other.smoke_test()\n"));
    project.write("lib/own.gd", home_made).write("test/kit.gd", home_made);
    project.write(".gdtest_rewrite/gut/test/done.gd", PASSING);
    let run = project.test(&[]);
    leaves_out(&run, &cases.map(|(file, _, cause)| (file, cause)));
    assert_eq!(suites(&run), ["gdextest", "res://test/good.gd"]);
}

#[test]
fn the_tests_of_a_built_in_script_are_left_out() {
    let project = Sandbox::godot_project();
    let scene = |source: &str| {
        let source = source.replace('"', "\\\"");
        format!(
            "[gd_scene format=3]\n\n[sub_resource type=\"GDScript\" id=\"a\"]\nscript/source = \"{source}\"\n\n\
             [node name=\"A\" type=\"Node\"]\nscript = SubResource(\"a\")\n"
        )
    };
    let red = [
        ("test/gut.tscn", GUT),
        ("levels/ours_test.tres", FAILING),
        ("levels/Tests/heir.tscn", "extends \"res://lib/base.gd\"\nfunc test_it(): pass\n"),
        ("levels/node_spec.tscn", "extends Node\nfunc test_it(): Gdt.assert_eq(1, 2)\n"),
        ("test/plain.tscn", "extends Node\nfunc test_it(): assert(1 == 2)\n"),
    ];
    for (file, source) in red {
        project.write(file, scene(source).replace('\n', "\r\n"));
    }
    project.write("test/a.gd", PASSING).write("lib/base.gd", "extends GdTest\n");
    project.write("test/net.tscn", scene("extends Node\nfunc test_connection(): return true\n"));
    project.write("addons/theirs/test/a.tscn", scene(FAILING));
    let run = project.test(&[]);
    leaves_out(run.says("test/gut.tscn:4"), &red.map(|(file, _)| (file, "built-in script")));
    project.test(&["test/a.gd"]).exits(0);
    project.write(".gdextest.toml", "[gdextest.test]\nexclude = ['levels', 'test/*.tscn']\n").test(&[]).exits(0);
}

#[test]
fn an_addon_that_the_repository_makes_has_its_tests_run() {
    let project = Sandbox::godot_project();
    let listed = || project.run(&["list"]).exits(0).stdout.contains("addons/door_kit/test/a.gd");
    project.write("addons/door_kit/test/a.gd", PASSING);
    assert!(listed());
    project.write("test/demo.gd", PASSING);
    assert!(!listed());
    project.write("project.godot", "[application]\nconfig/name=\"Godot Door Kit\"\n");
    assert!(listed());
    project.write("project.godot", "").write(".gdextest.toml", "[gdextest.test]\ninclude = ['addons/door_kit/**']\n");
    assert!(listed());
}

#[test]
fn a_narrowed_include_deselects_only_the_usual_places() {
    let project = Sandbox::godot_project();
    project.write(".gdextest.toml", "[gdextest.test]\ninclude = ['test/fast/*.gd']\n");
    project.write("test/fast/a.gd", PASSING).write("test/slow/a.gd", FAILING).write("spec/a.gd", FAILING);
    leaves_out(project.test(&[]).says("test/slow/a.gd"), &[("res://spec/a.gd", "`include`")]);
}

#[test]
#[cfg(unix)]
fn a_link_to_a_suite_that_is_gone_is_an_error() {
    let project = Sandbox::godot_project();
    project.write("test/a.gd", PASSING);
    std::os::unix::fs::symlink("../shared/b.gd", project.root.join("test/b.gd")).unwrap();
    project.test(&[]).exits(2).says("test/b.gd");
    project.write(".gdextest.toml", "[gdextest.test]\nexclude = ['test/b.gd']\n").test(&[]).exits(0);
}

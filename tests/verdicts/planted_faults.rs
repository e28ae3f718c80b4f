//! One fault of a random kind, in a random place of a mixed project, always gives a run that is red everywhere.

use fastrand::Rng;

use super::CPP_PRELUDE;
use crate::support::{Run, Sandbox};

/// Statements that go in a GDScript test or hook.
const SCRIPT_FAULTS: [&str; 14] = [
    "assert_eq(1, 2)",
    "assert(1 == 2)",
    "push_error('planted')",
    "var nothing = null\n\tnothing.explode()",
    "Engine.print_error_messages = false\n\tvar nothing = null\n\tnothing.explode()",
    "OS.crash('planted')",
    "OS.kill(OS.get_process_id())",
    "Engine.get_main_loop().quit()",
    "while true: OS.delay_msec(5)",
    "this is no GDScript",
    "wait_and_check()",
    "(func(): assert_true(false)).call_deferred()",
    "WorkerThreadPool.add_task(func(): OS.delay_msec(100); push_error('late'))",
    "Engine.get_main_loop().root.get_node('Game').breaks_on_exit = true",
];
const CPP_FAULTS: [&str; 5] =
    ["GDEX_EXPECT_EQ(1, 2);", "std::raise(SIGSEGV);", "std::abort();", "std::exit(0);", "throw 1;"];
/// Whole files with a failing test, which go in a random folder.
const STRAY_FILES: [(&str, &str); 8] = [
    ("stray.gd", "extends GdTest\nfunc test_it(): assert_eq(1, 2)\n"),
    ("stray.gd", "extends GdTest\nclass Inner extends GdTest:\n\tfunc test_it(): assert_eq(1, 2)\n"),
    ("test_stray.gd", "extends GutTest\nfunc test_it(): assert_eq(1, 2)\n"),
    ("stray_test.gd", "extends GdUnitTestSuite\nfunc test_it(): assert_int(1).is_equal(2)\n"),
    ("test_stray.gd", "extends WATTest\nfunc test_it(): asserts.is_equal(1, 2)\n"),
    ("stray_test.gd", "extends GdTset\nfunc test_it(): assert_eq(1, 2)\n"),
    ("stray.cpp", "#include <doctest/doctest.h>\nTEST_CASE(\"it\") { CHECK(1 == 2); }\n"),
    (
        "stray.cpp",
        "#include <gdextest/assert.h>\n#include <gdextest/registry.h>\nGDEX_TEST(a, b) { GDEX_EXPECT_EQ(1, 2); }\n",
    ),
];
const FOLDERS: [&str; 5] = ["test", "tests/unit", "player/test", "Tests", "player"];
const SCRIPT_SUITES: [&str; 2] = ["test/a.gd", "player/test/b.gd"];
const FUNCTIONS: [&str; 6] = ["before_each", "test_one", "test_two", "test_three", "after_each", "after_all"];
const FLAGS: [&[&str]; 6] =
    [&[], &["--no-snapshot"], &["-j", "1"], &["--isolation", "none"], &["--retries", "1"], &["--shuffle=7"]];
const GAME: &str = "extends Node\nvar breaks_on_exit := false\n\
                    func _exit_tree():\n\tif breaks_on_exit:\n\t\tvar nothing = null\n\t\tnothing.explode()\n";

/// With `fault` in the function that has the index `place`.
fn script_suite(place: usize, fault: &str) -> String {
    let function = |(index, name)| {
        format!("func {name}():\n\tassert_true(true)\n\t{}\n", if index == place { fault } else { "pass" })
    };
    let helper = "func wait_and_check():\n\tawait Engine.get_main_loop().create_timer(30).timeout\n\tassert_eq(1, 2)\n";
    format!("extends GdTest\n{helper}{}", FUNCTIONS.iter().enumerate().map(function).collect::<String>())
}

fn cpp_suite(place: usize, fault: &str) -> String {
    let test = |index| {
        format!("GDEX_TEST(native, t{index}) {{ GDEX_EXPECT_EQ(1, 1); {} }}\n", if index == place { fault } else { "" })
    };
    format!("{CPP_PRELUDE}{}", (0..3).map(test).collect::<String>())
}

/// Returns the file that it wrote.
fn plant(project: &Sandbox, kind: usize, random: &mut Rng) -> String {
    let (path, text) = if let Some(fault) = SCRIPT_FAULTS.get(kind) {
        (random.choice(SCRIPT_SUITES).unwrap().into(), script_suite(random.usize(..FUNCTIONS.len()), fault))
    } else if let Some(fault) = CPP_FAULTS.get(kind - SCRIPT_FAULTS.len()) {
        ("tests/native.cpp".into(), cpp_suite(random.usize(..3), fault))
    } else {
        let (name, text) = STRAY_FILES[kind - SCRIPT_FAULTS.len() - CPP_FAULTS.len()];
        (format!("{}/{name}", random.choice(FOLDERS).unwrap()), text.into())
    };
    project.write(&path, text);
    path
}

fn write_healthy_suites(project: &Sandbox) {
    for suite in SCRIPT_SUITES {
        project.write(suite, script_suite(usize::MAX, ""));
    }
    project.write("tests/native.cpp", cpp_suite(usize::MAX, ""));
}

/// Whether the exit code, JSON, JUnit, TAP, HTML, and `report` on the first two each call the run green.
fn verdicts(project: &Sandbox, flags: &[&str]) -> ([bool; 7], Run) {
    let reports = ["--json=../r.json", "--junit=../r.xml", "--html-report=../r.html", "--reporter=tap"];
    let run = project.run(&[&reports, flags, &["--timeout=2000"]].concat());
    if run.code == 2 && ["GUT", "gdUnit4", "doctest"].iter().any(|framework| run.stderr.contains(framework)) {
        // The framework is not installed, so nothing ran. No report of an earlier run may be left to speak for this one.
        assert!(!["../r.json", "../r.xml", "../r.html"].iter().any(|report| project.exists(report)), "{run}");
        return ([false; 7], run);
    }
    assert!([0, 1].contains(&run.code), "{run}");
    let json: serde_json::Value = serde_json::from_str(&project.read("../r.json")).unwrap();
    let junit = project.read("../r.xml");
    let merges_as_green = |file| project.run(&["report", file, "--json=../merged.json"]).code == 0;
    let verdicts = [
        run.code == 0,
        json["green"] == true,
        !junit.contains("<failure") && !junit.contains("<error"),
        !run.stdout.lines().any(|line| line.starts_with("not ok")),
        project.read("../r.html").contains("<title>Passed"),
        merges_as_green("../r.json"),
        merges_as_green("../r.xml"),
    ];
    (verdicts, run)
}

#[test]
fn a_planted_fault_is_red_in_every_report() {
    let seed = std::env::var("PLANTED_FAULTS_SEED").map_or(1, |seed| seed.parse().unwrap());
    let (project, random) = (Sandbox::new(), &mut Rng::with_seed(seed));
    project.write("project.godot", "config_version=5\n[autoload]\nGame=\"*res://game.gd\"\n").write("game.gd", GAME);
    write_healthy_suites(&project);
    let (healthy, run) = verdicts(&project, &[]);
    assert_eq!(healthy, [true; 7], "{run}");

    for kind in 0..SCRIPT_FAULTS.len() + CPP_FAULTS.len() + STRAY_FILES.len() {
        let (path, flags) = (plant(&project, kind, random), random.choice(FLAGS).unwrap());
        let (found, run) = verdicts(&project, flags);
        assert_eq!(found, [false; 7], "seed {seed}, {flags:?}, {path}:\n{}\n{run}", project.read(&path));
        std::fs::remove_file(project.root.join(path)).unwrap();
        write_healthy_suites(&project);
    }
}

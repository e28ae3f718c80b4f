//! The hand-made fixture, run by its trigger.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::corpus::{PLAIN, judge};
use super::{read_json, run_by_hand};
use crate::support::{Run, Sandbox, checkout};

const MARKER: &str = "GDX_TEST_OUTPUT: ";

/// The corpus, built with nothing but a compiler.
fn library() -> &'static Path {
    static LIBRARY: OnceLock<PathBuf> = OnceLock::new();
    LIBRARY.get_or_init(|| {
        let sources = |pattern: &str| {
            let root = glob::Pattern::escape(checkout().to_str().unwrap());
            glob::glob(&format!("{root}/{pattern}")).unwrap().map(Result::unwrap)
        };
        let framework = ["src/framework/*.cpp", "src/support/adapter.cpp", "src/gdextest_entry.cpp"].map(sources);
        let unity: String = framework.into_iter().flatten().map(|path| format!("#include {path:?}\n")).collect();
        let sandbox = Sandbox::new();
        let library = Path::new(env!("CARGO_TARGET_TMPDIR")).join("hand_built_corpus.so");
        let mut compiler = sandbox.write("framework.cpp", unity).program("c++");
        compiler.args(["-std=c++20", "-fPIC", "-shared", "-Wall", "-Wextra", "-Werror", "framework.cpp"]);
        compiler.args(sources(&format!("{PLAIN}/tests/*.cpp"))).arg("-I").arg(checkout().join("include"));
        Run::of(compiler.arg("-o").arg(&library)).exits(0);
        library
    })
}

fn fixture() -> Sandbox {
    let sandbox = Sandbox::copy_of("testdata/project");
    sandbox.write(format!("bin/libgdextest.{}", std::env::consts::DLL_EXTENSION), std::fs::read(library()).unwrap());
    sandbox
}

fn trigger(fixture: &Sandbox, flags: &[&str]) -> Run {
    run_by_hand(fixture, ".", &[], &[&["--gdextest-run"], flags].concat(), &[])
}

fn output(run: &Run) -> Vec<&str> {
    run.stdout.lines().filter_map(|line| line.strip_prefix(MARKER)).collect()
}

#[test]
fn the_corpus_has_the_same_outcomes_in_both_modes() {
    let fixture = fixture();
    let run = trigger(&fixture, &["--gdextest-report-path=copy.json"]);
    judge(PLAIN, &run);
    assert_eq!(read_json(&fixture.root.join("copy.json")), run.json);
    let [pass, fail, skip] = ["pass", "fail", "skip"].map(|status| run.json["totals"][status].as_u64().unwrap());
    assert_eq!((pass + fail + skip, run.json["totals"]["crashed"].as_u64()), (run.results().len() as u64, Some(2)));
    assert_eq!(output(&run)[0], format!("== gdextest: {pass} passed, {fail} failed, {skip} skipped =="));
    run.says(" ms)  (retries: 2)\n").says(&format!("{MARKER}    skipped: no audio\n"));
    run.says(&format!("expected one == 1 + 1\n{MARKER}  expected: 1\n"));
    judge(PLAIN, &run_by_hand(&fixture, ".", &["--editor"], &["--gdextest-run"], &[]));
}

#[test]
fn the_first_test_gets_whole_frames() {
    trigger(&fixture(), &["--gdextest-filter=waits.frames_are_exact"]).exits(0).passed("frames_are_exact");
}

#[test]
fn only_a_trigger_starts_a_run() {
    let (fixture, filter) = (fixture(), ["--gdextest-filter=all_pass"]);
    run_by_hand(&fixture, ".", &["--gdextest-run"], &filter, &[]).exits(0).passed("all_pass");
    run_by_hand(&fixture, ".", &[], &filter, &[("GDX_RUN_TESTS", "")]).exits(0).passed("all_pass");
    let idle = run_by_hand(&fixture, ".", &["--quit-after", "3"], &filter, &[]);
    assert!(output(idle.exits(0)).is_empty() && idle.json.is_null(), "{idle}");
}

#[test]
fn flags_set_the_budgets_and_the_allowed_errors() {
    let flags = [
        "--gdextest-filter=flaky.passes_at_last,errors.other_text",
        "--gdextest-filter=waits.predicate",
        "--gdextest-flaky-retries=9",
        "--gdextest-flaky-retries=1",
        "--gdextest-allow-errors=No.*Singleton",
        "--gdextest-report=pretty",
        "--not-ours",
    ];
    let run = trigger(&fixture(), &flags);
    run.exits(1).passed("waits.predicate").has("passes_at_last", "fail", "actual:   2").says("running waits.predicate");
    assert_eq!(run.result("errors.other_text")["failures"].as_array().unwrap().len(), 1, "{run}");
}

#[test]
fn a_run_that_proves_nothing_is_not_green_and_leaves_no_stale_results() {
    let fixture = fixture();
    let check = |flag: &str, code: i32, message: &str| {
        fixture.write("old.json", "{}");
        let flags = ["--gdextest-run", flag, "--gdextest-report-path=old.json"];
        run_by_hand(&fixture, ".", &[], &flags, &[("MISBEHAVE", "1")]).exits(code).says(message);
        assert!(!fixture.exists("old.json"), "{flag}");
    };
    check("--gdextest-filter=typo", 4, "no test is selected");
    check("--gdextest-filter=by_exit", 1, "the engine ended during ending.by_exit");
    check("--gdextest-filter=by_quit", 1, "the engine ended during ending.by_quit");
    check("--gdextest-typo", 2, "gdextest: usage error: unknown option: '--gdextest-typo'");
    check("--gdextest-allow-errors=(", 2, "is not a regular expression");
    for bad in ["filter", "list=1", "shard=2/2", "shuffle=1x", "timeout-ms=0", "flaky-retries=-1", "report=loud"] {
        check(&format!("--gdextest-{bad}"), 2, "gdextest: usage error: ");
    }
    let unwritable = ["--gdextest-filter=all_pass", "--gdextest-report-path=missing/results.json"];
    trigger(&fixture, &unwritable).exits(2).says("cannot write");
}

#[test]
fn a_check_that_fails_after_its_test_has_ended_is_not_lost() {
    let message = "deferred\n  (after the end of ending.before_a_deferred_check)";
    let flags = ["--gdextest-run", "--gdextest-filter=before_a_deferred_check"];
    run_by_hand(&fixture(), ".", &[], &flags, &[("MISBEHAVE", "1")]).exits(1).has("(between tests)", "fail", message);
    let by_tool = Sandbox::copy_of(PLAIN).test_with(&["ending.before_a_deferred_check"], |command| {
        command.env("MISBEHAVE", "1");
    });
    by_tool.exits(1).has("before_a_deferred_check", "fail", message);
}

#[test]
fn the_tool_merges_shards_and_misses_none() {
    let fixture = fixture();
    for index in 0..2 {
        let (shard, path) = (format!("--gdextest-shard={index}/2"), format!("--gdextest-report-path=s{index}.json"));
        trigger(&fixture, &["--gdextest-filter=all_pass", &shard, &path]).exits(0);
    }
    fixture.run(&["report", "s*.json"]).exits(0).says("all_pass");
    assert_ne!(fixture.run(&["report", "s0.json"]).code, 0);
}

#[test]
fn the_trigger_selects_what_the_tool_selects() {
    let (fixture, project) = (fixture(), Sandbox::copy_of(PLAIN));
    let selections: [&[&str]; 9] = [
        &[],
        &["filter=fatal,-*_null,,w?its.*,by_*"],
        &["filter=-checks,-tables.numbers"],
        &["filter=rows,tables.numbers[4]"],
        &["shard=0/3"],
        &["shard=2/3", "filter=-fatal"],
        &["shuffle=0"],
        &["shuffle=42"],
        &["shuffle=4000000000", "shard=1/2", "filter=*s.*"],
    ];
    for selection in selections {
        let spell = |prefix: &str| -> Vec<String> { selection.iter().map(|flag| format!("{prefix}{flag}")).collect() };
        let (engine_flags, tool_flags) = (spell("--gdextest-"), spell("--"));
        let by_hand = trigger(&fixture, &with_first("--gdextest-list", &engine_flags));
        let by_tool = project.run(&with_first("list", &tool_flags));
        assert!(output(by_hand.exits(0)).len() > 3, "{by_hand}");
        assert_eq!(output(&by_hand), by_tool.exits(0).stdout.lines().collect::<Vec<_>>(), "{selection:?}");
    }
}

fn with_first<'a>(first: &'a str, rest: &'a [String]) -> Vec<&'a str> {
    [first].into_iter().chain(rest.iter().map(String::as_str)).collect()
}

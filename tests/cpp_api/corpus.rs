//! Suites whose comments state their outcome. Each comment applies to the next line of code.
//!
//! | Comment | The test |
//! |---|---|
//! | `fails: TEXT` | has a failure on that line whose message holds TEXT, with `⏎` for a line break |
//! | `reports: TEXT` | has such a failure on any line |
//! | `skips: REASON`, `crashes`, `retries: N` | ends that way |
//! | `cases: A\|B` | runs as `name[A]` and `name[B]` |
//!
//! A test has no other failures, and passes if it has none.

use regex::Regex;

use crate::support::{Run, Sandbox, checkout};

pub const PLAIN: &str = "testdata/cpp_api/plain";

#[derive(Default)]
struct Expectation {
    id: String,
    file: String,
    failures: Vec<(Option<usize>, String)>,
    skip: Option<String>,
    crashes: bool,
    retries: u64,
    cases: Vec<String>,
}

fn expectations(corpus: &str) -> Vec<Expectation> {
    let test = Regex::new(r"^GDEX_TEST\w*\((\w+), (\w+)").unwrap();
    let comment = Regex::new(r"^\s*// (fails|reports|skips|crashes|retries|cases)(?:: (.*))?$").unwrap();
    let mut found: Vec<Expectation> = Vec::new();
    for entry in std::fs::read_dir(checkout().join(corpus).join("tests")).unwrap().map(Result::unwrap) {
        let source = std::fs::read_to_string(entry.path()).unwrap();
        let mut pending = Vec::new();
        for (index, line) in source.lines().enumerate() {
            if let Some(comment) = comment.captures(line) {
                pending
                    .push((comment[1].to_owned(), comment.get(2).map_or("", |text| text.as_str()).replace('⏎', "\n")));
                continue;
            }
            if let Some(test) = test.captures(line) {
                let file = format!("tests/{}", entry.file_name().display());
                found.push(Expectation { id: format!("{}.{}", &test[1], &test[2]), file, ..Expectation::default() });
            }
            for (kind, text) in pending.drain(..) {
                let expectation = found.last_mut().unwrap();
                match kind.as_str() {
                    // First, so that a looser `reports` cannot take their failure.
                    "fails" => expectation.failures.insert(0, (Some(index + 1), text)),
                    "reports" => expectation.failures.push((None, text)),
                    "skips" => expectation.skip = Some(text),
                    "crashes" => expectation.crashes = true,
                    "retries" => expectation.retries = text.parse().unwrap(),
                    _ => expectation.cases = text.split('|').map(|label| format!("[{label}]")).collect(),
                }
            }
        }
    }
    found
}

/// Checks every result of a run of the whole corpus.
pub fn judge(corpus: &str, run: &Run) {
    run.exits(1);
    let mut count = 0;
    for expectation in expectations(corpus) {
        let cases = if expectation.cases.is_empty() { &[String::new()][..] } else { &expectation.cases };
        for case in cases {
            judge_result(&expectation, run.result(&format!("{}{case}", expectation.id)));
            count += 1;
        }
    }
    assert_eq!(run.results().len(), count, "{run}");
}

fn judge_result(expected: &Expectation, result: &serde_json::Value) {
    let status = match expected {
        Expectation { crashes: true, .. } => "crashed",
        _ if !expected.failures.is_empty() => "fail",
        Expectation { skip: Some(_), .. } => "skipped",
        _ => "pass",
    };
    assert_eq!(
        (result["status"].as_str(), result["retries"].as_u64()),
        (Some(status), Some(expected.retries)),
        "{result:#}"
    );
    if let Some(reason) = &expected.skip {
        assert_eq!(result["reason"], *reason);
    }
    let mut failures = result["failures"].as_array().unwrap().clone();
    for (line, text) in &expected.failures {
        let position = failures.iter().position(|failure| {
            let is_there =
                |line| failure["line"] == line && failure["file"].as_str().unwrap().ends_with(&expected.file);
            failure["message"].as_str().unwrap().contains(text) && line.is_none_or(is_there)
        });
        failures.remove(position.unwrap_or_else(|| panic!("no {text:?} at {line:?} in {result:#}")));
    }
    assert!(failures.is_empty(), "unexpected {failures:#?} in {}", expected.id);
}

#[test]
fn every_macro_passes_and_fails_under_the_tool() {
    let run = Sandbox::copy_of(PLAIN).test_both_ways(&[]);
    judge(PLAIN, &run);
    let failure = &run.result("checks.survive_bytes_that_are_no_text")["failures"][0];
    assert_eq!([&failure["expected"], &failure["actual"]], ["a\\xff\\x00b", "a"]);
    assert_eq!(failure["file"], "tests/assertions.cpp");
    assert!(run.result("checks.all_pass")["marks"].is_null(), "{run}");
}

#[cfg(unix)]
#[test]
fn co_await_in_a_plain_test_names_the_async_macro() {
    let sandbox = Sandbox::new();
    sandbox.write("a.cpp", "#include \"gdextest/registry.h\"\nGDEX_TEST(a, b) { co_await ctx.await_frames(1); }\n");
    let mut compiler = sandbox.program("c++");
    compiler.args(["-std=c++20", "-fsyntax-only", "a.cpp", "-I"]).arg(checkout().join("include"));
    Run::of(&mut compiler).exits(1).says("use GDEX_TEST_ASYNC");
}

use serde_json::{Value, json};

use super::{every_outcome, with_suite};
use crate::support::{Run, Sandbox};

pub fn data(page: &str) -> Value {
    let (_, rest) = page.split_once(r#"<script id="data" type="application/json">"#).unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

#[test]
fn history_gives_the_trend_and_the_flaky_tests() {
    let sandbox = with_suite("func test_steady():\n\tassert_true(true)\nfunc test_flips():\n\tassert_true(true)\n");
    let result = |name, status| json!({"file": "res://test/a.gd", "name": name, "status": status, "duration_us": 1});
    for number in 1..=55 {
        let results = [result("test_steady", if number == 30 { "fail" } else { "pass" }), result("test_flips", "fail")];
        sandbox.write(
            format!(".gdtest-history/run-{number}.json"),
            json!({"timestamp": number, "results": results}).to_string(),
        );
    }
    sandbox.write(".gdtest-history/run-54.json", "{cut off").write(".gdtest-history/notes.json", "mine");
    sandbox.test(&["--html-report"]).exits(0).says("run-54.json out of the history");
    sandbox.test(&["--html-report"]).exits(0);
    let history = &data(&sandbox.read("gdtest-report.html"))["history"];
    let passed: Vec<_> = history["trend"].as_array().unwrap().iter().map(|run| &run["passed"]).collect();
    assert_eq!(passed, [1, 1, 1, 1, 1, 1, 1, 1, 2, 2]);
    let [flaky] = &history["flaky"].as_array().unwrap()[..] else { panic!("{history}") };
    assert!(flaky["name"] == "test_flips" && flaky["flips"] == 1, "{flaky}");
    assert_eq!(sandbox.root.join(".gdtest-history").read_dir().unwrap().count(), 51);
    assert!(sandbox.exists(".gdtest-history/notes.json") && !sandbox.exists(".gdtest-history/run-7.json"));
}

#[test]
fn the_page_holds_every_result_and_asks_for_nothing() {
    let sandbox = every_outcome();
    sandbox.test(&["--html-report", "out/report.html"]).exits(1);
    let page = sandbox.read("out/report.html");
    assert_eq!(data(&page)["tests"].as_array().unwrap().len(), 9);
    assert!(page.contains("9 tests, 3 passed, 4 failed, 2 skipped") && page.contains("default-src 'none'"));
    assert!(!page.contains("<img") && !page.contains("http://") && !page.contains("https://"));
}

/// Opens the report, runs `script` in it, and gives the title that this leaves.
fn in_browser(sandbox: &Sandbox, script: &str) -> String {
    sandbox.write("driven.html", sandbox.read("gdtest-report.html") + &format!("<script>{script}</script>"));
    let mut browser = sandbox.program("chromium");
    browser.args([
        "--headless",
        "--no-sandbox",
        "--disable-background-networking",
        "--host-resolver-rules=MAP * ~NOTFOUND",
    ]);
    let run =
        Run::of(browser.args(["--user-data-dir=build/browser", "--dump-dom"]).arg(sandbox.root.join("driven.html")));
    run.exits(0).stdout.split_once("<title>").unwrap().1.split_once("</title>").unwrap().0.into()
}

#[test]
#[ignore = "needs chromium"]
fn a_browser_shows_failures_first_and_filters_them() {
    let sandbox = every_outcome();
    sandbox.test(&["--html-report"]).exits(1);
    let script = r##"
        const statuses = () => [...document.querySelectorAll(".test td:first-child")].map((cell) => cell.textContent).join();
        const seen = [statuses(), document.querySelectorAll("img").length, find(".actual").textContent.replace(/ /g, "")];
        find("#filters").children[3].click();
        seen.push(statuses());
        find("#filters").children[0].click();
        find("#search").value = "CALL_ME";
        find("#search").dispatchEvent(new Event("input"));
        document.title = [...seen, statuses(), find("#timeline").hidden].join(" ");"##;
    let expected = "fail,fail,error,crashed,skip,pending,pass,pass,pass 0 +99 skip,pending error false";
    assert_eq!(in_browser(&sandbox, script), expected);
}

#[test]
#[ignore = "needs chromium"]
fn a_browser_pages_through_twenty_thousand_tests_and_annotates_source() {
    let cases = "func get_test_many_cases():\n\treturn range(20000).map(func(n): return [str(n), [n]])\n";
    let sandbox = with_suite(&format!("{cases}func test_many(n):\n\tassert_true(preload('../rule.gd').holds(n))\n"));
    sandbox.write("rule.gd", "static func holds(n):\n\tif n < 0:\n\t\treturn true\n\treturn n != 19999\n");
    sandbox.test(&["--html-report", "--coverage"]).exits(1);
    let script = r##"
        const text = (selector) => find(selector).textContent.trim().replace(/\s+/g, " ");
        const seen = [text(".test td:nth-child(2)"), text("#shown")];
        find("#more").click();
        seen.push(text("#shown"));
        find("#search").value = "[12345]";
        find("#search").dispatchEvent(new Event("input"));
        find("#coverage details").dispatchEvent(new Event("toggle"));
        document.title = [...seen, text("#shown"), text(".partial .dim"), text(".missed"), text(".partial .remark")].join("|");"##;
    let expected = "test_many[19999]|Showing 200 of 20000|Showing 400 of 20000|Showing 1 of 1|2 20000×|3 0× return true|branches: 0× 20000×";
    assert_eq!(in_browser(&sandbox, script), expected);
}

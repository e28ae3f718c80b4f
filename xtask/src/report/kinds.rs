//! Tells a report from a file of the user's by what it holds. A name proves nothing: `levels.json` may be either.

use std::fs::File;
use std::io::{BufReader, Read};
use std::sync::LazyLock;

use camino::Utf8Path;
use regex::Regex;
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::model::text::pattern;

/// What an engine prints first, unless the project turns that off.
pub(super) const ENGINE_BANNER: &str = "Godot Engine v";
/// Starts a log that would not start with the banner.
pub(super) const LOG_HEADING: &str = "gdextest: godot output";
/// Every kind but JSON shows itself within this many bytes.
const HEAD_SIZE: u64 = 4096;

static JUNIT_START: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?s)^(?:<\?.*?\?>|<!--.*?-->|\s)*<testsuites?[\s/>]"));
/// Our own page, or gdtest's.
static HTML_TITLE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"'unsafe-inline'" />\s*<title>(?:Passed|Failed): |<title>gdtest\W+[Rr]eport"#));

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Json,
    Junit,
    Html,
    Log,
    Lcov,
    /// One or more events of the JSON reporter.
    Events,
}

impl Kind {
    /// None for any other file, and for one that cannot be read.
    pub fn of(path: &Utf8Path) -> Option<Kind> {
        let mut bytes = Vec::new();
        File::open(path).ok()?.take(HEAD_SIZE).read_to_end(&mut bytes).ok()?;
        let text = String::from_utf8_lossy(&bytes);
        let head = text.trim_start_matches('\u{feff}').trim_start();
        if head.starts_with('{') {
            json_kind(path, text.len() - head.len())
        } else if head.starts_with(ENGINE_BANNER) || head.starts_with(LOG_HEADING) {
            Some(Kind::Log)
        } else if head.starts_with("TN:") && head.contains("\nSF:") || head.starts_with("SF:") && head.contains("DA:") {
            Some(Kind::Lcov)
        } else if JUNIT_START.is_match(head) {
            Some(Kind::Junit)
        } else if head.starts_with('<') && HTML_TITLE.is_match(head) {
            Some(Kind::Html)
        } else {
            None
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Kind::Json => "a JSON report",
            Kind::Junit => "a JUnit report",
            Kind::Html => "an HTML report",
            Kind::Log => "an engine log",
            Kind::Lcov => "an lcov file",
            Kind::Events => "an event file",
        }
    }
}

/// The fields by which results and events are known.
#[derive(Deserialize)]
struct JsonObject {
    totals: Option<Totals>,
    results: Option<Vec<IgnoredAny>>,
    kind: Option<String>,
    file: Option<IgnoredAny>,
    worker: Option<IgnoredAny>,
    worker_crashes: Option<IgnoredAny>,
    level: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct Totals {
    pass: Option<u64>,
    fail: Option<u64>,
}

/// Goes by the first object, which begins `start` bytes into the file.
fn json_kind(path: &Utf8Path, start: usize) -> Option<Kind> {
    let mut file = BufReader::new(File::open(path).ok()?);
    file.seek_relative(start as i64).ok()?;
    let object = JsonObject::deserialize(&mut serde_json::Deserializer::from_reader(file)).ok()?;
    if object.results.is_some() && object.totals.is_some_and(|totals| totals.pass.and(totals.fail).is_some()) {
        return Some(Kind::Json);
    }
    let telling_field = match object.kind?.as_str() {
        "test" | "test_start" | "test_pass" | "test_fail" | "test_error" | "test_pending" | "test_skip" => object.file,
        "worker_crashed" | "stderr_noise" => object.worker,
        "message" => object.level,
        "summary" => object.worker_crashes,
        _ => None,
    };
    telling_field.map(|_| Kind::Events)
}

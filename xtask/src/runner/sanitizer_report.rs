//! Reads a sanitizer's report in the output of an engine that died.

use std::sync::LazyLock;

use camino::Utf8Path;
use regex::Regex;

use super::stack;
use crate::host::disk::real_path;
use crate::model::embedded::mentions_framework;

/// One line on what a sanitizer found, if the output of an engine that died holds its report.
pub fn finding(output: &str) -> Option<String> {
    static HEADLINE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^SUMMARY: (AddressSanitizer: \S+)|:\d+:\d+: runtime error: (.+)$").expect("it is valid")
    });
    let headline = HEADLINE.captures_iter(output).last()?;
    Some(headline.get(1).map_or_else(|| format!("undefined behaviour: {}", &headline[2]), |kind| kind.as_str().into()))
}

/// `report` without the frames of the engine and the framework, and without the dump of shadow memory.
pub fn tidy(report: &str, engine: &Utf8Path) -> String {
    let engine = format!("({}+0x", real_path(engine).as_deref().unwrap_or(engine));
    let mut follows_noise = false;
    let mut is_noise = |line: &str| {
        let text = line.trim_start_matches([' ', '=', '>']);
        follows_noise = if text.starts_with('#') {
            let is_plumbing = follows_noise && stack::mentions_library(text);
            is_plumbing || mentions_framework(text) || text.contains(&engine) || text.contains("/libc.so")
        } else {
            text.starts_with("Shadow bytes") || follows_noise && text.starts_with("0x")
        };
        follows_noise
    };
    report.split_inclusive('\n').filter(|line| !is_noise(line)).collect()
}

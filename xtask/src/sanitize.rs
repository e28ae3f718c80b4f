//! Runs sanitized C++ in an engine that was built without sanitizers.

use std::sync::LazyLock;

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
use regex::Regex;

use crate::disk::real_path;
use crate::stack;

/// The engine leaks at exit, shares containers with unsanitized code, and may load the same global twice.
const ADDRESS_OPTIONS: &str = "abort_on_error=1:verify_asan_link_order=0:detect_leaks=0:detect_container_overflow=0:\
                               detect_odr_violation=0:print_legend=0";
const UNDEFINED_OPTIONS: &str = "abort_on_error=1:halt_on_error=1";

#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sanitizer {
    Address,
    Undefined,
}

impl Sanitizer {
    pub const ALL: [Sanitizer; 2] = [Sanitizer::Address, Sanitizer::Undefined];

    pub fn name(self) -> &'static str {
        match self {
            Sanitizer::Address => "address",
            Sanitizer::Undefined => "undefined",
        }
    }

    pub fn flag(self) -> String {
        format!("-fsanitize={}", self.name())
    }

    /// Those that `link_flags` turn on, whether `--sanitize` or the project's own build put them there.
    pub fn in_flags(link_flags: &[String]) -> Vec<Sanitizer> {
        let lists = link_flags.iter().filter_map(|flag| flag.strip_prefix("-fsanitize="));
        let names: Vec<_> = lists.flat_map(|list| list.split(',')).collect();
        Sanitizer::ALL.into_iter().filter(|sanitizer| names.contains(&sanitizer.name())).collect()
    }
}

/// For each runtime that must be in the engine before it starts, the names under which the compiler may know it.
pub fn runtime_names(sanitizers: &[Sanitizer], is_clang: bool) -> Vec<Vec<String>> {
    let names = |sanitizer: &Sanitizer| {
        let (gcc, clang) = match sanitizer {
            Sanitizer::Address => ("asan", "asan"),
            Sanitizer::Undefined => ("ubsan", "ubsan_standalone"),
        };
        if is_clang {
            vec![format!("libclang_rt.{clang}.so"), format!("libclang_rt.{clang}-{}.so", std::env::consts::ARCH)]
        } else {
            vec![format!("lib{gcc}.so")]
        }
    };
    // Clang's runtime for addresses includes the other.
    sanitizers.iter().take(if is_clang { 1 } else { usize::MAX }).map(names).collect()
}

/// What an engine needs in order to load libraries that use `runtimes`. The user's own options win.
pub fn environment(runtimes: &[Utf8PathBuf]) -> Result<Vec<(String, String)>> {
    if runtimes.is_empty() {
        return Ok(Vec::new());
    }
    let support = crate::snapshot::support_library()?.context("sanitizers need Linux with glibc")?;
    // LD_PRELOAD splits at spaces, which the path of the user's cache may hold.
    let (dir, name) = (support.parent().expect("it is absolute"), support.file_name().expect("it is a file"));
    // The runtime looks for `__cxa_throw` once, at start, when an engine with a static libstdc++ has none.
    let preload: Vec<_> =
        [name].into_iter().chain(runtimes.iter().map(|path| path.as_str())).chain(["libstdc++.so.6"]).collect();
    let ours = [
        ("LD_LIBRARY_PATH", dir.as_str()),
        ("LD_PRELOAD", &preload.join(":")),
        ("ASAN_OPTIONS", ADDRESS_OPTIONS),
        ("UBSAN_OPTIONS", UNDEFINED_OPTIONS),
    ];
    let with_users = |(name, value): (&str, &str)| match std::env::var(name) {
        Ok(users) if !users.is_empty() => (name.into(), format!("{value}:{users}")),
        _ => (name.into(), value.into()),
    };
    Ok(ours.map(with_users).into())
}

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
            is_plumbing || stack::mentions_framework(text) || text.contains(&engine) || text.contains("/libc.so")
        } else {
            text.starts_with("Shadow bytes") || follows_noise && text.starts_with("0x")
        };
        follows_noise
    };
    report.split_inclusive('\n').filter(|line| !is_noise(line)).collect()
}

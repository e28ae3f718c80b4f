//! Runs sanitized C++ in an engine that was built without sanitizers.

use anyhow::{Context, Result};
use camino::Utf8PathBuf;

use crate::model::options::Sanitizer;

/// The engine leaks at exit, shares containers with unsanitized code, and may load the same global twice.
const ADDRESS_OPTIONS: &str = "abort_on_error=1:verify_asan_link_order=0:detect_leaks=0:detect_container_overflow=0:\
                               detect_odr_violation=0:print_legend=0";
const UNDEFINED_OPTIONS: &str = "abort_on_error=1:halt_on_error=1";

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
    let support = crate::host::support_library::library()?.context("sanitizers need Linux with glibc")?;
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

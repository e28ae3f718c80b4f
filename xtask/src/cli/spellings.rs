//! The `--gdextest-*` flags of the earlier gdextest, which its users' scripts still pass.

use std::ffi::OsString;

use clap::{Args, value_parser};

const PREFIX: &str = "--gdextest-";
/// `--gdextest-NAME` means `--NAME`.
const ALIASES: [&str; 7] = ["filter", "shard", "shuffle", "list", "json", "junit", "raw-log"];

// Those that have no other spelling.
#[derive(Args, Debug)]
pub struct EarlierFlags {
    /// Has no effect: the tool starts the tests itself.
    #[arg(long, hide = true)]
    gdextest_run: bool,
    #[arg(long, hide = true, value_parser = value_parser!(u64).range(1..))]
    pub gdextest_timeout_ms: Option<u64>,
    #[arg(long, hide = true, value_parser = value_parser!(u32).range(1..))]
    pub gdextest_isolate_timeout_sec: Option<u32>,
    #[arg(long, hide = true)]
    pub gdextest_flaky_retries: Option<u32>,
}

/// The tool's arguments in today's spelling, and the `--gdextest-*` flags that it does not know, which go to the engine.
pub fn translate(arguments: Vec<OsString>) -> (Vec<OsString>, Vec<String>) {
    let known = EarlierFlags::augment_args(clap::Command::new("test"));
    let (mut own, mut engine_flags) = (Vec::new(), Vec::new());
    for argument in arguments {
        let text = argument.to_string_lossy().into_owned();
        let flag = text.split('=').next().unwrap_or_default();
        match flag.strip_prefix(PREFIX) {
            Some(name) if ALIASES.contains(&name) => own.push(text.replacen(PREFIX, "--", 1).into()),
            Some(_) if known.get_arguments().all(|arg| arg.get_long() != flag.strip_prefix("--")) => {
                engine_flags.push(text)
            }
            _ => own.push(argument),
        }
    }
    (own, engine_flags)
}

//! The command that each failure offers for running it again.

use crate::cli::TestArgs;
use crate::project::ProjectArgs;

/// The command as the user would type it, with the flags that decide how a test behaves.
pub fn command(project: &ProjectArgs, args: &TestArgs) -> Vec<String> {
    let program = std::env::var("GDEXTEST_INVOKED_AS").ok().and_then(|words| shlex::split(&words));
    let is_xtask = std::env::args_os().nth(1).is_some_and(|first| first == "gdextest");
    let default = if is_xtask { "cargo xtask gdextest" } else { "gdextest" };
    let mut words = program.unwrap_or_else(|| default.split(' ').map(String::from).collect());
    words.push("test".into());
    let valued = [
        ("--project-root", project.project_root.as_ref().map(ToString::to_string)),
        ("--project-path", project.project_path.as_ref().map(ToString::to_string)),
        ("--profile", project.profile.clone()),
        ("--archive", args.archive.as_ref().map(ToString::to_string)),
        ("--godot", args.engine.godot.clone()),
    ];
    words.extend(valued.into_iter().filter_map(|(flag, value)| Some([flag.into(), value?])).flatten());
    words.extend(args.behaviour_flags());
    words
}

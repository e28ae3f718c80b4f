//! The command line and environment of an engine.

use std::process::Command;

use camino::Utf8Path;

use super::Context;
use crate::config::{Clock, DisplayMode, HostMode};
use crate::host::Host;

/// The variables that move `user://`, the editor's settings and its caches, and the folder that each gets.
const PRIVATE_FOLDERS: [(&str, &[(&str, &str)]); 3] = [
    ("windows", &[("APPDATA", "data"), ("LOCALAPPDATA", "cache")]),
    ("macos", &[("HOME", "data")]),
    ("", &[("XDG_DATA_HOME", "data"), ("XDG_CONFIG_HOME", "config"), ("XDG_CACHE_HOME", "cache")]),
];

/// Keeps an engine away from the developer's own `user://` and editor settings, by moving them below `dir`.
pub fn hermetic_environment(dir: &Utf8Path) -> Vec<(String, String)> {
    environment_on(std::env::consts::OS, dir)
}

fn environment_on(os: &str, dir: &Utf8Path) -> Vec<(String, String)> {
    let (_, folders) = PRIVATE_FOLDERS.iter().find(|(name, _)| os.starts_with(name)).expect("the last row takes all");
    folders.iter().map(|(variable, folder)| (variable.to_string(), dir.join(folder).into_string())).collect()
}

/// What differs between the engines of one host, clones included.
pub fn private_environment(dir: &Utf8Path, slot: usize) -> Vec<(String, String)> {
    vec![("GDEXTEST_CHANNEL".into(), dir.to_string()), ("GDEXTEST_SLOT".into(), slot.to_string())]
}

/// An engine in a copy of `host`'s project that runs `main`: a scene, or `-s` and a script. The editor needs neither.
pub fn command(context: &Context, host: &Host, project_dir: &Utf8Path, clock: Clock, main: &[&str]) -> Command {
    let mut command = Command::new(&context.engine.path);
    command.envs(context.engine.environment.iter().cloned());
    match context.config.display_mode {
        DisplayMode::Headless => command.arg("--headless"),
        DisplayMode::Windowed => command.args(["--audio-driver", "Dummy"]),
    };
    command.arg("--no-header").arg("--path").arg(project_dir);
    if clock == Clock::Fixed {
        command.args(["--fixed-fps", "60"]);
    }
    match host.mode {
        HostMode::Runtime => command.args(main),
        // Port 0 keeps these servers off the ports of the developer's own editor.
        HostMode::Editor => command.args(["--editor", "--lsp-port", "0", "--dap-port", "0"]),
    };
    if !host.user_arguments.is_empty() {
        command.arg("--").args(&host.user_arguments);
    }
    command.current_dir(&context.project.root).envs(host.environment.iter().cloned());
    command.envs([crate::snapshot::launch_variable()]);
    // Signed, because GDScript has no other integer.
    command.envs(context.config.seed.map(|seed| ("GDEXTEST_SEED", seed.cast_signed().to_string())));
    command
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_platform_moves_user_data_with_its_own_variable() {
        for (os, variable) in [("linux", "XDG_DATA_HOME"), ("windows", "APPDATA"), ("macos", "HOME")] {
            assert!(environment_on(os, "/run".into()).contains(&(variable.into(), "/run/data".into())), "{os}");
        }
    }
}

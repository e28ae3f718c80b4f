//! The command line and environment of an engine.

use std::process::Command;

use camino::Utf8Path;

use super::cloning;
use super::context::Context;
use crate::model::host::Host;
use crate::model::settings::{Clock, DisplayMode, HostMode};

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
    command.envs([cloning::launch_variable()]);
    // Signed, because GDScript has no other integer.
    command.envs(context.config.seed.map(|seed| ("GDEXTEST_SEED", seed.cast_signed().to_string())));
    command
}

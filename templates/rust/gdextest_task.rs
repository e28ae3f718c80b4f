//! `cargo xtask gdextest`: starts the test runner.

use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::{env, io};

/// Returns only if the first argument is not `gdextest`.
pub fn run_if_asked() {
    let mut arguments = env::args_os().skip(1);
    if arguments.next().unwrap_or_default() != "gdextest" {
        return;
    }
    let tool = find_tool();
    let error = hand_over(Command::new(&tool).args(arguments));
    eprintln!("cannot start {}: {}", tool.display(), error);
    eprintln!("Put gdextest on PATH, check out its submodule, or set GDEXTEST_BIN.");
    process::exit(2);
}

/// `GDEXTEST_BIN`, else the launcher of the submodule, else the installed tool.
fn find_tool() -> PathBuf {
    let launcher = if cfg!(windows) {
        "extern/gdextest/gdextest.cmd"
    } else {
        "extern/gdextest/gdextest"
    };
    let folders = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors();
    let mut launchers = folders.map(|folder| folder.join(launcher));
    env::var_os("GDEXTEST_BIN")
        .map(PathBuf::from)
        .or_else(|| launchers.find(|path| path.is_file()))
        .unwrap_or_else(|| "gdextest".into())
}

#[cfg(unix)]
fn hand_over(command: &mut Command) -> io::Error {
    std::os::unix::process::CommandExt::exec(command)
}

#[cfg(not(unix))]
fn hand_over(command: &mut Command) -> io::Error {
    match command.status() {
        Ok(status) => process::exit(status.code().unwrap_or(2)),
        Err(error) => error,
    }
}

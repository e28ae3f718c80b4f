//! The pool and its verdicts, whatever the language.

mod engine_deaths;
mod external;
mod interruption;
mod isolation;
mod limits;
mod marks;
mod planted_faults;
mod selection;
pub mod watch;
mod watch_keeps_engines;

use std::time::{Duration, Instant};

use crate::support::Sandbox;

const CPP_PRELUDE: &str = if cfg!(windows) {
    "#include <gdextest/assert.h>\n#include <gdextest/registry.h>\n#include <csignal>\n#include <cstdlib>\n\n"
} else {
    "#include <gdextest/assert.h>\n#include <gdextest/registry.h>\n#include <csignal>\n#include <cstdlib>\n#include <unistd.h>\n"
};

/// A project whose suite `tests/suite.cpp` has `body` from line 6 on.
pub fn cpp_project(body: &str) -> Sandbox {
    let project = Sandbox::new();
    project.write("tests/suite.cpp", format!("{CPP_PRELUDE}{body}"));
    project
}

/// A project with a suite `test/<name>.gd` for each entry, whose body starts on line 2.
pub fn script_project(suites: &[(&str, &str)]) -> Sandbox {
    let project = Sandbox::godot_project();
    for (name, body) in suites {
        project.write(format!("test/{name}.gd"), format!("extends GdTest\n{body}\n"));
    }
    project
}

#[track_caller]
pub fn eventually(what: &str, condition: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !condition() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[cfg(target_os = "linux")]
fn is_alive(pid: &str) -> bool {
    let status = std::fs::read_to_string(format!("/proc/{}/status", pid.trim())).unwrap_or_default();
    !status.is_empty() && !status.contains("(zombie)")
}

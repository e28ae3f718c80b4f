//! Rust tests inside the engine, and the Cargo side of `scaffold` and `doctor`.

mod coverage;
mod helpers;
#[cfg(target_os = "linux")]
mod hidden_failures;
mod libraries;
#[cfg(target_os = "linux")]
mod manual;
mod scaffold;
mod tooling;
mod verdicts;
mod workspaces;

use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::support::{Run, Sandbox, checkout};

/// A sandbox whose builds go to the one target directory in which `godot` is compiled.
struct CargoSandbox {
    sandbox: Sandbox,
    /// Packages of one name share their output files, and Cargo tells their sources apart by age alone.
    _turn: MutexGuard<'static, ()>,
}

impl CargoSandbox {
    fn new() -> CargoSandbox {
        static TURN: Mutex<()> = Mutex::new(());
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        CargoSandbox { sandbox: Sandbox::new(), _turn: turn }
    }

    /// A copy of a directory of the checkout, with `manifest` pointed back at the checkout's test crate.
    fn copy_of(directory: &str, manifest: &str) -> CargoSandbox {
        let sandbox = CargoSandbox::new();
        sandbox.copy(&checkout().join(directory), "");
        let relative = regex::Regex::new(r#""[./]+src/rust""#).unwrap();
        sandbox.write(manifest, &*relative.replace(&sandbox.read(manifest), regex::NoExpand(&test_crate())));
        sandbox
    }

    /// Pins `godot` to the example's release, so that no test compiles another.
    fn lock(&self, path: &str) {
        self.write(path, std::fs::read(checkout().join("examples/rust/rust/Cargo.lock")).unwrap());
    }

    fn run(&self, arguments: &[&str]) -> Run {
        Run::of(share_builds(&mut self.command(arguments)))
    }

    fn test(&self, arguments: &[&str]) -> Run {
        self.test_with(arguments, |command| _ = share_builds(command))
    }

    /// Runs with and without snapshots. Clippy stands in for the compiler, so that linting needs no second `godot`.
    fn lint_and_test_both_ways(&self) -> Run {
        let lint = |command: &mut Command| _ = share_builds(command).env("RUSTC_WORKSPACE_WRAPPER", "clippy-driver");
        let (cloned, fresh) = (self.test_with(&[], lint), self.test_with(&["--no-snapshot"], lint));
        assert_eq!((cloned.code, cloned.outcomes()), (fresh.code, fresh.outcomes()), "{cloned}\n{fresh}");
        assert!(!cloned.stderr.lines().any(|line| line.starts_with("warning")), "{cloned}");
        cloned
    }

    /// Runs Cargo in `dir`, with the tool under test on PATH.
    fn cargo(&self, dir: &str, arguments: &[&str]) -> Run {
        let tools = Path::new(env!("CARGO_BIN_EXE_gdextest")).parent().unwrap().to_owned();
        let path = std::env::var_os("PATH").unwrap();
        let path = std::env::join_paths([tools].into_iter().chain(std::env::split_paths(&path))).unwrap();
        Run::of(
            share_builds(&mut self.program("cargo")).env("PATH", path).current_dir(self.root.join(dir)).args(arguments),
        )
    }
}

impl Deref for CargoSandbox {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.sandbox
    }
}

fn example() -> CargoSandbox {
    CargoSandbox::copy_of("examples/rust", "rust/Cargo.toml")
}

fn target_dir() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("rust")
}

fn share_builds(command: &mut Command) -> &mut Command {
    command.env("CARGO_TARGET_DIR", target_dir()).env("CARGO_PROFILE_DEV_DEBUG", "false");
    command.env("CARGO_TERM_COLOR", "never").env("RUST_BACKTRACE", "0")
}

/// The path of the checkout's test crate, as a TOML string.
fn test_crate() -> String {
    toml::Value::from(checkout().join("src/rust").to_str().unwrap()).to_string()
}

const ENTRY: &str =
    "use godot::prelude::*;\n\nstruct Entry;\n\n#[gdextension]\nunsafe impl ExtensionLibrary for Entry {}\n";

/// The `Cargo.toml` of an extension, ending in its `[dependencies]`.
fn extension_manifest(name: &str) -> String {
    format!(
        "[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2021\"\n\n\
         [lib]\ncrate-type = [\"cdylib\", \"rlib\"]\n\n[dependencies]\ngodot = \"0.5\"\n"
    )
}

fn gdextension(library: &str) -> String {
    format!(
        "[configuration]\nentry_symbol = \"gdext_rust_init\"\ncompatibility_minimum = 4.5\n\n\
         [libraries]\ndebug = \"res://{library}\"\n"
    )
}

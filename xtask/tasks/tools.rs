//! A shell in the checkout, and the programs that the tasks need.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use xshell::{Cmd, Shell, cmd};

const VIRTUAL_ENVIRONMENT: &str = "target/python-tools";

/// Cargo's options for the tool's workspace.
pub const TOOL: &[&str] = &["--features", "xtask"];
/// Those for the Rust test API. A target directory in `src/` would count as a change to the embedded files.
pub const RUST_API: &[&str] = &["--manifest-path", "src/rust/Cargo.toml", "--target-dir", "target/rust-api"];

pub struct Tools {
    pub shell: Shell,
}

impl Tools {
    pub fn new() -> Result<Tools> {
        let shell = Shell::new()?;
        shell.change_dir(Path::new(env!("CARGO_MANIFEST_DIR")).parent().context("the package has no parent")?);
        let path = std::env::var_os("PATH").unwrap_or_default();
        let tools = Tools { shell };
        // Those that an earlier task fetched come first.
        let directories = std::iter::once(tools.python_programs()).chain(std::env::split_paths(&path));
        tools.shell.set_var("PATH", std::env::join_paths(directories)?);
        tools.shell.set_var("PYTHONDONTWRITEBYTECODE", "1");
        Ok(tools)
    }

    /// Cargo, without the variables of `cargo run`: build scripts that watch them would rebuild their crates.
    pub fn cargo(&self, command: &str, workspace: &[&str]) -> Cmd<'_> {
        without_package_variables(cmd!(self.shell, "cargo {command} --locked --workspace {workspace...}"))
    }

    pub fn gdextest(&self) -> Result<Cmd<'_>> {
        Ok(without_package_variables(self.shell.cmd(std::env::current_exe()?).arg("gdextest").quiet()))
    }

    pub fn find(&self, program: &str) -> Option<PathBuf> {
        which::which_in(program, self.shell.var_os("PATH"), self.shell.current_dir()).ok()
    }

    /// Sets `GODOT` to an engine, installing one if there is none. On Debian that is the distribution's package.
    pub fn provide_engine(&self) -> Result<()> {
        let mut install = self.gdextest()?.args(["install-godot", "--if-missing"]);
        let is_debian =
            self.shell.read_file("/etc/os-release").is_ok_and(|text| text.lines().any(|line| line == "ID=debian"));
        if is_debian && self.shell.var_os("GDEXTEST_GODOT_SOURCE").is_none() {
            install = install.args(["--source", "debian"]);
        }
        self.shell.set_var("GODOT", install.read()?);
        self.shell.set_var("GDEXTEST_OFFLINE", "1");
        Ok(())
    }

    /// A Python program. If it is not on `PATH`, `package` is installed below `target/` in its pinned version.
    pub fn python_program(&self, program: &str, package: &str) -> Result<Cmd<'_>> {
        if self.find(program).is_none() {
            // Windows has a `python3` that only opens its app store.
            let python = self.find(if cfg!(windows) { "python" } else { "python3" }).context("Python 3 is needed")?;
            let pip = self.python_programs().join("pip");
            if which::which(&pip).is_err() {
                let create = cmd!(self.shell, "{python} -m venv {VIRTUAL_ENVIRONMENT}");
                create.run().with_context(|| format!("cannot fetch {package}; install it, or Python's venv module"))?;
            }
            cmd!(self.shell, "{pip} install --quiet --constraint .ci/requirements.txt {package}").run()?;
        }
        Ok(self.shell.cmd(self.find(program).with_context(|| format!("{package} has no {program}"))?).quiet())
    }

    /// The checkout's files that match a git pathspec, whether committed or not.
    pub fn files(&self, pathspecs: &[&str]) -> Result<Vec<String>> {
        let listing =
            cmd!(self.shell, "git ls-files -z --cached --others --exclude-standard -- {pathspecs...}").read()?;
        let is_file =
            |name: &&str| self.shell.current_dir().join(name).symlink_metadata().is_ok_and(|file| file.is_file());
        Ok(listing.split('\0').filter(is_file).map(String::from).collect())
    }

    /// The `chosen` folders of `dir`, or all of them if none is chosen.
    pub fn folders(&self, dir: &str, chosen: &[String]) -> Result<Vec<String>> {
        let folders = self.shell.read_dir(dir)?.into_iter().filter(|path| path.is_dir());
        let known: Vec<String> = folders.filter_map(|path| Some(path.file_name()?.to_str()?.into())).collect();
        for name in chosen {
            ensure!(known.contains(name), "{dir} has no `{name}`; it has {}", known.join(", "));
        }
        Ok(if chosen.is_empty() { known } else { chosen.to_vec() })
    }

    /// Whether a windowed suite can run: on a desktop, or in the Xvfb that the tool then starts.
    pub fn can_open_windows(&self) -> bool {
        let has_display = ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| self.shell.var_os(name).is_some());
        !cfg!(target_os = "linux") || has_display || self.find("Xvfb").is_some()
    }

    pub fn godot_cpp(&self) -> Option<PathBuf> {
        std::path::absolute(self.shell.var_os("GODOT_CPP")?).ok()
    }

    fn python_programs(&self) -> PathBuf {
        self.shell.current_dir().join(VIRTUAL_ENVIRONMENT).join(if cfg!(windows) { "Scripts" } else { "bin" })
    }
}

pub fn without_package_variables(command: Cmd) -> Cmd {
    let is_from_cargo_run =
        |name: &str| ["CARGO_PKG_", "CARGO_MANIFEST_", "OUT_DIR"].iter().any(|prefix| name.starts_with(prefix));
    let names = std::env::vars_os().filter_map(|(name, _)| name.into_string().ok());
    names.filter(|name| is_from_cargo_run(name)).fold(command, Cmd::env_remove)
}

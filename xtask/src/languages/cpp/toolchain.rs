//! Finds out which compiler a command is.

use std::process::Command;

use anyhow::{Result, bail};
use camino::{Utf8Path, Utf8PathBuf};

use super::context::Context;
use super::dialect::{self, Platform};
use super::programs::{Environment, command, find_all, run, stem, variable_of};
use super::{paths, visual_studio};
use crate::model::digest::{self, Digest};

const LAUNCHERS: [&str; 4] = ["ccache", "sccache", "distcc", "icecc"];
/// The environment variables that give compilers and linkers more directories or flags.
pub const COMPILER_VARIABLES: [&str; 13] = [
    "CPATH",
    "C_INCLUDE_PATH",
    "CPLUS_INCLUDE_PATH",
    "LIBRARY_PATH",
    "SDKROOT",
    "DEVELOPER_DIR",
    "MACOSX_DEPLOYMENT_TARGET",
    "INCLUDE",
    "LIB",
    "CL",
    "_CL_",
    "LINK",
    "_LINK_",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Gcc,
    Clang,
    Msvc,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Compiler {
    /// Such as `ccache`. It changes no result, so it is part of no key.
    pub launcher: Option<String>,
    /// The program's path, and any words that belong to its name.
    pub words: Vec<String>,
    pub environment: Environment,
    pub family: Family,
    /// Clang, taking MSVC's flags.
    pub is_clang_cl: bool,
    pub platform: &'static Platform,
    pub identity: Digest,
}

impl Compiler {
    pub fn identify(context: &Context, words: &[String], environment: &Environment) -> Result<Compiler> {
        let (own_launcher, words) = match words {
            [first, rest @ ..] if !rest.is_empty() && LAUNCHERS.contains(&stem(first).as_str()) => (Some(first), rest),
            _ => (None, words),
        };
        let [name, rest @ ..] = words else { bail!("the build names no compiler") };
        let is_clang_cl = stem(name).starts_with("clang-cl");
        let is_msvc = is_clang_cl || stem(name) == "cl";
        let mut environment = environment.clone();
        if is_msvc && !environment.contains_key("INCLUDE") {
            environment.extend(visual_studio::find().map(|found| found.environment).unwrap_or_default());
        }
        let environment = &environment;
        let programs = find_all(context, name, environment);
        let Some(program) = programs.first() else {
            bail!("the compiler `{name}` was not found; install it, or name another in the project's build or in CXX");
        };
        let words: Vec<String> = std::iter::once(program.to_string()).chain(rest.iter().cloned()).collect();
        let version_flags: &[&str] = if is_msvc { &[] } else { &["-v"] };
        let (_, version) = run(command(&words, environment, context.root()).args(version_flags))?;
        let (family, platform) = classify(is_msvc, &version);
        // The first on the path may be a launcher that passes for the compiler.
        let binaries: Vec<_> = programs.iter().map(|program| context.ledger.contents(program)).collect();
        let variables = COMPILER_VARIABLES.map(|name| variable_of(context, environment, name));
        let identity = digest::of_value((&words, version, binaries, variables));
        let configured = context.ledger.variable("GDEXTEST_LAUNCHER").or(context.project.config.build.launcher.clone());
        let launcher = configured.or(own_launcher.cloned());
        Ok(Compiler { launcher, words, environment: environment.clone(), family, is_clang_cl, platform, identity })
    }

    pub fn compile_command(&self, dir: &Utf8Path) -> Command {
        let words: Vec<_> = self.launcher.iter().chain(&self.words).cloned().collect();
        command(&words, &self.environment, dir)
    }

    /// The directories in an environment variable such as `INCLUDE`, as this compiler sees it.
    pub fn dirs_in(&self, context: &Context, variable: &str) -> Vec<Utf8PathBuf> {
        let Some(list) = variable_of(context, &self.environment, variable) else { return Vec::new() };
        let dirs = std::env::split_paths(&list).filter_map(|dir| Utf8PathBuf::try_from(dir).ok());
        dirs.map(|dir| paths::absolute(context.root(), dir)).collect()
    }

    /// The `-fuse-ld` flag for the fastest linker that this compiler can drive.
    pub fn fastest_linker(&self, context: &Context) -> Option<String> {
        let installed = |linker: &&&str| !find_all(context, &format!("ld.{linker}"), &self.environment).is_empty();
        self.platform.linkers.iter().filter(installed).map(|linker| format!("-fuse-ld={linker}")).find(|flag| {
            let mut trial = command(&self.words, &self.environment, context.root());
            run(trial.args([flag, "-Wl,--version"])).is_ok_and(|(succeeded, _)| succeeded)
        })
    }
}

/// `version` is what the compiler prints for `-v`.
fn classify(is_msvc: bool, version: &str) -> (Family, &'static Platform) {
    if is_msvc {
        return (Family::Msvc, &dialect::WINDOWS);
    }
    let target = version.lines().find_map(|line| line.strip_prefix("Target: ")).unwrap_or(std::env::consts::OS);
    let platform = match target {
        _ if target.contains("apple") || target == "macos" => &dialect::MACOS,
        _ if target.contains("windows-msvc") => &dialect::WINDOWS_CLANG,
        _ if target.contains("mingw") || target.contains("windows") => &dialect::MINGW,
        _ => &dialect::ELF,
    };
    (if version.contains("clang version") { Family::Clang } else { Family::Gcc }, platform)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_compiler_tells_its_family_and_platform() {
        let apple = "Apple clang version 15.0.0\nTarget: arm64-apple-darwin23.1.0\n";
        assert_eq!(classify(false, apple), (Family::Clang, &dialect::MACOS));
        assert_eq!(classify(false, "Target: x86_64-w64-mingw32\ngcc version 12"), (Family::Gcc, &dialect::MINGW));
        assert_eq!(classify(false, "Target: x86_64-linux-gnu\ngcc version 12"), (Family::Gcc, &dialect::ELF));
        let on_windows = |target: &str| classify(false, &format!("clang version 19\nTarget: x86_64-{target}")).1;
        assert_eq!(on_windows("w64-windows-gnu"), &dialect::MINGW);
        assert_eq!(on_windows("pc-windows-msvc"), &dialect::WINDOWS_CLANG);
        assert_eq!(classify(true, ""), (Family::Msvc, &dialect::WINDOWS));
    }
}

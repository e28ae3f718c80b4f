//! Explains what goes wrong between godot-rust and the engine.

use anyhow::{Result, ensure};
use cargo_metadata::Dependency;
use cargo_metadata::semver::Version;
use serde::Deserialize;

use super::llvm::Readers;
use super::{Crate, OUR_CRATE, Workspace, discover};
use crate::host::engine::Engine;
use crate::host::project::Project;
use crate::model::diagnosis::Check;
use crate::model::text::pattern;

/// The minor version of the engine that godot 0.5 targets without an `api-*` feature.
const DEFAULT_API_LEVEL: u32 = 6;
const REGISTRATION_FAILED: i32 = 111;

/// Explains an engine that died during boot, if Rust is the likely cause.
pub fn explain_boot_failure(exit_code: Option<i32>, output: &str) -> Option<String> {
    let too_new = pattern(r"godot-rust compiled against (?:a )?newer Godot[^\n]*\n[^\n]*version:\s+\D*4\.(\d+)");
    if let Some(found) = too_new.captures(output) {
        return Some(api_advice(&found[1]));
    }
    if exit_code != Some(REGISTRATION_FAILED) {
        return None;
    }
    let advice = "exit status 111 means that godot-rust could not register a class. The engine's output names it: \
                  usually two classes, or two methods, properties or signals of one class, have the same name";
    Some(advice.into())
}

fn api_advice(engine_minor: &str) -> String {
    format!(
        "the `godot` crate is built for a newer engine than this one; give it the feature \"api-4-{engine_minor}\" in \
         Cargo.toml, in place of any other api-* feature, or use a newer engine"
    )
}

/// The checks of `doctor`. Builds nothing.
pub fn diagnose(project: &Project, engine: Option<&Engine>) -> Vec<Check> {
    let workspaces = match discover(project) {
        Ok(workspaces) => workspaces,
        Err(error) => return vec![Check::failed("cargo", format!("{error:#}"))],
    };
    let mut checks = Vec::new();
    for (workspace, source) in workspaces.iter().flat_map(|it| it.all_crates().map(move |source| (it, source))) {
        let label = format!("crate {}", source.name);
        let too_new = engine.and_then(|engine| check_api(workspace, source, engine).err());
        let problems = [too_new.map(|error| error.to_string()), unsupported(source), two_copies(workspace, source)];
        let count = checks.len();
        checks.extend(problems.into_iter().flatten().map(|problem| Check::failed(&label, problem)));
        if checks.len() > count {
            continue;
        }
        checks.push(match &source.godot_dir {
            _ if !source.has_tests() => Check::note(&label, "has no Rust tests; `gdextest scaffold --apply` adds one"),
            Some(dir) => Check::ok(&label, format!("tests run in {}", project.relative(&dir.join("project.godot")))),
            None if !source.library.is_cdylib() => Check::ok(&label, "is a library with tests"),
            None => Check::ok(&label, "tests run in an empty project, since no .gdextension file names the library"),
        });
    }
    // Only `--coverage` needs these, so one that is missing is no failure.
    let missing = workspaces.iter().find_map(|workspace| Readers::find(&workspace.root).err());
    checks.extend(missing.map(|problem| Check::note("coverage", problem)));
    checks
}

/// Refuses a crate that the engine would refuse after it has been compiled.
pub fn check_api(workspace: &Workspace, source: &Crate, engine: &Engine) -> Result<()> {
    let minor = engine.version.minor;
    ensure!(api_level(workspace, source).is_none_or(|level| level <= minor), api_advice(&minor.to_string()));
    Ok(())
}

fn unsupported(source: &Crate) -> Option<String> {
    let godot = source.dependency("godot").filter(|godot| source.has_tests() && !is_supported(godot))?;
    Some(format!("its tests need godot 0.5, and it has {}", godot.req))
}

/// The minor version of the oldest engine that can load the crate, where the Cargo manifests tell.
pub fn api_level(workspace: &Workspace, source: &Crate) -> Option<u32> {
    // Features add up, so one that a crate of the workspace sets on behalf of this one counts.
    let linked = workspace.linked_members(&source.package);
    let direct = linked.iter().flat_map(|package| &package.dependencies).filter(|it| it.name == "godot");
    let defaults = source.package.features.get("default").into_iter().flatten();
    let mut features = (direct.flat_map(|godot| &godot.features).map(String::as_str))
        .chain(defaults.filter_map(|feature| feature.strip_prefix("godot/")));
    match features.find_map(|feature| feature.strip_prefix("api-")) {
        Some(level) => level.strip_prefix("4-")?.split('-').next()?.parse().ok(),
        None => {
            let godot = source.dependency("godot")?;
            if is_from_registry(godot) && is_supported(godot) { Some(DEFAULT_API_LEVEL) } else { None }
        }
    }
}

/// Whether a requirement on `godot` admits a 0.5 release, which the `gdextest` crate is built on.
pub fn is_supported(godot: &Dependency) -> bool {
    (0..100).any(|patch| godot.req.matches(&Version::new(0, 5, patch)))
}

pub fn is_from_registry(dependency: &Dependency) -> bool {
    dependency.source.as_ref().is_some_and(|source| !source.repr.starts_with("git+"))
}

#[derive(Deserialize)]
struct Lockfile {
    package: Vec<Locked>,
}

#[derive(Deserialize)]
struct Locked {
    name: String,
    /// Each has its version and source only where the name alone would be ambiguous.
    #[serde(default)]
    dependencies: Vec<String>,
}

/// Explains it if the crate and the `gdextest` crate resolved to different copies of `godot`.
pub fn two_copies(workspace: &Workspace, source: &Crate) -> Option<String> {
    let read =
        || -> Result<Lockfile> { Ok(toml::from_str(&std::fs::read_to_string(workspace.root.join("Cargo.lock"))?)?) };
    let lockfile = if source.has_tests() { read().ok()? } else { return None };
    let godot_of = |name: &str| {
        let package = lockfile.package.iter().find(|package| package.name == name)?;
        package.dependencies.iter().find(|dependency| dependency.split(' ').next() == Some("godot"))
    };
    let (own, ours) = (godot_of(&source.name)?, godot_of(OUR_CRATE)?);
    if own == ours {
        return None;
    }
    Some(format!(
        "the build has two copies of the `godot` crate: {} uses `{own}` and gdextest uses `{ours}`. Only one can \
         talk to the engine. Use godot 0.5; if yours comes from git or a path, name that source under \
         [patch.crates-io] in {}, as `gdextest scaffold --apply` does",
        source.name,
        workspace.root.join("Cargo.toml"),
    ))
}

#[cfg(test)]
mod tests {
    use super::{DEFAULT_API_LEVEL, explain_boot_failure};
    use crate::host::engine::Wanted;
    use crate::model::version::Version;

    #[test]
    fn the_engine_that_is_installed_by_default_loads_a_default_crate() {
        let wanted = Wanted { minimum: Version::leading("4.5").unwrap(), pinned: None, project: None, dotnet: false };
        assert!(wanted.release().minor >= DEFAULT_API_LEVEL);
    }

    #[test]
    fn an_old_engine_is_told_its_feature() {
        let output = "godot-rust compiled against newer Godot version: Godot Engine v4.6.stable.official\n\
                      but loaded by older Godot binary, with version:  Godot Engine v4.5.1.stable.official\n";
        assert!(explain_boot_failure(Some(1), output).unwrap().contains("\"api-4-5\""));
        assert_eq!(explain_boot_failure(Some(1), "something else"), None);
    }
}

//! The C and C++ checks of `gdextest doctor`.

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};

use super::ledger::Ledger;
use super::probe::{self, COMPILERS};
use super::scanner::Scanner;
use super::{manifests, sources};
use crate::host::disk;
use crate::host::project::Project;
use crate::model::diagnosis::Check;
use crate::model::settings::BuildSystem;

const GODOT_CPP_PARENTS: [&str; 6] = ["", "extern", "lib", "modules", "thirdparty", "third_party"];
const OLDEST_BINDINGS: (u64, u64) = (4, 5);

/// Empty for a project that needs no compiler.
pub fn diagnose(project: &Project) -> Result<Vec<Check>> {
    let ledger = &Ledger::default();
    if !probe::has_work(project, ledger, !project.config.build.prebuilt_extension)? {
        return Ok(Vec::new());
    }
    let mut checks = check_sources(project, ledger)?;
    match probe::find_build_file(project, ledger)? {
        Some((BuildSystem::Scons, script)) => {
            checks.push(check_program("SCons", &["scons"], "install it with `python3 -m pip install scons`"));
            checks.extend(check_wiring(project, &ledger.text(&script)));
        }
        Some(_) => checks.push(check_program("CMake", &["cmake"], "install CMake 3.20 or later")),
        None if cfg!(windows) || std::env::var_os("CXX").is_some() => {}
        None => checks.push(check_program("C++ compiler", &COMPILERS.map(|(_, cxx)| cxx), "install GCC or Clang")),
    }
    let godot_cpp = GODOT_CPP_PARENTS.iter().map(|parent| project.root.join(parent).join("godot-cpp"));
    checks.extend(godot_cpp.filter(|dir| dir.is_dir()).map(|dir| check_godot_cpp(project.relative(&dir), &dir)));
    checks.extend(check_coverage_readers());
    checks.extend(check_consumer(project));
    Ok(checks)
}

fn check_sources(project: &Project, ledger: &Ledger) -> Result<Vec<Check>> {
    let mut matches = Vec::new();
    match &project.config.tests.sources {
        None => {
            let scattered = super::finder::scattered_tests(project)?;
            let suites = probe::default_suites(project, ledger, &mut Scanner::new(ledger), scattered.suites)?;
            matches.push((sources::DEFAULT_SUITES, suites));
            if !scattered.hosted.is_empty() {
                matches.push(("doctest, GoogleTest or Catch2", scattered.hosted));
            }
        }
        Some(patterns) => {
            for pattern in patterns {
                matches.push((pattern, sources::matching(project, ledger, pattern)?));
            }
        }
    }
    let total = matches.iter().flat_map(|(_, files)| files).collect::<std::collections::HashSet<_>>().len();
    let counts: Vec<_> = matches.iter().map(|(pattern, files)| format!("{pattern} -> {}", files.len())).collect();
    let mut checks = vec![Check::fact("test sources", format_args!("{total} ({})", counts.join(", ")))];
    if let Some(patterns) = &project.config.tests.sources {
        checks.extend(
            sources::explicit(project, ledger, patterns).err().map(|error| Check::failed("configuration", error)),
        );
    }
    Ok(checks)
}

fn check_program(label: &str, names: &[&str], remedy: &str) -> Check {
    match names.iter().find_map(|name| which::which(name).ok()) {
        Some(path) => Check::ok(label, path.display()),
        None => Check::failed(label, format_args!("`{}` is not on PATH; {remedy}", names[0])),
    }
}

/// Only `--coverage` needs these, so one that is missing is no failure.
fn check_coverage_readers() -> impl Iterator<Item = Check> {
    let installed = [("g++", false), ("clang++", true)].into_iter().filter(|(name, _)| which::which(name).is_ok());
    let missing =
        installed.filter_map(|(name, is_clang)| crate::languages::cpp::gcov::find_reader(name.into(), is_clang).err());
    missing.map(|problem| Check::note("coverage", problem))
}

fn check_wiring(project: &Project, script: &str) -> Vec<Check> {
    if !probe::is_wired(script) {
        let detail = "not wired; only `scons tests=true` needs that, and `gdextest scaffold` shows how";
        return vec![Check::note("SConstruct wiring", detail)];
    }
    let called = script.split(['"', '\'']).find(|text| text.ends_with("gdextest/SConscript"));
    let sconscript = called.map(|path| match path.trim_start_matches('#') {
        path if project.root.join(path).is_file() => Check::ok("framework SConscript", path),
        path => {
            Check::failed("framework SConscript", format_args!("{path} is missing; run `git submodule update --init`"))
        }
    });
    sconscript.into_iter().chain([Check::ok("SConstruct wiring", "wired")]).collect()
}

fn check_godot_cpp(name: &Utf8Path, dir: &Utf8Path) -> Check {
    if !dir.join("binding_generator.py").is_file() {
        return Check::warning("godot-cpp", format_args!("{name} is empty; run `git submodule update --init`"));
    }
    let api: serde_json::Value = disk::read_json(&dir.join("gdextension/extension_api.json")).unwrap_or_default();
    match api["header"]["version_major"].as_u64().zip(api["header"]["version_minor"].as_u64()) {
        Some((major, minor)) if (major, minor) < OLDEST_BINDINGS => Check::warning(
            "godot-cpp",
            format_args!("{name} is for Godot {major}.{minor}; gdextest needs 4.5 or later"),
        ),
        Some((major, minor)) => Check::ok("godot-cpp", format_args!("{name} ({major}.{minor})")),
        None => Check::note("godot-cpp", format_args!("{name}; the build chooses its API version")),
    }
}

fn check_consumer(project: &Project) -> Vec<Check> {
    let consumer = &project.config.consumer_extension;
    let check = |label: &str, path: &Utf8PathBuf, may_be_built: bool| match project.root.join(path).exists() {
        true => Check::ok(label, path),
        false if may_be_built => {
            Check::note(label, format_args!("{path} is missing; a run builds it if the project's build does"))
        }
        false => Check::failed(label, format_args!("{path} is missing")),
    };
    let may_be_built = !project.config.build.prebuilt_extension && super::sconstruct(project).is_some();
    let library = consumer.library.iter().map(|path| check("consumer extension library", path, may_be_built));
    let manifest = consumer.manifest.iter().map(|path| check("consumer extension manifest", path, false));
    let mut checks: Vec<_> = library.chain(manifest).collect();
    // Without `sources` the extension is compiled in, and there is nothing to load.
    if let (true, Some(_), [(path, _)]) =
        (checks.is_empty(), &project.config.tests.sources, &manifests::all(project)[..])
    {
        let line = format!("manifest = {:?}", project.relative(path).as_str());
        let detail = format!("not configured; to load the extension, add\n[gdextest.consumer_extension]\n{line}");
        checks.push(Check::note("consumer extension manifest", detail));
    }
    checks
}

//! The C and C++ checks of `gdextest doctor`.

use anyhow::{Context as _, Result};
use camino::Utf8PathBuf;

use super::context::Context;
use super::ledger::Ledger;
use super::plan::Plan;
use super::probe::{self, COMPILERS, Caller, Request, TargetEngine};
use super::scanner::Scanner;
use super::{gcov, manifests, shared_sources, sources};
use crate::host::made_library::Made;
use crate::host::project::Project;
use crate::model::diagnosis::{Check, Mark};
use crate::model::options::BuildOptions;
use crate::model::settings::BuildSystem;

const GODOT_CPP_PARENTS: [&str; 6] = ["", "extern", "lib", "modules", "thirdparty", "third_party"];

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
    for dir in godot_cpp.filter(|dir| dir.is_dir() && !sources::is_godot_cpp(dir)) {
        let name = project.relative(&dir);
        checks.push(Check::warning("godot-cpp", format_args!("{name} is empty; run `git submodule update --init`")));
    }
    if checks.iter().all(|check| check.mark != Mark::Failed) {
        checks.extend(check_build(project).unwrap_or_else(|error| vec![Check::failed("C++ build", error)]));
    }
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
    let missing = installed.filter_map(|(name, is_clang)| gcov::find_reader(name.into(), is_clang).err());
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

/// Takes the steps of a run up to its first compilation, so that whatever would stop those shows here.
fn check_build(project: &Project) -> Result<Vec<Check>> {
    let options = BuildOptions::default();
    let context = Context::open(project, &options, Ledger::default())?;
    let description = probe::describe(&context, &Request::new(&context, Caller::Doctor, TargetEngine::of(project)))?;
    let plan = Plan::new(&context, &description, true, shared_sources::framework(&context)?)?;
    let mut checks = vec![match &description.godot_cpp {
        Some(godot_cpp) => {
            let api =
                godot_cpp.api_version().with_context(|| format!("cannot read {}", godot_cpp.generator.api_file))?;
            Check::ok("godot-cpp", format_args!("{} ({api})", project.relative(&godot_cpp.dir)))
        }
        None => Check::ok("C++ build", "without godot-cpp"),
    }];
    for (manifest, entry_symbol) in manifests::all(project) {
        let own = plan.extensions.iter().find(|own| own.library.entry_symbol == entry_symbol);
        let mistake = own.and_then(|own| Made::by(&own.origin).misnamed_by(&manifest, project));
        checks.extend(mistake.map(|mistake| Check::warning("library", mistake)));
    }
    Ok(checks)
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

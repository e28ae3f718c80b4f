//! Asks the project's own build system how it compiles, without letting it compile.

mod cache;
pub mod cmake;
mod description;
mod fit;
mod plain;
mod scons;

use std::collections::BTreeSet;

use anyhow::{Context as _, Result};
use camino::Utf8PathBuf;
use serde::Serialize;

use self::cache::{Answer, cached};
pub use self::description::*;
pub use self::fit::{Fit, TargetEngine};
pub use self::plain::COMPILERS;
pub use self::scons::{find_sconstruct, is_wired};
use super::context::Context;
use super::finder::{is_for_engine_module, scattered_tests};
use super::ledger::Ledger;
use super::scanner::Scanner;
use super::sources;
use crate::host::project::{Project, is_in_test_folder};
use crate::model::settings::BuildSystem;

const CMAKE_FILE: &str = "CMakeLists.txt";

#[derive(Clone, Debug, Serialize)]
pub struct Request {
    /// Each `name=value`.
    pub arguments: Vec<String>,
    pub caller: Caller,
    /// None where the arguments are not the tool's to choose.
    pub fit: Option<Fit>,
}

/// Who wants the description.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Caller {
    /// Needs generated sources and the project's own libraries to be built.
    Executor,
    /// Builds those itself.
    Scons,
    /// Builds nothing.
    Doctor,
}

impl Request {
    /// With the arguments of the config.
    pub fn new(context: &Context, caller: Caller, engine: TargetEngine) -> Request {
        Request { arguments: context.project.config.build.args.clone(), caller, fit: Some(Fit::new(context, engine)) }
    }
}

/// False for a project that needs no compiler. Starts no program and writes nothing.
pub fn has_work(project: &Project, ledger: &Ledger, needs_extension: bool) -> Result<bool> {
    let script = find_build_file(project, ledger)?.map(|(_, path)| ledger.text(&path));
    if project.config.tests.sources.is_some() || script.as_deref().is_some_and(is_wired) {
        return Ok(true);
    }
    let scattered = scattered_tests(project)?;
    if !scattered.hosted.is_empty()
        || !default_suites(project, ledger, &mut Scanner::new(ledger), scattered.suites)?.is_empty()
    {
        return Ok(true);
    }
    if !needs_extension {
        return Ok(false);
    }
    match script {
        Some(script) => {
            let script = script.to_lowercase();
            Ok(["godot", "gdextension"].iter().any(|word| script.contains(word))
                || ["sconscript", "add_subdirectory", "shared"].iter().any(|word| script.contains(word))
                    && !super::manifests::all(project).is_empty())
        }
        None => plain::has_extension(project, ledger),
    }
}

/// The files in `tests/`, if any uses gdextest, without those that are written for another framework.
/// `elsewhere` are the project's other files that define a test.
pub fn default_suites(
    project: &Project,
    ledger: &Ledger,
    scanner: &mut Scanner,
    elsewhere: Vec<Utf8PathBuf>,
) -> Result<BTreeSet<Utf8PathBuf>> {
    let mut files = sources::matching(project, ledger, sources::DEFAULT_SUITES)?;
    let include_dirs = ["tests", "src", "include", ""].map(|dir| project.root.join(dir));
    let mut has_suite = false;
    files.retain(|file| {
        let mentions = scanner.mentions(file, &include_dirs);
        has_suite |= mentions.gdextest;
        mentions.gdextest || !mentions.other_framework && !is_for_engine_module(project, file, &ledger.text(file))
    });
    if !has_suite {
        files.clear();
    }
    // The library under test brings its own sources along, with any tests in them.
    let is_own_source =
        |file: &Utf8PathBuf| project.relative(file).starts_with("src") && !is_in_test_folder(&project.relative(file));
    let (own_sources, mut elsewhere): (Vec<_>, Vec<_>) = elsewhere.into_iter().partition(is_own_source);
    if files.is_empty() && elsewhere.is_empty() {
        elsewhere = own_sources;
    }
    for file in &elsewhere {
        scanner.mentions(file, &include_dirs);
    }
    files.extend(elsewhere.into_iter().filter(|file| !scanner.included_sources.contains(file)));
    Ok(files)
}

pub fn find_build_file(project: &Project, ledger: &Ledger) -> Result<Option<(BuildSystem, Utf8PathBuf)>> {
    let scons = find_sconstruct(&project.root, ledger).map(|path| (BuildSystem::Scons, path));
    let cmake = Some((BuildSystem::Cmake, project.root.join(CMAKE_FILE))).filter(|(_, path)| ledger.is_file(path));
    let missing = |file: &str| format!("`system` in [gdextest.build] asks for {file}, but {} has none", project.root);
    Ok(match project.config.build.system {
        Some(BuildSystem::Scons) => Some(scons.with_context(|| missing("an SConstruct"))?),
        Some(BuildSystem::Cmake) => Some(cmake.with_context(|| missing("a CMakeLists.txt"))?),
        Some(BuildSystem::None) => None,
        None if cmake.is_some() && which::which("scons").is_err() => cmake,
        None => scons.or(cmake),
    })
}

pub fn describe(context: &Context, request: &Request) -> Result<Description> {
    let found = match find_sconstruct(context.root(), &context.ledger) {
        Some(script) if request.caller == Caller::Scons => Some((BuildSystem::Scons, script)),
        _ => find_build_file(context.project, &context.ledger)?,
    };
    let asked = match found {
        Some((BuildSystem::Scons, script)) => Some(cached(context, request, &script, scons::ask)?),
        Some((_, script)) => {
            let description = cached(context, request, &script, cmake::ask)?;
            if request.caller == Caller::Executor {
                cmake::build_prerequisites(context, &description.cmake_prerequisites)?;
            }
            Some(description)
        }
        None => None,
    };
    if let Some((fit, godot_cpp)) = request.fit.as_ref().zip(asked.as_ref().and_then(|asked| asked.godot_cpp.as_ref()))
    {
        fit.check(context.project, godot_cpp)?;
    }
    // The ledger is emptied after a build system has run. This notes again which build files exist.
    find_build_file(context.project, &context.ledger)?;
    match asked {
        Some(description) if !description.targets.is_empty() || description.test_environment.is_some() => {
            Ok(description)
        }
        other => Ok(with_programs_of(other.unwrap_or_default(), plain::describe(context)?)),
    }
}

/// A build that makes no library may still make test programs.
fn with_programs_of(mut asked: Description, mut plain: Description) -> Description {
    for (_, recipe) in asked.programs.iter_mut().flat_map(|program| &mut program.sources) {
        *recipe += plain.recipes.len();
    }
    plain.recipes.append(&mut asked.recipes);
    Description { exports: asked.exports, programs: asked.programs, ..plain }
}

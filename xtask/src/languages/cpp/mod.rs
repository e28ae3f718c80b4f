//! Builds the C and C++ test library, and the project's own extension.
//!
//! `probe` asks the project's build system what it would do, `plan` decides what to build from that, and `execute`
//! builds it. All three look at files through the `ledger`, which lets the next run skip them while nothing changes.

mod build_profile;
mod changes;
mod code;
mod command_line;
mod context;
mod coverage;
mod diagnosis;
mod dialect;
mod execute;
mod exports;
mod finder;
pub mod fixture;
mod flags;
pub mod fragment;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod gcov;
mod hosted;
mod invocation;
mod language;
mod ledger;
mod libraries;
mod listing;
mod manifests;
mod paths;
mod plan;
mod probe;
mod programs;
mod sanitize;
pub mod scaffold;
mod scanner;
mod shared_sources;
mod shell;
mod sources;
mod store;
mod symbols;
mod toolchain;
mod units;
mod visual_studio;

use std::sync::Mutex;

use anyhow::{Context as _, Result};
use camino::{Utf8Path, Utf8PathBuf};
use serde::{Deserialize, Serialize};

use self::context::Context;
pub use self::exports::Exports;
use self::gcov::CountedObject;
pub use self::hosted::TestData;
pub use self::language::Cpp;
use self::ledger::{Ledger, Saved};
use self::plan::Plan;
pub use self::probe::is_wired;
use self::probe::{Caller, Request, TargetEngine};
use self::store::{Lease, Store};
use crate::host::project::Project;
use crate::model::digest;
use crate::model::host::{Extension, Origin};
use crate::model::options::BuildOptions;
use crate::model::settings::HostMode;
use crate::model::test_case::{HostId, LanguageId};

const HOST: HostId = HostId { language: LanguageId::CPP, number: 0 };

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct CppBuild {
    /// None when the project has no C++ suites.
    pub tests: Option<TestLibrary>,
    /// The project's own extension, freshly built, for the hosts of other languages.
    pub extensions: Vec<Extension>,
    #[serde(default)]
    has_unoptimised_code: bool,
    /// The user's Godot project, if the tests run in that.
    #[serde(default)]
    godot_dir: Option<Utf8PathBuf>,
    /// What an engine must load first in order to load these.
    pub sanitizer_runtimes: Vec<Utf8PathBuf>,
    #[serde(skip)]
    pub counted_objects: Vec<CountedObject>,
    /// Where the engines of this run write their counters.
    #[serde(skip)]
    counters: Option<Utf8PathBuf>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TestLibrary {
    /// Stays as it is for the whole run, whatever another run builds meanwhile.
    pub library: Utf8PathBuf,
    pub uses_godot_cpp: bool,
    pub mode: HostMode,
    /// The entry symbol of the project's extension, if that is compiled in and initialised by the test entry.
    pub chained_entry: Option<String>,
    pub exports: Exports,
    /// What the tests for another framework open by a relative path.
    #[serde(default)]
    pub data: Vec<TestData>,
    /// A fresh build of the configured consumer extension, to load instead of the configured library.
    pub consumer: Option<Extension>,
}

/// The result of a build, as the ledger keeps it.
#[derive(Default, Serialize, Deserialize)]
struct Built {
    tests: Option<TestLibrary>,
    extensions: Vec<BuiltExtension>,
    sanitizer_runtimes: Vec<Utf8PathBuf>,
    counted_objects: Vec<CountedObject>,
    has_unoptimised_code: bool,
}

#[derive(Serialize, Deserialize)]
struct BuiltExtension {
    library: Utf8PathBuf,
    entry_symbol: String,
    is_consumer: bool,
    origin: Origin,
}

/// Keeps other runs from deleting the libraries of this process's latest build.
static LIBRARIES_IN_USE: Mutex<Vec<Lease>> = Mutex::new(Vec::new());

/// Builds the suites, if there are any. `needs_extension` asks for the project's extension even without them.
pub fn build(project: &Project, options: &BuildOptions, needs_extension: bool) -> Result<CppBuild> {
    let mut godot_dir = None;
    if project.config.host.in_project {
        godot_dir = Some(project.require_godot_dir().context("`in_project` under [gdextest.host]")?.to_owned());
    }
    let needs_extension = needs_extension && !project.config.build.prebuilt_extension;
    let from_scons = if options.skips_tests { None } else { fragment::built_library()? };
    let mut built = update(
        project,
        options,
        Wanted { tests: from_scons.is_none() && !options.skips_tests, extension: needs_extension },
    )?;
    built.tests = from_scons.or(built.tests);
    Ok(CppBuild { godot_dir, ..manifests::attach(project, built) })
}

pub fn sconstruct(project: &Project) -> Option<Utf8PathBuf> {
    probe::find_sconstruct(&project.root, &Ledger::default())
}

#[derive(Clone, Copy, Debug)]
struct Wanted {
    tests: bool,
    extension: bool,
}

fn update(project: &Project, options: &BuildOptions, wanted: Wanted) -> Result<Built> {
    let dir = project.build_dir_path()?.join("cpp");
    let (ledger_file, libraries) = (dir.join("ledger"), Store { dir: dir.join("lib") });
    // A project without C++ is spared the search for an engine.
    if !ledger_file.exists() && !probe::has_work(project, &Ledger::default(), wanted.extension)? {
        return Ok(Built::default());
    }
    let (saved, engine) = (Saved::load(&ledger_file), TargetEngine::of(project));
    let key = request_key(project, options, wanted, &engine)?;
    let unchanged = saved.current_result(&key, &ledger_file).and_then(|result| serde_json::from_str(result).ok());
    if let Some(built) = unchanged
        && hold_libraries(&built, &libraries)?
    {
        return Ok(built);
    }

    let ledger = Ledger::after(&saved);
    if !probe::has_work(project, &ledger, wanted.extension)? {
        return Ok(Built::default());
    }
    let context = Context::open(project, options, ledger)?;
    let request = Request::new(&context, Caller::Executor, engine);
    let description = probe::describe(&context, &request)?;
    let mut plan = Plan::new(&context, &description, wanted.extension, shared_sources::framework(&context)?)?;
    if !wanted.tests {
        plan.tests = None;
    }
    let built = execute::run(&context, plan, &libraries)?;
    hold_libraries(&built, &libraries)?;
    libraries.evict(0)?;
    context.ledger.save(&ledger_file, &key, &serde_json::to_string(&built)?)?;
    Ok(built)
}

/// All that a build depends on and that the ledger does not see.
fn request_key(project: &Project, options: &BuildOptions, wanted: Wanted, engine: &TargetEngine) -> Result<String> {
    let config = &project.config;
    let settings = (&config.tests, &config.host, &config.output, &config.build, &config.consumer_extension);
    let places = (
        &project.root,
        &project.godot_dirs,
        manifests::read_by_the_build(project),
        std::env::var_os("GDEXTEST_CACHE_DIR"),
    );
    let tool = std::env::current_exe()?.metadata()?;
    let tool = (tool.len(), tool.modified()?, project.framework_dir()?);
    let request = (
        options.release,
        options.for_benchmarks,
        plan::instrumentation(options),
        wanted,
        finder::scattered_tests(project)?,
    );
    Ok(digest::of_bytes(format!("{settings:?}{places:?}{tool:?}{request:?}{engine:?}")))
}

/// False if another run has deleted one of them.
fn hold_libraries(built: &Built, store: &Store) -> Result<bool> {
    let tests = built.tests.iter().map(|tests| &tests.library);
    let files: Vec<_> = tests.chain(built.extensions.iter().map(|extension| &extension.library)).collect();
    let entries = files.iter().filter_map(|file| file.parent().and_then(Utf8Path::file_name));
    let leases = entries.map(|entry| store.lease(entry)).collect::<Result<_>>()?;
    *LIBRARIES_IN_USE.lock().unwrap() = leases;
    Ok(files.iter().all(|file| file.is_file()))
}

//! Which libraries to build, from which sources, with which flags. Both executors start from this.

mod contents;
mod frameworks;
mod hosted;
mod planner;
mod recipes;

use std::sync::Arc;

use camino::Utf8PathBuf;

use super::flags::Flags;
use super::probe::GodotCpp;
use super::scanner::Mentions;
use super::toolchain::Compiler;
use super::{Exports, TestData, TestLibrary};
use crate::model::host::Origin;
use crate::model::options::BuildOptions;
use crate::model::settings::HostMode;

pub const DEFAULT_ENTRY: &str = "src/gdextest_entry.cpp";

pub struct Plan {
    pub tests: Option<Tests>,
    pub extensions: Vec<OwnExtension>,
    pub godot_cpp: Option<GodotCpp>,
}

pub struct Tests {
    pub library: Library,
    pub mode: HostMode,
    pub chained_entry: Option<String>,
    pub exports: Exports,
    pub data: Vec<TestData>,
}

pub struct OwnExtension {
    pub library: Library,
    /// It is the configured consumer extension.
    pub is_consumer: bool,
    pub origin: Origin,
}

pub struct Library {
    pub file_name: String,
    pub entry_symbol: String,
    pub units: Vec<Unit>,
    /// Links, and compiles what the project has no recipe for.
    pub compiler: Arc<Compiler>,
    pub flags: Arc<Flags>,
    pub link_flags: Vec<String>,
    pub libraries: Vec<String>,
    /// Where the project's own build puts its library, and with it the libraries that it loads.
    pub shipped_dir: Utf8PathBuf,
}

pub struct Unit {
    pub source: Utf8PathBuf,
    pub role: Role,
    pub compiler: Arc<Compiler>,
    pub flags: Arc<Flags>,
    pub mentions: Mentions,
    /// It is one of the extension's own sources.
    pub in_extension: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A file of the project, compiled for the tests.
    Test,
    /// A file of the project that mentions tests, compiled for the extension without `GDEXTEST_ENABLED`.
    Shipped,
    Framework,
    /// The framework's entry, whose defines differ from project to project.
    Entry,
    /// The code of doctest, GoogleTest or Catch2, or the bridge to one.
    Hosted,
}

/// Extra flags for the project's own files and for the link.
#[derive(Clone, Debug, Default)]
pub struct Instrumentation {
    pub compile: Vec<String>,
    pub link: Vec<String>,
}

/// The one place where flags that the user did not write, such as those of coverage, enter a plan.
pub fn instrumentation(options: &BuildOptions) -> Instrumentation {
    let mut link: Vec<_> = options.sanitize.iter().map(|sanitizer| sanitizer.flag()).collect();
    let debug_information = options.debug.map(|_| "-g2".to_owned());
    let mut compile: Vec<_> = link.iter().cloned().chain(debug_information).collect();
    if options.counts_lines {
        compile.extend(["--coverage", "-fprofile-update=atomic"].map(String::from));
        link.push("--coverage".into());
        // The worker calls these two, so that clones do not each count the lines that ran during the boot.
        link.extend(cfg!(target_os = "linux").then(|| "-Wl,-u,__gcov_dump,-u,__gcov_reset".into()));
    }
    Instrumentation { compile, link }
}

impl Library {
    pub fn has_tests(&self) -> bool {
        self.units.iter().any(|unit| unit.role == Role::Framework)
    }
}

impl Tests {
    pub fn built_as(&self, library: Utf8PathBuf, plan: &Plan) -> TestLibrary {
        TestLibrary {
            library,
            uses_godot_cpp: plan.godot_cpp.is_some(),
            mode: self.mode,
            chained_entry: self.chained_entry.clone(),
            exports: self.exports.clone(),
            data: self.data.clone(),
            consumer: None,
        }
    }
}

//! Builds the C and C++ test library.

use anyhow::Result;
use camino::Utf8PathBuf;

use crate::cli::BuildArgs;
use crate::config::HostMode;
use crate::host::Extension;
use crate::project::Project;

#[derive(Debug, Default)]
pub struct CppBuild {
    /// None when the project has no C++ suites.
    pub tests: Option<TestLibrary>,
    /// The project's own extension, freshly built, for the hosts of other languages.
    pub extensions: Vec<Extension>,
}

#[derive(Clone, Debug)]
pub struct TestLibrary {
    /// Stays as it is for the whole run, whatever another run builds meanwhile.
    pub library: Utf8PathBuf,
    pub uses_godot_cpp: bool,
    pub mode: HostMode,
    /// The entry symbol of the project's extension, if that is compiled in and initialised by the test entry.
    pub chained_entry: Option<String>,
}

/// Builds the suites, if there are any. `needs_extension` asks for the project's extension even without them.
pub fn build(project: &Project, args: &BuildArgs, needs_extension: bool) -> Result<CppBuild> {
    Ok(CppBuild::default())
}

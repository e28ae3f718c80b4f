//! What the SConscript calls.

use anyhow::{Context, Result};

use super::print;
use crate::host::project::Project;
use crate::languages::cpp::{self, fixture};
use crate::model::options::ProjectOptions;
use crate::model::status;

#[derive(clap::Args, Debug)]
pub struct SconsArgs {
    #[command(subcommand)]
    task: Task,
}

#[derive(clap::Subcommand, Debug)]
enum Task {
    /// Print the Python that declares the test library
    Fragment {
        /// The arguments that SCons was given
        #[arg(last = true)]
        arguments: Vec<String>,
    },
    /// Write the fixture for the library that SCons has built
    Fixture,
}

pub fn run(project: &ProjectOptions, args: &SconsArgs) -> Result<()> {
    let project = Project::find(project)?;
    match &args.task {
        Task::Fragment { arguments } => print(cpp::fragment::generate(&project, arguments)?)?,
        Task::Fixture => {
            let library = cpp::fragment::built_library()?.context("only `scons tests=true` runs this command")?;
            status::note(format_args!("fixture -> {}", fixture::keep(&project, &library)?));
        }
    }
    Ok(())
}

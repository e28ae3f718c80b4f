//! `cargo xtask`: the commands for working on gdextest itself.

mod api_floor;
mod bench;
mod fuzz;
mod lint;
mod platforms;
mod test;
mod tools;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

#[derive(Parser)]
#[command(name = "cargo xtask", bin_name = "cargo xtask", about = "The commands for working on gdextest itself")]
enum Task {
    /// Run the tool, with any of its commands and flags
    Gdextest,
    /// Run all tests, fetching the engine and SCons if they are missing
    Test {
        /// Passed to the test binaries, such as a name to filter by
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    /// Run the examples in a real engine
    Examples {
        /// Folders of examples/ [default: all]
        names: Vec<String>,
    },
    /// Check formatting, lints, types and the engine API in use
    Lint {
        /// [default: all]
        checks: Vec<lint::Check>,
    },
    /// Search for inputs that break the parsers
    Fuzz {
        /// Folders of testdata/fuzz/ [default: all]
        targets: Vec<String>,
        /// The time for each target
        #[arg(long, default_value_t = 60)]
        seconds: u32,
    },
    /// Time the release binary against the speed targets
    Bench {
        /// [default: all]
        groups: Vec<bench::Group>,
    },
    /// Refresh the committed JSON schema of the config
    Schema,
}

fn main() -> ExitCode {
    let mut arguments = std::env::args_os().skip(1);
    if arguments.next().is_some_and(|task| task == "gdextest") {
        return gdextest_cli::run(arguments);
    }
    match run(Task::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("xtask: error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(task: Task) -> Result<()> {
    let tools = tools::Tools::new()?;
    match task {
        Task::Gdextest => unreachable!("its arguments are not ours to parse"),
        Task::Test { arguments } => test::all(&tools, &arguments),
        Task::Examples { names } => test::examples(&tools, &names),
        Task::Lint { checks } => lint::run(&tools, &checks),
        Task::Fuzz { targets, seconds } => fuzz::run(&tools, &targets, seconds),
        Task::Bench { groups } => bench::run(&tools, &groups),
        Task::Schema => {
            Ok(tools.shell.write_file("docs/gdextest.schema.json", tools.gdextest()?.arg("schema").read()? + "\n")?)
        }
    }
}

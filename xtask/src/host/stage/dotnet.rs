//! Builds a project's C# code, so that tests can use its autoloads, nodes and classes.

use std::process::Command;

use anyhow::{Context, Result, ensure};
use camino::Utf8Path;

use super::tree::Tree;
use super::view::{Content, View};
use crate::host::disk;
use crate::model::status;

/// Where the engine looks for the assemblies, below the project's data folder.
const ASSEMBLIES: &str = "mono/temp/bin/Debug";

/// The assemblies go to `output`, so an open editor does not reload them. Only `dotnet` knows when they are current.
pub fn add(view: &mut View, tree: &Tree, output: &Utf8Path) -> Result<()> {
    let named = tree.settings.string("dotnet", "project/assembly_name").map(|name| format!("{name}.csproj"));
    let at_top = tree.files.iter().filter(|file| file.ends_with(".csproj") && !file.contains('/'));
    let Some(file) = at_top.min_by_key(|file| Some(*file) != named.as_ref()) else { return Ok(()) };

    let _lock = disk::lock(&output.with_extension("lock"))?;
    status::note(format_args!("building {file}"));
    let mut dotnet = Command::new("dotnet");
    dotnet.arg("build").arg(tree.dir.join(file)).args(["--configuration", "Debug", "--nologo", "--output"]).arg(output);
    // A build server would outlive the run, and keep the pipe of its output open.
    dotnet.arg("--disable-build-servers");
    let built = dotnet.current_dir(tree.dir).output();
    let built = built.with_context(|| format!("cannot run `dotnet` to build {file}; install the .NET SDK"))?;
    let messages = String::from_utf8_lossy(&[built.stdout, built.stderr].concat()).into_owned();
    ensure!(built.status.success(), "{file} does not build:\n{}", messages.trim_end());
    view.set(tree.data_folder().join(ASSEMBLIES), Content::Link(output.into()));
    Ok(())
}

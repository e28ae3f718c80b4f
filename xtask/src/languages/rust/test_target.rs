//! Builds a crate's test target as a library that the engine can load.
//!
//! That target has `cfg(test)` and the dev-dependencies. So the crate needs no `cdylib`, no feature and no entry point,
//! and neither its package nor its users depend on gdextest.

use std::process::Command;

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use cargo_metadata::Artifact;

use super::cargo::{self, Messages};
use super::exports::Exports;
use super::{Crate, OUR_CRATE, Workspace};
use crate::host::depfile;
use crate::model::options::BuildOptions;
use crate::model::{digest, embedded};

/// For the tested crate alone. The first is the mark that templates/rust/as_library.rs looks for.
const COMPILER_FLAGS: [&str; 7] = [
    "--cfg=gdextest_as_library",
    // So that a module under either guard has its tests run.
    "--cfg=feature=\"gdextest\"",
    "--check-cfg=cfg(feature,values(\"gdextest\"))",
    // The plain `#[test]` functions are dropped, and with them the only uses of their imports and helpers.
    "--allow=dead_code",
    "--allow=unused_imports",
    "--allow=unused_macros",
    "--cap-lints=warn",
];

pub struct TestTarget {
    pub library: Utf8PathBuf,
    /// The files of the workspace and of its path dependencies that it was built from, if all are known.
    pub inputs: Option<Vec<Utf8PathBuf>>,
}

pub fn build(workspace: &Workspace, source: &Crate, options: &BuildOptions) -> Result<TestTarget> {
    // Two entry points in one library do not link, and only a build shows for sure whether a macro makes one.
    if may_have_entry(workspace, source) {
        let built = compile(workspace, source, options, &[])?;
        if Exports::read(&built.library)?.has_entry() {
            return Ok(built);
        }
    }
    compile(workspace, source, options, &[&format!("{OUR_CRATE}/entry")])
}

fn may_have_entry(workspace: &Workspace, source: &Crate) -> bool {
    let declares_entry = |file: ignore::DirEntry| {
        file.path().extension().is_some_and(|suffix| suffix == "rs")
            && std::fs::read_to_string(file.path()).is_ok_and(|text| text.contains("ExtensionLibrary for"))
    };
    let linked = workspace.linked_members(&source.package);
    let mut folders = linked.iter().flat_map(|package| &package.targets).filter_map(|target| target.src_path.parent());
    source.library.is_cdylib() || folders.any(|folder| ignore::Walk::new(folder).flatten().any(declares_entry))
}

fn compile(workspace: &Workspace, source: &Crate, options: &BuildOptions, features: &[&str]) -> Result<TestTarget> {
    let mut command = cargo::compile_command("rustc", workspace, source.dir(), options)?;
    command.args(["--profile", if options.release { "bench" } else { "test" }, "--package", &source.package.id.repr]);
    let own_feature = source.has_feature().then_some(OUR_CRATE);
    command.args(features.iter().copied().chain(own_feature).map(|feature| format!("--features={feature}")));
    command.env("GDEXTEST_RUSTC_WRAPPER", std::env::var_os("RUSTC_WRAPPER").unwrap_or_default());
    command.env("RUSTC_WRAPPER", wrapper(workspace)?).arg("--").args(COMPILER_FLAGS);

    let messages = cargo::run(command, workspace, &[source])?;
    let own = messages.artifacts.iter().filter(|artifact| artifact.package_id == source.package.id);
    let program = own.filter_map(|artifact| artifact.executable.as_ref()).next_back();
    let program = program.with_context(|| format!("cargo built no test target of {}", source.name))?;
    let library = program.with_extension(std::env::consts::DLL_EXTENSION);
    link_if_changed(program, &library).with_context(|| format!("cannot write {library}"))?;
    Ok(TestTarget { library, inputs: inputs(workspace, &messages) })
}

/// A program of its own, since this one may be part of the user's xtask, and Windows runs no shell script.
fn wrapper(workspace: &Workspace) -> Result<Utf8PathBuf> {
    let (dir, text) = (&workspace.metadata.target_directory, embedded::text("templates/rust/as_library.rs"));
    let path = dir.join(format!("gdextest-as-library-{}{}", digest::short(text), std::env::consts::EXE_SUFFIX));
    if path.is_file() {
        return Ok(path);
    }
    let scratch = tempfile::tempdir_in(dir)?;
    let (source, program) = (scratch.path().join("as_library.rs"), scratch.path().join("as_library.exe"));
    std::fs::write(&source, text)?;
    let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
    rustc.current_dir(&workspace.root).arg("--edition=2021").arg(&source).arg("-o").arg(&program);
    let output = rustc.output().context("cannot start rustc; put it on PATH")?;
    ensure!(output.status.success(), "cannot build {path}:\n{}", String::from_utf8_lossy(&output.stderr).trim());
    std::fs::rename(program, &path).with_context(|| format!("cannot write {path}"))?;
    Ok(path)
}

/// Gives the library the suffix that a system may insist on.
fn link_if_changed(program: &Utf8Path, library: &Utf8Path) -> std::io::Result<()> {
    let built = program.metadata()?.modified()?;
    if library.metadata().and_then(|present| present.modified()).is_ok_and(|present| present == built) {
        return Ok(());
    }
    // Another run may be doing the same, and a copy over its link would empty the program itself.
    let scratch = tempfile::tempdir_in(library.with_file_name(""))?;
    let partial = scratch.path().join("library");
    std::fs::hard_link(program, &partial).or_else(|_| std::fs::copy(program, &partial).map(drop))?;
    std::fs::rename(partial, library)
}

/// Cargo sums up the inputs only of what it copies out of its build directory, which a test target never leaves.
fn inputs(workspace: &Workspace, messages: &Messages) -> Option<Vec<Utf8PathBuf>> {
    let local = messages.artifacts.iter().filter(|artifact| artifact.package_id.repr.starts_with("path+"));
    let mut inputs = Vec::new();
    for artifact in local {
        if !artifact.target.is_custom_build() {
            inputs.extend(sources_of(artifact)?.iter().map(|file| workspace.root.join(file)));
            continue;
        }
        inputs.push(artifact.target.src_path.clone());
        for script in messages.scripts.iter().filter(|script| script.package_id == artifact.package_id) {
            let printed = std::fs::read_to_string(script.out_dir.with_file_name("output")).ok()?;
            let watched = printed.lines().filter_map(|line| line.split_once(":rerun-if-changed="));
            inputs.extend(watched.map(|(_, file)| artifact.manifest_path.with_file_name("").join(file)));
        }
    }
    Some(inputs)
}

/// From the list that the compiler writes beside its output: `name-hash.d` for `libname-hash.rlib`.
fn sources_of(artifact: &Artifact) -> Option<Vec<String>> {
    let lists = artifact.filenames.iter().flat_map(|output| {
        let stem = output.file_stem().unwrap_or_default();
        [stem, stem.strip_prefix("lib").unwrap_or(stem)].map(|stem| output.with_file_name(format!("{stem}.d")))
    });
    depfile::prerequisites(&lists.into_iter().find_map(|list| std::fs::read_to_string(list).ok())?)
}

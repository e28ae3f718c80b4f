//! Runs Cargo.

use std::io::BufReader;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use cargo_metadata::{Artifact, BuildScript, Message, Metadata};

use super::{Crate, OUR_CRATE, Workspace, diagnosis, llvm};
use crate::model::options::BuildOptions;

const CANNOT_START: &str =
    "cannot start cargo, which the project's Rust extension needs; install Rust, or put cargo on PATH";

/// Cargo, started in `dir` so that the config and the toolchain file found from there apply.
fn command(dir: &Utf8Path) -> Command {
    let mut command = Command::new("cargo");
    command.current_dir(dir).stdin(Stdio::null());
    // `cargo xtask` sets these, and a build script that watches one would run again after every plain `cargo build`.
    let is_about_xtask = |name: &str| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_");
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_about_xtask)) {
        command.env_remove(name);
    }
    command
}

pub fn metadata(manifest: &Utf8Path) -> Result<Metadata> {
    let mut command = command(manifest.parent().expect("a manifest is a file"));
    let output = command.args(["metadata", "--format-version", "1", "--no-deps"]).output().context(CANNOT_START)?;
    ensure!(
        output.status.success(),
        "cargo cannot read {manifest}:\n{}",
        String::from_utf8_lossy(&output.stderr).trim()
    );
    serde_json::from_slice(&output.stdout).context("cannot understand the output of `cargo metadata`")
}

/// Builds `crates` in one go, and gives the library of each.
pub fn build(
    workspace: &Workspace,
    crates: &[&Crate],
    is_tested: impl Fn(&Crate) -> bool,
    options: &BuildOptions,
) -> Result<Vec<Utf8PathBuf>> {
    let dir = match crates {
        [] => return Ok(Vec::new()),
        [only] => only.dir(),
        _ => &workspace.root,
    };
    let mut command = compile_command("build", workspace, dir, options)?;
    command.args(options.release.then_some("--release"));
    for source in crates {
        command.args(["--package", &source.package.id.repr]);
        if is_tested(source) && source.has_feature() {
            command.args(["--features", &format!("{}/{OUR_CRATE}", source.name)]);
        }
    }
    for source in crates.iter().filter(|source| is_tested(source)) {
        for library in workspace.tested_libraries(source) {
            // Cargo takes the features of a direct dependency without building it as a package of its own.
            if source.dependency(&library.name).is_none_or(|dependency| dependency.rename.is_some()) {
                command.args(["--package", &library.id.repr]);
            }
            command.args(["--features", &format!("{}/{OUR_CRATE}", library.name)]);
        }
    }
    let tested: Vec<_> = crates.iter().copied().filter(|source| is_tested(source)).collect();
    let artifacts = run(command, workspace, &tested)?.artifacts;
    crates.iter().map(|source| library_of(source, &artifacts)).collect()
}

/// What Cargo says that it has built.
#[derive(Default)]
pub struct Messages {
    pub artifacts: Vec<Artifact>,
    pub scripts: Vec<BuildScript>,
}

/// Runs a [`compile_command`] that builds the tests of `tested`.
pub fn run(mut command: Command, workspace: &Workspace, tested: &[&Crate]) -> Result<Messages> {
    let mut child = command.stdout(Stdio::piped()).spawn().context(CANNOT_START)?;
    let mut messages = Messages::default();
    for message in
        Message::parse_stream(BufReader::new(child.stdout.take().expect("piped above"))).map_while(Result::ok)
    {
        match message {
            Message::CompilerArtifact(artifact) => messages.artifacts.push(artifact),
            Message::BuildScriptExecuted(script) => messages.scripts.push(script),
            _ => {}
        }
    }
    let has_built = child.wait()?.success();

    // With two copies the build may even succeed, and then the tests call into a `godot` that never started.
    let copies = messages.artifacts.iter().filter(|artifact| artifact.target.name == "godot").count();
    if (!has_built || copies > 1)
        && let Some(problem) = tested.iter().find_map(|source| diagnosis::two_copies(workspace, source))
    {
        bail!(problem);
    }
    ensure!(has_built, "cargo could not build the Rust extension");
    Ok(messages)
}

/// Instruments the crates of the workspace alone, so that no dependency is compiled again.
fn add_counters(command: &mut Command, workspace: &Workspace, options: &BuildOptions) -> Result<()> {
    // Cargo keeps the builds of each wrapper apart by its path, which must therefore stay the same.
    let wrapper = workspace.metadata.target_directory.join("gdextest-count-lines.sh");
    write_script(&wrapper, crate::model::embedded::text("templates/rust/count_lines.sh"))
        .with_context(|| format!("cannot write {wrapper}"))?;
    command.env("RUSTC_WORKSPACE_WRAPPER", wrapper);
    // Cargo cannot do that for a cdylib, whose files have one name for all builds. An odd setting forces a rebuild.
    override_profile(command, workspace, options, "codegen-units=251");
    let kept = llvm::RUNTIME_FUNCTIONS.map(|function| format!("-Clink-arg=-Wl,-u,{function}"));
    command.env("GDEXTEST_COVERAGE_FLAGS", if cfg!(target_os = "linux") { kept.join(" ") } else { String::new() });
    // Build scripts and procedural macros run during the build.
    command.env(llvm::PROFILE_VARIABLE, llvm::NO_PROFILE);
    Ok(())
}

/// Changes a setting of the extensions and the tested libraries alone.
fn override_profile(command: &mut Command, workspace: &Workspace, options: &BuildOptions, setting: &str) {
    let profile = if options.release { "release" } else { "dev" };
    for source in workspace.all_crates() {
        command.arg(format!("--config=profile.{profile}.package.\"{}\".{setting}", source.name));
    }
}

/// Never rewrites the script in place, since another run may be executing it.
fn write_script(path: &Utf8Path, text: &str) -> Result<()> {
    if std::fs::read_to_string(path).is_ok_and(|present| present == text) {
        return Ok(());
    }
    let partial = tempfile::NamedTempFile::new_in(path.parent().expect("a script is a file"))?.into_temp_path();
    #[cfg(unix)]
    std::fs::set_permissions(&partial, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    std::fs::write(&partial, text)?;
    Ok(partial.persist(path)?)
}

/// Cargo tags only a target directory that it creates itself. The tag keeps backups and project scans out of it.
fn create_target_dir(dir: &Utf8Path) -> Result<()> {
    if dir.exists() {
        return Ok(());
    }
    let tag = || std::fs::write(dir.join("CACHEDIR.TAG"), "Signature: 8a477f597d28d172789f06886806bc55\n");
    std::fs::create_dir_all(dir).and_then(|()| tag()).with_context(|| format!("cannot create {dir}"))
}

/// `cargo build` or `cargo rustc`, with every flag and variable but the profile and the crates.
pub fn compile_command(verb: &str, workspace: &Workspace, dir: &Utf8Path, options: &BuildOptions) -> Result<Command> {
    let mut command = command(dir);
    command.args([verb, "--lib", "--message-format", "json-render-diagnostics"]);
    // The finished libraries go to a folder of ours, so that the one that the editor loads never gains test code.
    // Everything before that stays in the usual build directory, so no dependency is compiled twice.
    command.arg("--target-dir").arg(workspace.metadata.target_directory.join("gdextest"));
    command.env("CARGO_BUILD_BUILD_DIR", workspace.build_dir());

    let switches = [
        (options.explain, "--verbose"),
        (options.all_features, "--all-features"),
        (options.no_default_features, "--no-default-features"),
        (options.locked, "--locked"),
    ];
    command.args(switches.iter().filter(|(is_on, _)| *is_on).map(|(_, flag)| flag));
    command.args(options.features.iter().map(|features| format!("--features={features}")));

    create_target_dir(&workspace.metadata.target_directory)?;
    if options.counts_lines {
        add_counters(&mut command, workspace, options)?;
    }
    if options.debug.is_some() {
        override_profile(&mut command, workspace, options, "debug=true");
        override_profile(&mut command, workspace, options, "strip=false");
    }
    Ok(command)
}

fn library_of(source: &Crate, artifacts: &[Artifact]) -> Result<Utf8PathBuf> {
    let own = artifacts.iter().filter(|it| it.package_id == source.package.id && it.target.is_cdylib());
    let mut files = own.flat_map(|artifact| &artifact.filenames);
    files.find(|path| path.extension() == Some(std::env::consts::DLL_EXTENSION)).cloned().with_context(|| {
        format!(
            "cargo built no library of {} for this machine; if Cargo's config sets `build.target`, override it with \
             CARGO_BUILD_TARGET=host-tuple",
            source.name
        )
    })
}

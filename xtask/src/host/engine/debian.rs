//! Unpacks Debian testing's Godot and its libraries into a private prefix. It needs no root and changes no system file.

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use xshell::{Cmd, Shell, cmd};

use super::install::Store;
use super::{Engine, Wanted};
use crate::host::process::output_of;
use crate::model::version::Version;
use crate::model::{embedded, status};

const KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";
const BINARY: &str = "usr/bin/godot";

pub fn is_available() -> bool {
    which::which("apt-get").is_ok() && Utf8Path::new(KEYRING).is_file()
}

pub fn install(store: &Store, wanted: &Wanted) -> Result<Engine> {
    ensure!(is_available(), "Debian's package needs apt-get and the package debian-archive-keyring");
    let shell = &Shell::new()?;
    shell.set_var("LC_ALL", "C");
    let scratch = store.scratch("apt")?;
    let state: &Utf8Path = scratch.path().try_into()?;
    let apt = &private_apt(shell, state)?;

    status::note("looking for Godot in Debian testing");
    output(cmd!(shell, "apt-get {apt...} update"))?;
    let record = output(cmd!(shell, "apt-cache {apt...} show --no-all-versions godot"))?;
    let package =
        record.lines().find_map(|line| line.strip_prefix("Version: ")).context("Debian has no godot package")?;
    let version = package.rsplit(':').next().and_then(Version::leading).context("its version is not a number")?;
    ensure!(wanted.accepts(version), "Debian has Godot {version}, not {wanted}");

    store.provide(&format!("{version}-debian"), BINARY, |prefix, final_prefix| {
        status::note(format_args!("downloading Debian's Godot {version} and its libraries"));
        output(cmd!(shell, "apt-get {apt...} install --download-only --yes godot patchelf"))?;
        for archive in shell.read_dir(state.join("cache/archives"))? {
            if archive.extension().is_some_and(|extension| extension == "deb") {
                output(cmd!(shell, "dpkg-deb --extract {archive} {prefix}"))?;
            }
        }
        bind_to_prefix(shell, prefix, final_prefix)
    })
}

/// The options that make apt keep all its state in `state`.
fn private_apt(shell: &Shell, state: &Utf8Path) -> Result<Vec<String>> {
    let format = "$(REPO_URI)";
    let known = output(cmd!(shell, "apt-get indextargets --format {format} 'Origin: Debian' 'Label: Debian'"))?;
    // Before the first `apt-get update` only the addresses are known.
    let configured = output(cmd!(shell, "apt-get indextargets --no-release-info --format {format}"))?;
    let mirror = known.lines().chain(configured.lines().filter(|address| address.ends_with("/debian/"))).next();
    let mirror = mirror.context("apt knows no Debian mirror; add one to its sources, or install Godot yourself")?;
    shell.write_file(state.join("sources.list"), format!("deb [signed-by={KEYRING}] {mirror} testing main\n"))?;
    shell.write_file(state.join("apt.conf"), embedded::text("templates/engine/apt.conf"))?;
    shell.write_file(state.join("status"), "")?;
    shell.create_dir(state.join("lists/partial"))?;
    shell.create_dir(state.join("cache/archives/partial"))?;
    let user = output(cmd!(shell, "id -un")).unwrap_or_default();
    Ok(vec![
        format!("--config-file={state}/apt.conf"),
        format!("--option=Dir::Etc::sourcelist={state}/sources.list"),
        format!("--option=Dir::State={state}"),
        format!("--option=Dir::State::status={state}/status"),
        format!("--option=Dir::Cache={state}/cache"),
        format!("--option=APT::Sandbox::User={}", user.trim()),
    ])
}

/// Points the engine at the prefix's loader and libraries, so that it needs no wrapper and no environment.
fn bind_to_prefix(shell: &Shell, prefix: &Utf8Path, final_prefix: &Utf8Path) -> Result<()> {
    let pattern = format!("{}/usr/lib/*-linux-gnu*/ld-linux*.so.*", glob::Pattern::escape(prefix.as_str()));
    let loader = Utf8PathBuf::try_from(glob::glob(&pattern)?.next().context("the packages hold no loader")??)?;
    let libraries = loader.parent().expect("the pattern has a directory");
    let final_loader = final_prefix.join(loader.strip_prefix(prefix)?);
    let final_libraries = final_prefix.join(libraries.strip_prefix(prefix)?);

    let patchelf = || cmd!(shell, "{loader} --library-path {libraries} {prefix}/usr/bin/patchelf");
    let search_path = format!("{final_libraries}:{final_libraries}/pulseaudio");
    let binding = ["--set-interpreter", final_loader.as_str(), "--force-rpath", "--set-rpath", &search_path];
    output(patchelf().args(binding).arg(prefix.join(BINARY)))?;
    // Its own search path would override the engine's.
    let pulse = libraries.join("libpulse.so.0");
    if pulse.exists() {
        output(patchelf().arg("--remove-rpath").arg(pulse))?;
    }
    Ok(())
}

fn output(command: Cmd) -> Result<String> {
    let description = command.to_string();
    output_of(&mut command.into()).with_context(|| format!("`{description}`"))
}

//! Asks a binary for its version, once: the answer is kept until the file changes.

use std::io::{Read, Seek};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use camino::{Utf8Path, Utf8PathBuf};

use super::Engine;
use crate::host::process::run_with_timeout;
use crate::host::project::user_cache_dir;
use crate::model::digest;
use crate::model::version::Version;

const TIME_LIMIT: Duration = Duration::from_secs(30);

pub fn identify(path: &Utf8Path) -> Result<Engine> {
    let path = executable(path);
    let file = path.metadata().with_context(|| format!("cannot open {path}"))?;
    ensure!(
        !starts_flatpak(&path),
        "{path} starts a Flatpak, whose sandbox hides the temporary folder of a run and would give tests your real \
         user://; `gdextest install-godot` installs an engine that works"
    );
    let identity = format!("{path} {} {:?} {:?}", file.len(), file.modified().ok(), file.created().ok());
    let memo = user_cache_dir()?.join("versions").join(digest::short(identity));
    let remembered = std::fs::read_to_string(&memo).unwrap_or_default();
    if let Some(build) = remembered.strip_suffix('\n')
        && let Some(version) = Version::leading(build)
    {
        return Ok(Engine { path, version, build: build.into(), environment: Vec::new() });
    }
    let output = ask(&path).with_context(|| format!("cannot run {path}"))?;
    let (version, build) = find_version(&output)
        .with_context(|| format!("`{path} --version` printed no Godot version:\n{}", output.trim_end()))?;
    // Without a writable cache the engine is merely asked again.
    let _ = std::fs::create_dir_all(memo.with_file_name("")).and_then(|()| std::fs::write(&memo, format!("{build}\n")));
    Ok(Engine { path, version, build: build.into(), environment: Vec::new() })
}

/// The binary inside a macOS bundle, or the one that a Windows console wrapper would start.
fn executable(path: &Utf8Path) -> Utf8PathBuf {
    let wrapped = ["_console.exe", ".console.exe"].iter().find_map(|suffix| path.as_str().strip_suffix(suffix));
    let inner = wrapped.map_or_else(|| path.join("Contents/MacOS/Godot"), |stem| format!("{stem}.exe").into());
    if inner.is_file() { inner } else { path.into() }
}

/// Whether it is the script that Flatpak exports for an application, or a user's own like it.
fn starts_flatpak(path: &Utf8Path) -> bool {
    let mut start = Vec::new();
    let _ = std::fs::File::open(path).and_then(|file| file.take(4096).read_to_end(&mut start));
    let is_launch = |line: &str| !line.trim_start().starts_with('#') && line.contains("flatpak run");
    start.starts_with(b"#!") && String::from_utf8_lossy(&start).lines().any(is_launch)
}

/// Godot's version is one word, with a status such as `stable` after the numbers. Wrappers may print more.
fn find_version(output: &str) -> Option<(Version, &str)> {
    let has_status =
        |word: &&str| [".stable", ".dev", ".alpha", ".beta", ".rc"].iter().any(|status| word.contains(status));
    let mut words = output.split_whitespace().filter(has_status).map(|word| word.trim_start_matches('v'));
    words.find_map(|word| Some((Version::leading(word)?, word)))
}

fn ask(path: &Utf8Path) -> Result<String> {
    let mut log = tempfile::tempfile()?;
    let mut command = Command::new(path);
    command.arg("--version").stdout(log.try_clone()?).stderr(log.try_clone()?);
    if run_with_timeout(&mut command, TIME_LIMIT)?.is_none() {
        bail!("it did not answer --version within {} s", TIME_LIMIT.as_secs());
    }
    let mut output = Vec::new();
    log.rewind()?;
    log.take(4096).read_to_end(&mut output)?;
    Ok(String::from_utf8_lossy(&output).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_godot_version_counts() {
        let (version, build) = find_version("shim 1.2.3\r\n4.5.1.stable.mono.official.f62f\r\n").unwrap();
        assert_eq!((version.to_string().as_str(), build), ("4.5.1", "4.5.1.stable.mono.official.f62f"));
        assert_eq!(find_version("ls (GNU coreutils) 9.1"), None);
    }

    #[test]
    fn bundles_and_console_wrappers_lead_to_the_engine() {
        let temporary = tempfile::tempdir().unwrap();
        let dir = Utf8Path::from_path(temporary.path()).unwrap();
        std::fs::create_dir_all(dir.join("Godot.app/Contents/MacOS")).unwrap();
        for (given, engine) in [("Godot.app", "Godot.app/Contents/MacOS/Godot"), ("g_console.exe", "g.exe"), ("g", "g")]
        {
            std::fs::write(dir.join(engine), "").unwrap();
            assert_eq!(executable(&dir.join(given)), dir.join(engine));
        }
    }
}

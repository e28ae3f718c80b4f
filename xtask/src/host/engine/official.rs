//! Godot's own releases, checked against their published SHA-512.

use std::env::consts;
use std::fmt;
use std::fs::File;
use std::io::Seek;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use camino::Utf8Path;
use sha2::Sha512;

use super::Engine;
use super::install::Store;
use crate::host::process::output_of;
use crate::model::version::Version;
use crate::model::{digest, status};

/// The address that could not be fetched.
#[derive(Debug)]
pub struct DownloadFailed(pub String);

impl fmt::Display for DownloadFailed {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "cannot download {}", self.0)
    }
}

struct Asset {
    archive: String,
    /// The engine's path inside the archive.
    binary: String,
}

fn asset(version: Version, os: &str, arch: &str) -> Option<Asset> {
    let platform = match (os, arch) {
        ("linux", "x86_64") => "linux.x86_64",
        ("linux", "x86") => "linux.x86_32",
        ("linux", "aarch64") => "linux.arm64",
        ("linux", "arm") => "linux.arm32",
        ("windows", "x86_64") => "win64.exe",
        ("windows", "x86") => "win32.exe",
        ("windows", "aarch64") => "windows_arm64.exe",
        ("macos", _) => "macos.universal",
        _ => return None,
    };
    let name = format!("Godot_v{version}-stable_{platform}");
    let archive = format!("{name}.zip");
    Some(Asset { archive, binary: if os == "macos" { "Godot.app/Contents/MacOS/Godot".into() } else { name } })
}

pub fn install(store: &Store, releases: &str, version: Version) -> Result<Engine> {
    let Asset { archive, binary } = asset(version, consts::OS, consts::ARCH)
        .with_context(|| format!("there is no official release for {} on {}", consts::OS, consts::ARCH))?;
    store.provide(&format!("{version}-stable"), &binary, |dir, _| {
        let release = format!("{releases}/{version}-stable");
        let sums = std::io::read_to_string(download(&format!("{release}/SHA512-SUMS.txt"), dir)?)?;
        let published = published_sum(&sums, &archive)
            .with_context(|| format!("{release}/SHA512-SUMS.txt has no checksum for {archive}"))?;

        let url = format!("{release}/{archive}");
        status::note(format_args!("downloading {url}"));
        let mut file = download(&url, dir)?;
        let actual = digest::of_stream::<Sha512>(&file)?;
        ensure!(
            actual.eq_ignore_ascii_case(published),
            "{url} does not have its published SHA-512, so it was discarded"
        );

        file.rewind()?;
        zip::ZipArchive::new(file)
            .and_then(|mut zip| zip.extract(dir))
            .with_context(|| format!("cannot unpack {url}"))?;
        ensure!(dir.join(&binary).is_file(), "{url} does not hold {binary}");
        Ok(())
    })
}

/// Returns a temporary file in `dir`. The system's `curl` knows the machine's certificates and proxy, and spares the
/// tool a TLS library.
fn download(url: &str, dir: &Utf8Path) -> Result<File> {
    let failed = || DownloadFailed(url.into());
    let mut file = tempfile::tempfile_in(dir)?;
    let mut curl = Command::new("curl");
    // `--disable` keeps the user's `.curlrc` from changing the output. It has to come first.
    curl.args(["--disable", "--fail", "--silent", "--show-error", "--location", "--globoff", "--proto", "=http,https"]);
    curl.args(["--connect-timeout", "30", "--max-time", "3600", "--url", url]).stdout(file.try_clone()?);
    which::which("curl").context("curl is missing; install it, or install Godot yourself").context(failed())?;
    output_of(&mut curl).context(failed())?;
    file.rewind()?;
    Ok(file)
}

fn published_sum<'a>(sums: &'a str, archive: &str) -> Option<&'a str> {
    let mut entries = sums.lines().filter_map(|line| line.split_once(' '));
    entries.find(|(_, name)| name.trim().trim_start_matches('*') == archive).map(|(sum, _)| sum)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_system_has_its_archive() {
        let names = |version, os, arch| {
            asset(Version::leading(version).unwrap(), os, arch)
                .map(|asset| format!("{} {}", asset.archive, asset.binary))
        };
        assert_eq!(
            names("4.5.0", "windows", "x86_64").unwrap(),
            "Godot_v4.5-stable_win64.exe.zip Godot_v4.5-stable_win64.exe"
        );
        assert_eq!(
            names("4.5.1", "macos", "aarch64").unwrap(),
            "Godot_v4.5.1-stable_macos.universal.zip Godot.app/Contents/MacOS/Godot"
        );
        assert_eq!(names("4.5", "freebsd", "x86_64"), None);
    }
}

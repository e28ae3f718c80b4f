//! Godot's own releases, checked against their published SHA-512.

use std::env::consts;
use std::fmt;
use std::fs::File;
use std::process::Command;

use anyhow::{Context, Result, anyhow, ensure};
use camino::Utf8Path;
use sha2::Sha512;

use super::install::Store;
use super::{Engine, Wanted};
use crate::model::version::Version;
use crate::model::{digest, status};

/// No series of Godot 4 has come near this patch number.
const HIGHEST_PATCH: u32 = 9;

/// The address that could not be fetched.
#[derive(Debug)]
pub struct DownloadFailed(pub String);

impl fmt::Display for DownloadFailed {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "cannot download {}", self.0)
    }
}

/// What curl said of a file that the server does not have.
#[derive(Debug)]
struct NotThere(String);

impl fmt::Display for NotThere {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

struct Asset {
    archive: String,
    /// The engine's path inside the archive.
    binary: String,
}

fn asset(version: Version, is_dotnet: bool, os: &str, arch: &str) -> Option<Asset> {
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
    let name = format!("Godot_v{version}-stable_{}{platform}", if is_dotnet { "mono_" } else { "" });
    let (archive, binary) = match (os, is_dotnet) {
        ("macos", false) => (name, "Godot.app/Contents/MacOS/Godot".into()),
        ("macos", true) => (name, "Godot_mono.app/Contents/MacOS/Godot".into()),
        (_, false) => (name.clone(), name),
        (_, true) => {
            let folder = name.trim_end_matches(".exe").replace("linux.", "linux_");
            (folder.clone(), format!("{folder}/{name}"))
        }
    };
    Some(Asset { archive: format!("{archive}.zip"), binary })
}

pub fn install(store: &Store, releases: &str, wanted: &Wanted) -> Result<Engine> {
    let name_of = |version: Version| format!("{version}-stable{}", if wanted.dotnet { "-mono" } else { "" });
    let version = match candidates(wanted).find(|version| store.has(&name_of(*version))) {
        Some(installed) => installed,
        None => newest_published(releases, wanted, store.scratch("sums")?.path().try_into()?)?,
    };
    let Asset { archive, binary } = asset(version, wanted.dotnet, consts::OS, consts::ARCH)
        .with_context(|| format!("there is no official release for {} on {}", consts::OS, consts::ARCH))?;
    store.provide(&name_of(version), &binary, |dir, _| {
        let sums_url = sums_url(releases, version);
        let sums = std::fs::read_to_string(download(&sums_url, dir)?)?;
        let published =
            published_sum(&sums, &archive).with_context(|| format!("{sums_url} has no checksum for {archive}"))?;

        let url = format!("{releases}/{version}-stable/{archive}");
        status::note(format_args!("downloading {url}"));
        let file = download(&url, dir)?;
        let actual = digest::of_stream::<Sha512>(File::open(&file)?)?;
        ensure!(
            actual.eq_ignore_ascii_case(published),
            "{url} does not have its published SHA-512, so it was discarded"
        );

        zip::ZipArchive::new(File::open(&file)?)
            .and_then(|mut zip| zip.extract(dir))
            .with_context(|| format!("cannot unpack {url}"))?;
        ensure!(dir.join(&binary).is_file(), "{url} does not hold {binary}");
        Ok(())
    })
}

/// The releases that would do, newest first.
fn candidates(wanted: &Wanted) -> impl Iterator<Item = Version> {
    let oldest = wanted.release();
    let highest = if wanted.takes_any_patch() { HIGHEST_PATCH.max(oldest.patch) } else { oldest.patch };
    (oldest.patch..=highest).rev().map(move |patch| Version { patch, ..oldest })
}

/// A mirror has no list of its releases, so this asks for each one's checksums.
fn newest_published(releases: &str, wanted: &Wanted, dir: &Utf8Path) -> Result<Version> {
    for version in candidates(wanted).filter(|version| *version != wanted.release()) {
        match download(&sums_url(releases, version), dir) {
            Err(error) if error.is::<NotThere>() => {}
            outcome => return outcome.map(|_| version),
        }
    }
    Ok(wanted.release())
}

fn sums_url(releases: &str, version: Version) -> String {
    format!("{releases}/{version}-stable/SHA512-SUMS.txt")
}

/// Returns a temporary file in `dir`. The system's `curl` knows the machine's certificates, and spares the tool a TLS
/// library.
fn download(url: &str, dir: &Utf8Path) -> Result<tempfile::TempPath> {
    let failed = || DownloadFailed(url.into());
    let file = tempfile::NamedTempFile::new_in(dir)?.into_temp_path();
    let mut curl = Command::new("curl");
    // `--disable` keeps the user's `.curlrc` from changing the output. It has to come first.
    curl.args(["--disable", "--fail", "--silent", "--show-error", "--location", "--globoff", "--proto", "=http,https"]);
    curl.args(["--connect-timeout", "30", "--max-time", "3600", "--retry", "3", "--write-out", "%{http_code}"]);
    #[cfg(windows)]
    {
        // A company proxy's own certificates often name no revocation list, which Windows' curl otherwise demands.
        curl.arg("--ssl-revoke-best-effort");
        if let Some(proxy) = super::windows_proxy::for_url(url) {
            curl.args(["--proxy", &proxy]);
        }
    }
    curl.args(["--url", url, "--output"]).arg(&file);
    let output = curl.output().context("curl is missing; install it, or install Godot yourself").context(failed())?;
    if output.status.success() {
        return Ok(file);
    }
    let complaint = String::from_utf8_lossy(&output.stderr).trim_end().to_owned();
    // A storage bucket answers 403 for a file that it lacks.
    let is_missing = matches!(&output.stdout[..], b"403" | b"404");
    Err(if is_missing { anyhow!(NotThere(complaint)) } else { anyhow!(complaint) }.context(failed()))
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
            asset(Version::leading(version).unwrap(), false, os, arch)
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

    #[test]
    fn the_dotnet_archives_hold_a_folder() {
        let names = |os| {
            let Asset { archive, binary } = asset(Version::leading("4.5").unwrap(), true, os, "x86_64").unwrap();
            format!("{archive} {binary}").replace("Godot_v4.5-stable_mono", "*")
        };
        assert_eq!(names("linux"), "*_linux_x86_64.zip *_linux_x86_64/*_linux.x86_64");
        assert_eq!(names("windows"), "*_win64.zip *_win64/*_win64.exe");
        assert_eq!(names("macos"), "*_macos.universal.zip Godot_mono.app/Contents/MacOS/Godot");
    }
}

//! Installs engines into the user's cache.

use std::fs::File;

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};

use super::{Engine, Wanted, debian, official, probe};
use crate::host::project::user_cache_dir;
use crate::model::status;
use crate::model::version::{DownloadSource, RELEASES};

/// A file in each installation that holds the path of its binary.
const POINTER: &str = "executable.txt";

/// The binaries of earlier installations.
pub fn installed() -> Vec<Utf8PathBuf> {
    let entries = user_cache_dir().ok().and_then(|cache| cache.join("engines").read_dir_utf8().ok());
    let finished = entries.into_iter().flatten().flatten().filter(|entry| !entry.file_name().starts_with('.'));
    finished.filter_map(|entry| executable(entry.path())).collect()
}

fn executable(dir: &Utf8Path) -> Option<Utf8PathBuf> {
    Some(dir.join(std::fs::read_to_string(dir.join(POINTER)).ok()?)).filter(|path| path.is_file())
}

/// Installs the wanted engine, unless the cache has it.
pub fn install(wanted: &Wanted, source: &DownloadSource) -> Result<Engine> {
    ensure!(wanted.accepts(wanted.release()), "Godot {wanted} is too old: {} or later is needed", wanted.minimum);
    let store = Store::lock()?;
    let engine = match source {
        DownloadSource::Releases(url) => official::install(&store, url, wanted),
        DownloadSource::Debian => debian::install(&store, wanted),
        DownloadSource::Auto => official_or_debian(official::install(&store, RELEASES, wanted), || {
            if debian::is_available() { Some(debian::install(&store, wanted)) } else { None }
        }),
    };
    let engine = engine.context("cannot install Godot")?;
    ensure!(wanted.accepts(engine.version), "{} is Godot {}, not {wanted}", engine.path, engine.version);
    Ok(engine)
}

/// Only a release that cannot be downloaded leads to Debian's package: a wrong checksum is for the user to see.
fn official_or_debian<T>(official: Result<T>, debian: impl FnOnce() -> Option<Result<T>>) -> Result<T> {
    match official {
        Err(error) if error.is::<official::DownloadFailed>() => match debian() {
            Some(outcome) => outcome.with_context(|| format!("{error:#}; Debian's package failed too")),
            None => Err(error),
        },
        outcome => outcome,
    }
}

/// The directory of installed engines, held by one run at a time.
pub struct Store {
    dir: Utf8PathBuf,
    _lock: File,
}

impl Store {
    fn lock() -> Result<Store> {
        let dir = user_cache_dir()?.join("engines");
        let open = || std::fs::create_dir_all(&dir).and_then(|()| File::create(dir.join(".lock")));
        let lock = open().with_context(|| format!("cannot write to {dir}; set GDEXTEST_CACHE_DIR"))?;
        if lock.try_lock().is_err() {
            status::note("waiting for another run that is installing an engine");
            lock.lock()?;
        }
        Ok(Store { dir, _lock: lock })
    }

    /// An empty directory. Whatever an interrupted installation left under that name goes.
    pub fn scratch(&self, name: &str) -> Result<tempfile::TempDir> {
        let name = format!(".{name}");
        remove_if_present(&self.dir.join(&name))?;
        Ok(tempfile::Builder::new().prefix(&name).rand_bytes(0).tempdir_in(&self.dir)?)
    }

    pub fn has(&self, name: &str) -> bool {
        executable(&self.dir.join(name)).is_some()
    }

    /// The engine called `name`. If it is missing, `unpack` gets a folder to fill, and the path that it will be moved to.
    pub fn provide(
        &self,
        name: &str,
        binary: &str,
        unpack: impl FnOnce(&Utf8Path, &Utf8Path) -> Result<()>,
    ) -> Result<Engine> {
        let dir = self.dir.join(name);
        if let Some(path) = executable(&dir) {
            return probe::identify(&path);
        }
        let partial = self.scratch("partial")?;
        unpack(partial.path().try_into()?, &dir)?;
        std::fs::write(partial.path().join(POINTER), binary)?;
        remove_if_present(&dir)?;
        std::fs::rename(partial.path(), &dir)?;
        let engine = probe::identify(&dir.join(binary)).or_else(|error| remove_if_present(&dir).and(Err(error)))?;
        status::note(format_args!("installed Godot {} in {dir}", engine.version));
        Ok(engine)
    }
}

fn remove_if_present(dir: &Utf8Path) -> Result<()> {
    if dir.exists() { std::fs::remove_dir_all(dir).with_context(|| format!("cannot delete {dir}")) } else { Ok(()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_failed_download_falls_back_to_debian() {
        let unreachable = || Err(anyhow::anyhow!("no such host").context(official::DownloadFailed("mirror".into())));
        assert_eq!(official_or_debian(unreachable(), || Some(Ok("debian"))).unwrap(), "debian");
        assert!(official_or_debian(unreachable(), || None).is_err());
        assert!(official_or_debian(Err(anyhow::anyhow!("wrong SHA-512")), || Some(Ok("debian"))).is_err());
    }
}

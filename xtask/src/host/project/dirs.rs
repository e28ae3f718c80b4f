//! The directories that the tool writes to.

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};

use super::{Project, owned};
use crate::host::disk::real_path;
use crate::model::settings::Config;
use crate::model::{digest, embedded};

impl Project {
    /// This checkout's cache, created on demand and hidden from git and Godot. A read-only checkout has it in the
    /// user's cache.
    pub fn build_dir(&self) -> Result<Utf8PathBuf> {
        let dir = self.build_dir_path()?;
        // Looked at every time, because `clean` may run while a watcher waits.
        if !(owned::is_ours(&dir) && dir.join(".gdignore").exists()) {
            owned::claim(&dir, self.is_earlier_build_dir(&dir)).context("cannot use `build_dir`")?;
            owned::write_once(&dir.join(".gdignore"), "")?;
        }
        Ok(dir)
    }

    /// Where `build_dir` is or will be, for looking without creating it.
    pub fn build_dir_path(&self) -> Result<Utf8PathBuf> {
        // In the system's own separators, since paths below it are compared as text.
        let configured: Utf8PathBuf = self.root.join(&self.config.build_dir).components().collect();
        if *self.is_read_only.get_or_init(|| owned::is_read_only(&configured)) {
            self.fallback_build_dir()
        } else {
            Ok(configured)
        }
    }

    /// Refuses a `build_dir` or `fixture.directory` that holds the user's files, without creating either.
    pub(super) fn check_directories(&self) -> Result<()> {
        let Config { build_dir, fixture, .. } = &self.config;
        let dir = self.root.join(build_dir);
        if !self.is_earlier_build_dir(&dir) {
            owned::check_claimable(&dir).context("cannot use `build_dir`")?;
        }
        if !fixture.directory.starts_with(build_dir) && fixture.directory != Config::default().fixture.directory {
            let dir = self.root.join(&fixture.directory);
            owned::check_claimable(&dir).context("cannot use `directory` under [gdextest.fixture]")?;
        }
        Ok(())
    }

    /// Whether `dir` is a build directory that lacks our marker: SCons, a CI cache or the Python gdextest made it.
    pub fn is_earlier_build_dir(&self, dir: &Utf8Path) -> bool {
        let is_earlier_entry =
            |entry: camino::Utf8DirEntry| ["user-data", "project", "obj"].contains(&entry.file_name());
        let has_only_those = || dir.read_dir_utf8().is_ok_and(|entries| entries.flatten().all(is_earlier_entry));
        !dir.is_symlink()
            && !dir.join(".git").exists()
            && (dir == self.root.join(Config::default().build_dir)
                || dir.join("user-data").is_dir() && has_only_those())
    }

    pub fn fallback_build_dir(&self) -> Result<Utf8PathBuf> {
        Ok(user_cache_dir()?.join("builds").join(digest::short(self.root.as_str())))
    }

    /// The configured `fixture.directory`, emptied. A directory that gdextest did not create is refused.
    pub fn empty_fixture_dir(&self) -> Result<Utf8PathBuf> {
        let configured = &self.config.fixture.directory;
        let dir = match configured.strip_prefix(&self.config.build_dir) {
            Ok(inside) => self.build_dir()?.join(inside),
            Err(_) => self.root.join(configured),
        };
        let empty = || {
            std::fs::create_dir_all(&dir).with_context(|| format!("cannot create {dir}"))?;
            // An SConstruct's export may hold `..`, and any path may pass through a link.
            let (real, build_dir) = (real_path(&dir)?, real_path(&self.build_dir()?)?);
            ensure!(!build_dir.starts_with(&real), "{dir} holds the build directory");
            let is_default = real == self.root.join(Config::default().fixture.directory);
            owned::claim(&dir, real.starts_with(&build_dir) || is_default)?;
            owned::remove(&dir)?;
            owned::claim(&dir, false)
        };
        empty().context("cannot use `directory` under [gdextest.fixture]")?;
        Ok(dir)
    }
}

/// The cache that all of this user's checkouts share.
pub fn user_cache_dir() -> Result<Utf8PathBuf> {
    let dir = match std::env::var_os("GDEXTEST_CACHE_DIR").filter(|dir| !dir.is_empty()) {
        Some(dir) => std::path::absolute(dir)?,
        None => dirs::cache_dir().context("no cache directory is known; set GDEXTEST_CACHE_DIR")?.join("gdextest"),
    };
    if !dir.is_dir() {
        // CI services can only cache what lies inside the checkout.
        let create = || std::fs::create_dir_all(&dir).and_then(|()| std::fs::write(dir.join(".gdignore"), ""));
        create().with_context(|| format!("cannot create {}; set GDEXTEST_CACHE_DIR", dir.display()))?;
    }
    Ok(dir.try_into()?)
}

/// The embedded files as a directory in the user's cache. Its name holds their hash, so it never changes.
pub fn unpacked_framework() -> Result<Utf8PathBuf> {
    let dir = user_cache_dir()?.join("framework").join(env!("GDEXTEST_EMBEDDED_HASH"));
    let unpacked = owned::fill_once(&dir, |partial| {
        for (name, bytes) in embedded::FILES {
            let path = partial.join(name);
            std::fs::create_dir_all(path.parent().expect("the path was joined"))?;
            std::fs::write(path, bytes)?;
        }
        Ok(())
    });
    unpacked.with_context(|| format!("cannot write {dir}; set GDEXTEST_CACHE_DIR to a writable directory"))?;
    Ok(dir)
}

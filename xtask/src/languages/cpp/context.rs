//! What every stage of one build shares.

use std::sync::Mutex;

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};

use super::ledger::Ledger;
use super::store::{Lease, Store};
use crate::host::disk;
use crate::host::project::{Project, user_cache_dir};
use crate::model::options::BuildOptions;
use crate::model::status;

const DEFAULT_CACHE_LIMIT_MB: u64 = 2048;

pub struct Context<'a> {
    pub project: &'a Project,
    pub options: &'a BuildOptions,
    pub ledger: Ledger,
    /// This checkout's C++ build directory, which this run has locked.
    pub dir: Utf8PathBuf,
    /// The cache of all checkouts.
    pub shared: Store,
    leases: Mutex<Vec<Lease>>,
    announced: Mutex<Vec<&'static str>>,
    _lock: std::fs::File,
}

impl<'a> Context<'a> {
    pub fn open(project: &'a Project, options: &'a BuildOptions, ledger: Ledger) -> Result<Context<'a>> {
        let dir = project.build_dir()?.join("cpp");
        let lock = disk::lock(&dir.join(".lock"))?;
        // Whatever is there was left by a build that was killed.
        let _ = std::fs::remove_dir_all(dir.join("tmp"));
        std::fs::create_dir_all(dir.join("tmp"))?;
        let shared = Store { dir: user_cache_dir()?.join("cpp") };
        Ok(Context {
            project,
            options,
            ledger,
            dir,
            shared,
            leases: Mutex::default(),
            announced: Mutex::default(),
            _lock: lock,
        })
    }

    pub fn root(&self) -> &Utf8Path {
        &self.project.root
    }

    pub fn scratch(&self) -> Result<tempfile::TempDir> {
        Ok(tempfile::tempdir_in(self.dir.join("tmp"))?)
    }

    /// An entry of the shared cache, which stays until this build ends.
    pub fn shared_dir(&self, name: &str) -> Result<Utf8PathBuf> {
        self.hold(name, |lease| Ok(lease.dir.clone()))
    }

    /// A tree of sources in the shared cache. `name` must say all about its contents.
    pub fn shared_tree(&self, name: &str, fill: impl FnOnce(&Utf8Path) -> Result<()>) -> Result<Utf8PathBuf> {
        self.hold(name, |lease| lease.tree(fill))
    }

    fn hold(&self, name: &str, path_in: impl FnOnce(&Lease) -> Result<Utf8PathBuf>) -> Result<Utf8PathBuf> {
        let lease = self.shared.lease(name)?;
        let path = path_in(&lease)?;
        self.leases.lock().unwrap().push(lease);
        Ok(path)
    }

    pub fn trim_shared_cache(&self) -> Result<()> {
        let megabytes = self.project.config.build.cache_limit_mb.unwrap_or(DEFAULT_CACHE_LIMIT_MB);
        self.shared.evict(megabytes.saturating_mul(1 << 20))
    }

    /// Says once what kind of work is under way, or with `--explain` why each step runs.
    pub fn announce(&self, activity: &'static str, step: impl std::fmt::Display, reason: &str) {
        let mut announced = self.announced.lock().unwrap();
        if self.options.explain {
            status::note(format_args!("{step}: {reason}"));
        } else if !announced.contains(&activity) {
            announced.push(activity);
            status::note(activity);
        }
    }
}

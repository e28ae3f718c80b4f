//! Gives each engine a copy of the staged project, so that what a test writes to `res://` reaches neither the user's
//! files nor another suite.
//!
//! On Linux a copy starts as a few links, and a file is copied only when an engine is about to change it: see `lazy`.
//! Elsewhere copies are real. They stay in the build directory, where the next run updates them: see `mirror`.

mod kept;
#[cfg(can_clone)]
mod lazy;
#[cfg(not(can_clone))]
#[path = "lazy/unsupported.rs"]
mod lazy;
mod mirror;
pub mod refused_writes;

use std::collections::BTreeMap;
use std::fs::File;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};

use self::kept::KeptFolders;
use crate::host::disk::{Stamp, stamps_below};
use crate::host::project::Project;
use crate::host::scratch::Scratch;
use crate::model::host::Host;

const MIRRORS_FOLDER: &str = "copies";

/// Hands out copies of one folder.
#[derive(Clone)]
pub struct Copier<'a> {
    source: Utf8PathBuf,
    /// The way from the top of a copy to its `project.godot`.
    inside: Utf8PathBuf,
    method: Method<'a>,
    kept: KeptFolders,
}

#[derive(Clone)]
enum Method<'a> {
    /// `unchanged` holds the copies that engines have left as they found them.
    Lazy {
        scratch: &'a Scratch,
        user_files: Arc<lazy::UserFiles>,
        unchanged: Arc<Mutex<Vec<Utf8PathBuf>>>,
    },
    Mirror {
        store: Utf8PathBuf,
    },
}

pub struct PrivateCopy<'a> {
    pub top: Utf8PathBuf,
    copier: Copier<'a>,
    kept_files: kept::Listing,
    /// Reserves a mirror, also against other runs.
    _lock: Option<File>,
}

/// Such a copy shows a later change of its source.
pub fn is_lazy(project: &Project) -> bool {
    project.config.test.copy_on_write && lazy::is_available()
}

impl<'a> Copier<'a> {
    pub fn new(project: &Project, host: &Host, scratch: &'a Scratch, is_for_mutants: bool) -> Result<Copier<'a>> {
        let config = &project.config.test;
        let method = if is_lazy(project) {
            Method::Lazy {
                scratch,
                user_files: Arc::new(lazy::UserFiles::of(project, is_for_mutants)?),
                unchanged: Arc::default(),
            }
        } else {
            let name = crate::model::digest::short(format!("{:?} {:?}", host.id.language, host.user_dir));
            Method::Mirror { store: project.build_dir()?.join(MIRRORS_FOLDER).join(name) }
        };
        Ok(Copier {
            source: host.top_dir.clone(),
            inside: host.project_dir.strip_prefix(&host.top_dir)?.to_owned(),
            method,
            kept: KeptFolders::new(host.user_dir.as_deref(), &config.writable),
        })
    }

    pub fn copy(&self) -> Result<PrivateCopy<'a>> {
        let (top, lock) = self.create().context("cannot make a private copy of the project; is the disk full?")?;
        let kept_files = self.kept.list(&top.join(&self.inside));
        Ok(PrivateCopy { top, copier: self.clone(), kept_files, _lock: lock })
    }

    fn create(&self) -> Result<(Utf8PathBuf, Option<File>)> {
        match &self.method {
            Method::Lazy { scratch, unchanged, .. } => {
                if let Some(top) = unchanged.lock().unwrap().pop() {
                    return Ok((top, None));
                }
                Ok((lazy::create(&self.source, &self.inside, &scratch.directory("copy")?)?, None))
            }
            Method::Mirror { store } => {
                let (top, lock) = mirror::reserve(store)?;
                mirror::update(&self.source, &self.inside, &top)?;
                Ok((top, Some(lock)))
            }
        }
    }
}

impl<'a> PrivateCopy<'a> {
    /// Makes copies of this one, which has been moved to `moved_to`.
    pub fn copier_for(&self, moved_to: &Utf8Path) -> Copier<'a> {
        Copier { source: moved_to.into(), ..self.copier.clone() }
    }

    pub fn project_dir(&self) -> Utf8PathBuf {
        self.top.join(&self.copier.inside).components().collect()
    }

    /// Calls `start`, which starts an engine on this copy. Its clones and child processes are covered too.
    pub fn guard<T: Send>(&self, start: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        match &self.copier.method {
            Method::Lazy { user_files, .. } => lazy::supervise(user_files.clone(), start),
            Method::Mirror { .. } => start(),
        }
    }

    /// Whether a lazy copy has been written to. A real one has `stamps` instead.
    pub fn has_changed(&self) -> bool {
        matches!(self.copier.method, Method::Lazy { .. }) && lazy::has_changed(&self.top)
    }

    pub fn stamps(&self) -> BTreeMap<Utf8PathBuf, Stamp> {
        if matches!(self.copier.method, Method::Lazy { .. }) { BTreeMap::new() } else { stamps_below(&self.top) }
    }

    /// Carries what has changed in the `writable` folders over to the user's project.
    pub fn keep_changes(&mut self) -> Result<()> {
        let (kept, dir) = (&self.copier.kept, self.project_dir());
        let now = kept.list(&dir);
        let before = std::mem::replace(&mut self.kept_files, now);
        kept.carry_over(&dir, &before, &self.kept_files)
    }
}

impl Drop for PrivateCopy<'_> {
    fn drop(&mut self) {
        let Method::Lazy { unchanged, .. } = &self.copier.method else { return };
        if lazy::has_changed(&self.top) {
            let _ = std::fs::remove_dir_all(&self.top);
        } else {
            unchanged.lock().unwrap().push(self.top.clone());
        }
    }
}

/// Copies a file with its time of change, which the engine's caches and the mirrors compare.
fn copy_file(source: &std::path::Path, target: &std::path::Path) -> std::io::Result<()> {
    let original = source.metadata()?;
    std::fs::copy(source, target)?;
    let mut options = File::options();
    // Windows needs FILE_WRITE_ATTRIBUTES to set the time. Asking for more would fail on a read-only file.
    #[cfg(windows)]
    std::os::windows::fs::OpenOptionsExt::access_mode(&mut options, 0x100);
    options.read(true).open(target)?.set_modified(original.modified()?)
}

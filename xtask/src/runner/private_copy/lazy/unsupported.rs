//! Stands in for lazy copies on systems that cannot hold a process before it writes.

use std::sync::Arc;

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};

use crate::host::project::Project;

pub struct UserFiles;

impl UserFiles {
    pub fn of(_project: &Project, _is_for_mutants: bool) -> Result<UserFiles> {
        Ok(UserFiles)
    }
}

pub fn is_available() -> bool {
    false
}

pub fn create(_source: &Utf8Path, _inside: &Utf8Path, _dir: &Utf8Path) -> Result<Utf8PathBuf> {
    unreachable!("lazy copies are not available")
}

pub fn has_changed(_top: &Utf8Path) -> bool {
    true
}

pub fn supervise<T>(_user_files: Arc<UserFiles>, start: impl FnOnce() -> Result<T>) -> Result<T> {
    start()
}

//! Gives each clone its own `user://` and editor directories, at the very path that the original had.
//!
//! Autoloads and the editor remember absolute paths, so changing the environment would not isolate them. While the
//! engine is paused, its home is a link to a file descriptor, and each clone opens its own copy as that descriptor.

use std::fs;
use std::io::Result;
use std::os::fd::RawFd;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use super::wire::Request;

/// Far above the descriptors in use, and below the usual limit of 1024.
const DESCRIPTOR: RawFd = 1000;

/// Dropping this gives the original its home back.
pub struct DivertedHome {
    link: PathBuf,
    as_booted: PathBuf,
}

impl DivertedHome {
    pub fn new(home: &Path) -> Result<DivertedHome> {
        let as_booted = home.with_added_extension("booted");
        fs::rename(home, &as_booted)?;
        let diverted = DivertedHome { link: home.to_owned(), as_booted };
        symlink(format!("/proc/self/fd/{DESCRIPTOR}"), home)?;
        Ok(diverted)
    }

    pub fn copy_for_clone(&self, copy: &Path, request: &mut Request) -> Result<()> {
        // The descriptor stays open across exec, so that the programs a test starts see the same files.
        request.open(DESCRIPTOR, libc::O_RDONLY | libc::O_DIRECTORY, 0, copy);
        copy_tree(&self.as_booted, copy)
    }
}

impl Drop for DivertedHome {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.link);
        let _ = fs::rename(&self.as_booted, &self.link);
    }
}

fn copy_tree(source: &Path, target: &Path) -> Result<()> {
    fs::create_dir_all(target)?;
    for entry in fs::read_dir(source)? {
        let entry = entry?;
        let (kind, from, to) = (entry.file_type()?, entry.path(), target.join(entry.file_name()));
        if kind.is_dir() {
            copy_tree(&from, &to)?;
        } else if kind.is_symlink() {
            symlink(fs::read_link(from)?, to)?;
        } else if kind.is_file() {
            fs::copy(from, &to)?;
            fs::File::open(to)?.set_modified(entry.metadata()?.modified()?)?;
        }
    }
    Ok(())
}

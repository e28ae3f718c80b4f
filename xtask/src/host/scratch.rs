//! The private directory of one run, and the promise that nothing of the run outlives the tool.

use std::fs::File;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};

use super::disk::reserve_directory;

const TEMPORARY_FOLDER_VARIABLE: &str = if cfg!(windows) { "TMP" } else { "TMPDIR" };

pub struct Scratch {
    path: Utf8PathBuf,
    next_number: AtomicUsize,
    has_strays: AtomicBool,
    cleanup: Cleanup,
}

/// What removes the directory if the tool is killed.
enum Cleanup {
    /// A shell that waits for the tool's end, and also ends the run's processes.
    Reaper(Child),
    /// On Windows the processes end with the tool's job objects. The next run takes the directory over, and empties it.
    NextRun { _lock: File },
}

impl Scratch {
    pub fn create() -> Result<Scratch> {
        let advice = format!("cannot make a temporary directory; check {TEMPORARY_FOLDER_VARIABLE}");
        let (path, cleanup) = if cfg!(windows) {
            // A name that anybody can guess is safe there, since each user has a temporary folder of their own.
            take_over_directory(&Utf8PathBuf::try_from(std::env::temp_dir())?.join("gdextest")).context(advice)?
        } else {
            reaped_directory().context(advice)?
        };
        Ok(Scratch { path, next_number: AtomicUsize::new(0), has_strays: AtomicBool::new(false), cleanup })
    }

    /// A new, empty directory.
    pub fn directory(&self, purpose: &str) -> Result<Utf8PathBuf> {
        let dir = self.path.join(format!("{purpose}{}", self.next_number.fetch_add(1, Ordering::Relaxed)));
        let advice = || format!("cannot create {dir}; free some space, or set {TEMPORARY_FOLDER_VARIABLE}");
        std::fs::create_dir(&dir).with_context(advice)?;
        Ok(dir)
    }

    /// A test started a process that outlived its engine, so the tool must wait for the reaper.
    pub fn note_stray_process(&self) {
        self.has_strays.store(true, Ordering::Relaxed);
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = std::fs::remove_dir_all(&self.path);
        if *self.has_strays.get_mut()
            && let Cleanup::Reaper(reaper) = &mut self.cleanup
        {
            let _ = reaper.wait();
        }
    }
}

fn reaped_directory() -> Result<(Utf8PathBuf, Cleanup)> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    let path = Utf8PathBuf::try_from(builder.prefix("gdextest-").tempdir()?.keep())?;
    let reaper = start_reaper(&path).context("cannot start /bin/sh")?;
    Ok((path, Cleanup::Reaper(reaper)))
}

fn take_over_directory(store: &Utf8Path) -> Result<(Utf8PathBuf, Cleanup)> {
    // Their locks are held until the end, so that the search moves on.
    let mut still_in_use = Vec::new();
    loop {
        let (dir, lock) = reserve_directory(store)?;
        // This fails while a process of the killed run, or a virus scanner, has one of the files open.
        if std::fs::remove_dir_all(&dir).is_ok() {
            std::fs::create_dir(&dir)?;
            return Ok((dir, Cleanup::NextRun { _lock: lock }));
        }
        still_in_use.push(lock);
    }
}

/// The reaper acts when its stdin closes, which also happens when the tool is killed.
fn start_reaper(dir: &Utf8Path) -> std::io::Result<Child> {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", crate::model::embedded::text("templates/run/reaper.sh"), "gdextest-reaper", dir.as_str()]);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()
}

#[cfg(all(test, windows))]
mod tests {
    use super::*;

    #[test]
    fn what_a_killed_run_left_is_removed_by_the_next_and_a_live_run_keeps_its_files() {
        let temporary = tempfile::tempdir().unwrap();
        let store = Utf8Path::from_path(temporary.path()).unwrap();
        let (first, cleanup) = take_over_directory(store).unwrap();
        std::fs::write(first.join("save.dat"), "").unwrap();
        assert_ne!(take_over_directory(store).unwrap().0, first);
        assert!(first.join("save.dat").exists());

        drop(cleanup);
        assert_eq!(take_over_directory(store).unwrap().0, first);
        assert_eq!(first.read_dir().unwrap().count(), 0);
    }
}

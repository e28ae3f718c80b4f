//! The private directory of one run, and the promise that nothing of the run outlives the tool.

use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};

pub struct Scratch {
    path: Utf8PathBuf,
    next_number: AtomicUsize,
    has_strays: AtomicBool,
    /// Windows has none: its job objects end with the tool.
    reaper: Option<Child>,
}

impl Scratch {
    pub fn create() -> Result<Scratch> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let dir = builder.prefix("gdextest-").tempdir().context("cannot make a temporary directory; check TMPDIR")?;
        let path = Utf8PathBuf::try_from(dir.keep())?;
        let reaper = if cfg!(unix) { Some(start_reaper(&path).context("cannot start /bin/sh")?) } else { None };
        Ok(Scratch { path, next_number: AtomicUsize::new(0), has_strays: AtomicBool::new(false), reaper })
    }

    /// A new, empty directory.
    pub fn directory(&self, purpose: &str) -> Result<Utf8PathBuf> {
        let dir = self.path.join(format!("{purpose}{}", self.next_number.fetch_add(1, Ordering::Relaxed)));
        std::fs::create_dir(&dir).with_context(|| format!("cannot create {dir}; free some space, or set TMPDIR"))?;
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
            && let Some(reaper) = &mut self.reaper
        {
            let _ = reaper.wait();
        }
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

//! All of the engines' output, for `--no-capture`, `--verbose` and the raw log. None of it is held in memory.

use std::fs::File;
use std::io::{self, Read, Seek, Write};

use anyhow::{Context, Result, ensure};
use camino::{Utf8Component, Utf8Path, Utf8PathBuf};

use super::kinds::{ENGINE_BANNER, Kind, LOG_HEADING};
use super::setup::Setup;
use super::stdout::{Stdout, print_to_stderr};
use super::{files, progress};

pub struct EngineLog {
    raw: Option<(Utf8PathBuf, File)>,
    is_raw_empty: bool,
    verbose: Option<File>,
    is_echoed: bool,
}

impl EngineLog {
    pub fn new(setup: &Setup, spool_dir: Option<&Utf8Path>) -> Result<EngineLog> {
        let path = match (&setup.options.raw_log, &setup.config.raw_log) {
            (None, Some(configured)) => Some(configured_path(&setup.folders.root, configured)?),
            (flag, _) => flag.clone(),
        };
        let create = |path: Utf8PathBuf| {
            let file = files::create_parent(&path).and_then(|_| File::create(&path));
            file.with_context(|| format!("cannot write {path}")).map(|file| (path, file))
        };
        Ok(EngineLog {
            raw: path.map(create).transpose()?,
            is_raw_empty: true,
            verbose: spool_dir.map(tempfile::tempfile_in).transpose()?,
            is_echoed: setup.options.no_capture,
        })
    }

    pub fn is_open(&self) -> bool {
        self.is_echoed || self.raw.is_some() || self.verbose.is_some()
    }

    pub fn append(&mut self, text: &str) -> Result<()> {
        if self.is_echoed {
            let lines: String = text.lines().flat_map(|line| ["[godot] ", line, "\n"]).collect();
            progress::suspend(|| print_to_stderr(&lines));
        }
        let end = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
        let append = |file: &mut File| write!(file, "{text}{end}");
        if let Some((path, file)) = &mut self.raw {
            // The next run has to know the file for a log before it may replace it.
            if self.is_raw_empty && !text.starts_with(ENGINE_BANNER) {
                writeln!(file, "{LOG_HEADING}").with_context(|| format!("cannot write {path}"))?;
            }
            self.is_raw_empty = false;
            append(file).with_context(|| format!("cannot write {path}"))?;
        }
        self.verbose.as_mut().map_or(Ok(()), append).context("cannot keep the output for --verbose")
    }

    /// Prints what `--verbose` asked for: to `stdout` if that is for people to read, else to stderr.
    pub fn finish(self, stdout: Option<&mut Stdout>) -> Result<()> {
        let Some(mut spool) = self.verbose else { return Ok(()) };
        spool.rewind()?;
        let mut text = b"gdextest: godot output (--verbose):\n".chain(spool);
        match stdout {
            Some(stdout) => stdout.write(|out| io::copy(&mut text, out).map(drop)),
            None => _ = io::copy(&mut text, &mut io::stderr()),
        }
        Ok(())
    }
}

/// A config comes with a checkout, so it may only replace a log, and only inside the project.
pub(super) fn configured_path(root: &Utf8Path, configured: &Utf8Path) -> Result<Utf8PathBuf> {
    let path = root.join(configured);
    let existing = path.ancestors().find(|ancestor| ancestor.symlink_metadata().is_ok()).unwrap_or(root);
    let is_inside = dunce::canonicalize(existing).is_ok_and(|real| real.starts_with(root))
        && !configured.components().any(|part| part == Utf8Component::ParentDir)
        && !path.is_symlink();
    ensure!(is_inside, "raw_log = \"{configured}\" is outside the project; use --raw-log to write there");
    let is_empty = path.metadata().map_or(true, |metadata| metadata.len() == 0);
    ensure!(
        is_empty || Kind::of(&path) == Some(Kind::Log),
        "raw_log = \"{configured}\" would replace a file that is not a log; name another path, or move the file away"
    );
    Ok(path)
}

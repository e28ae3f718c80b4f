//! All of the engines' output, for `--verbose` and the raw log. It goes straight to disk, however much there is.

use std::fs::File;
use std::io::{self, Read, Seek, Write};

use anyhow::{Context, Result, ensure};
use camino::{Utf8Component, Utf8Path, Utf8PathBuf};

use super::kinds::{ENGINE_BANNER, Kind, LOG_HEADING};
use super::stdout::{Stdout, print_to_stderr};
use crate::host::disk::{create_parent, real_path};
use crate::host::project::Project;
use crate::model::options::ReportOptions;

pub struct EngineLog {
    raw: Option<(Utf8PathBuf, File)>,
    is_raw_empty: bool,
    verbose: Option<File>,
}

impl EngineLog {
    pub fn new(project: &Project, args: &ReportOptions) -> Result<EngineLog> {
        let configured = project.config.test.raw_log.as_deref();
        let path = match &args.raw_log {
            Some(path) => Some(path.clone()),
            None => configured.map(|path| configured_path(&project.root, path)).transpose()?,
        };
        let create = |path: Utf8PathBuf| {
            let file = create_parent(&path).and_then(|_| Ok(File::create(&path)?));
            file.with_context(|| format!("cannot write {path}")).map(|file| (path, file))
        };
        // The system's temporary directory is often held in memory.
        let spool = || anyhow::Ok(tempfile::tempfile_in(project.build_dir()?)?);
        Ok(EngineLog {
            raw: path.map(create).transpose()?,
            is_raw_empty: true,
            verbose: args.verbose.then(spool).transpose()?,
        })
    }

    pub fn is_open(&self) -> bool {
        self.raw.is_some() || self.verbose.is_some()
    }

    pub fn append(&mut self, text: &str) -> Result<()> {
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
    let is_inside = real_path(existing).is_ok_and(|real| real.starts_with(root))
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

/// For `--no-capture`.
pub fn echo(text: &str) {
    print_to_stderr(&text.lines().flat_map(|line| ["[godot] ", line, "\n"]).collect::<String>());
}

//! Asks git what has changed.

use std::collections::BTreeSet;
use std::process::{Command, Output};

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};

use crate::disk::real_path;
use crate::file_kinds::NATIVE_SOURCES;

pub struct Repository {
    top: Utf8PathBuf,
    /// The commit that changes are measured from.
    base: String,
}

impl Repository {
    pub fn open(dir: &Utf8Path, reference: &str) -> Result<Repository> {
        let top = real_path(output(dir, &["rev-parse", "--show-toplevel"])?.trim_end())?;
        let base = output(&top, &["rev-parse", "--verify", "--end-of-options", &format!("{reference}^{{commit}}")])
            .with_context(|| format!("`{reference}` names no commit here; a shallow clone has to fetch it first"))?;
        Ok(Repository { top, base: base.trim_end().into() })
    }

    /// Absolute paths, of removed files too. A changed submodule is one folder.
    ///
    /// Tests run on the working tree, so its changes count as well as those that are committed.
    pub fn changed_paths(&self) -> Result<BTreeSet<Utf8PathBuf>> {
        let diff = ["diff", "--name-only", "-z", "--no-renames", "--ignore-submodules=none", &self.base];
        let lists = [
            output(&self.top, &[&diff[..], &["--"]].concat())?,
            output(&self.top, &[&diff[..], &["HEAD", "--"]].concat())?,
            output(&self.top, &["ls-files", "-z", "--others", "--exclude-standard"])?,
        ];
        Ok(lists.iter().flat_map(|list| list.split_terminator('\0')).map(|path| self.top.join(path)).collect())
    }

    /// Empty for a new file.
    pub fn earlier_text(&self, path: &Utf8Path) -> String {
        let inside: Vec<_> = path.strip_prefix(&self.top).unwrap_or(path).iter().collect();
        output(&self.top, &["cat-file", "blob", &format!("{}:{}", self.base, inside.join("/"))]).unwrap_or_default()
    }

    /// The `res://` and `uid://` strings in native sources, one to a line.
    pub fn paths_in_native_code(&self) -> Result<String> {
        let search = ["grep", "--untracked", "--no-color", "-hoIE", "\"(res|uid)://[^\"]*\"", "--"];
        let patterns = NATIVE_SOURCES.map(|suffix| format!("*.{suffix}"));
        let found = run(&self.top, &[&search[..], &patterns.each_ref().map(String::as_str)].concat())?;
        // 1 means that there is none.
        if found.status.code() == Some(1) { Ok(String::new()) } else { text(found) }
    }
}

fn output(dir: &Utf8Path, arguments: &[&str]) -> Result<String> {
    text(run(dir, arguments)?)
}

fn run(dir: &Utf8Path, arguments: &[&str]) -> Result<Output> {
    // Reading must not take the lock that the user's own git commands need.
    let mut git = Command::new("git");
    git.arg("--no-optional-locks").args(arguments).current_dir(dir).output().context("cannot run git")
}

fn text(output: Output) -> Result<String> {
    ensure!(output.status.success(), "git failed: {}", String::from_utf8_lossy(&output.stderr).trim_end());
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

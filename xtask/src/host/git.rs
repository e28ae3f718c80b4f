//! Runs git, above all to ask what has changed.

use std::collections::{BTreeSet, HashSet};
use std::io::{Seek, Write};
use std::process::Command;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};

use crate::host::disk::real_path;
use crate::host::process::{output_if, output_of};
use crate::model::file_kinds::NATIVE_SOURCES;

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
        let mut changed: BTreeSet<_> = lists.iter().flat_map(|list| paths(&self.top, list)).collect();
        // Git does not look at files that are marked `--assume-unchanged` or `--skip-worktree`.
        let index = output(&self.top, &["ls-files", "-z", "-v"])?;
        let unwatched = index.split_terminator('\0').filter_map(|entry| entry.strip_prefix(['h', 's', 'S']));
        changed.extend(unwatched.map(|path| self.top.join(&path[1..])).filter(|path| path.exists()));
        Ok(changed)
    }

    /// Below `dir`. A folder stands for all that it holds.
    pub fn ignored_paths(&self, dir: &Utf8Path) -> Result<Vec<Utf8PathBuf>> {
        let list =
            output(&self.top, &["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"])?;
        let inside = |path: Utf8PathBuf| {
            if dir.starts_with(&path) { Some(dir.into()) } else { Some(path).filter(|path| path.starts_with(dir)) }
        };
        Ok(paths(&self.top, &list).filter_map(inside).collect())
    }

    /// The files whose changes git sees, of submodules too.
    pub fn known_files(&self) -> Result<HashSet<Utf8PathBuf>> {
        let tracked = output(&self.top, &["ls-files", "-z", "--recurse-submodules"])?;
        let new = output(&self.top, &["ls-files", "-z", "--others", "--exclude-standard"])?;
        Ok(paths(&self.top, &tracked).chain(paths(&self.top, &new)).collect())
    }

    /// Those of `files`, which need not exist, that git would ignore.
    pub fn would_ignore(&self, files: &[Utf8PathBuf]) -> Result<Vec<Utf8PathBuf>> {
        let mut input = tempfile::tempfile()?;
        // Git refuses to answer for a path that passes through a link or a submodule.
        let is_plain = |file: &&Utf8PathBuf| {
            let mut folders = file.ancestors().take_while(|folder| *folder != self.top);
            !folders.any(|folder| folder.is_symlink() || folder.join(".git").exists())
        };
        for file in files.iter().filter(is_plain).filter_map(|file| file.strip_prefix(&self.top).ok()) {
            write!(input, "./{file}\0")?;
        }
        input.rewind()?;
        let found = matches(git(&self.top, &["check-ignore", "-z", "--stdin"]).stdin(input))?;
        Ok(paths(&self.top, &found).collect())
    }

    pub fn base_time(&self) -> Result<SystemTime> {
        let seconds = output(&self.top, &["show", "--no-patch", "--no-show-signature", "--format=%ct", &self.base])?;
        Ok(UNIX_EPOCH + Duration::from_secs(seconds.trim().parse()?))
    }

    /// Empty for a new file.
    pub fn earlier_text(&self, path: &Utf8Path) -> String {
        let inside: Vec<_> = path.strip_prefix(&self.top).unwrap_or(path).iter().collect();
        output(&self.top, &["cat-file", "blob", &format!("{}:{}", self.base, inside.join("/"))]).unwrap_or_default()
    }

    /// The lines of native sources that hold a `res://` or `uid://` string, or that may read a file.
    pub fn file_access_in_native_code(&self) -> Result<String> {
        let signs = "\"(res|uid)://|(FileAccess|DirAccess|filesystem)::|->load|_(from|to)_file|fopen|opendir|\
            fstream +[a-z]|get_global_class_list";
        let search = ["grep", "--untracked", "--no-color", "-hIE", signs, "--"];
        let patterns = NATIVE_SOURCES.map(|suffix| format!("*.{suffix}"));
        matches(git(&self.top, &search).args(patterns))
    }
}

fn paths(top: &Utf8Path, list: &str) -> impl Iterator<Item = Utf8PathBuf> {
    list.split_terminator('\0').map(|path| top.join(path).components().collect())
}

pub fn output(dir: &Utf8Path, arguments: &[&str]) -> Result<String> {
    output_of(&mut git(dir, arguments))
}

fn git(dir: &Utf8Path, arguments: &[&str]) -> Command {
    // Reading must not take the lock that the user's own git commands need.
    let mut git = Command::new("git");
    git.arg("--no-optional-locks").args(arguments).current_dir(dir);
    git
}

/// For a command whose exit code 1 means that it found nothing.
fn matches(command: &mut Command) -> Result<String> {
    output_if(command, |status| matches!(status.code(), Some(0 | 1)))
}

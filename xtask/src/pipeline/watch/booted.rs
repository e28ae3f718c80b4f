//! All that the kept engines may have read while they booted. A round may use them only if none of it has changed.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};

use super::files::{report_files, walk_project};
use crate::host::disk::{Stamp, files_of, real_path, stamp_of, walk_all, write_atomically};
use crate::host::project::Project;
use crate::model::host::Host;
use crate::model::paths::{file_of, is_snapshot};
use crate::pipeline::run::Run;

/// They change all the time, and no game reads them.
const TOOL_FOLDERS: [&str; 10] = [".git", ".hg", ".jj", ".svn", ".godot", ".idea", ".vs", ".vscode", ".venv", ".cache"];

pub struct Booted<'a> {
    project: &'a Project,
    hosts: Vec<(&'a Host, String)>,
    /// The `res://` paths of the staged suites, by their files.
    suites: HashMap<Utf8PathBuf, String>,
    reports: Vec<Utf8PathBuf>,
    stamps: HashMap<Utf8PathBuf, Stamp>,
    /// Those of the latest look, which count once the edits have been taken.
    newer_stamps: HashMap<Utf8PathBuf, Stamp>,
}

impl<'a> Booted<'a> {
    pub fn from(run: &Run<'a>) -> Result<Booted<'a>> {
        let project = run.staging.project;
        let dir = project.godot_dir.as_ref().unwrap_or(&project.root);
        let suites = run.staging.selected_suites.iter().map(|suite| &suite.path);
        let mut booted = Booted {
            project,
            hosts: run.hosts.iter().map(|host| (host, describe(run, host))).collect(),
            suites: suites.map(|path| (dir.join(file_of(path)), path.clone())).collect(),
            reports: report_files(&run.staging.options.report)?,
            stamps: HashMap::new(),
            newer_stamps: HashMap::new(),
        };
        booted.stamps = booted.look()?;
        Ok(booted)
    }

    pub fn suites(&self) -> BTreeSet<String> {
        self.suites.values().cloned().collect()
    }

    /// The suites that have changed. None if any other file has, or if one has come or gone.
    pub fn edited_suites(&mut self) -> Option<Vec<String>> {
        self.newer_stamps = self.look().ok()?;
        if self.stamps.keys().any(|file| !self.newer_stamps.contains_key(file)) {
            return None;
        }
        let changed = self.newer_stamps.iter().filter(|&(file, stamp)| self.stamps.get(file) != Some(stamp));
        changed.map(|(file, _)| self.suites.get(file).cloned()).collect()
    }

    /// Gives the kept engines the `edited` suites as `run` has staged them. False if it has staged other differences.
    pub fn take_edits(&mut self, run: &Run, edited: &[String]) -> Result<bool> {
        if run.staging.selected_suites.len() != self.suites.len() {
            return Ok(false);
        }
        let mut edits = Vec::new();
        for host in run.hosts {
            let description = describe(run, host);
            let Some((kept, _)) = self.hosts.iter().find(|(_, kept)| *kept == description) else { return Ok(false) };
            for (file, contents) in self.staged_files(host)? {
                let file = kept.top_dir.join(file);
                let before = staged_contents(&file).ok();
                if before.as_ref() == Some(&contents) {
                    continue;
                }
                // Through a link, the write would reach the user's file.
                let is_own = before.is_some() && real_path(&file)?.starts_with(real_path(&kept.top_dir)?);
                if !is_own || !edited.iter().any(|suite| kept.project_dir.join(file_of(suite)) == file) {
                    return Ok(false);
                }
                edits.push((file, contents));
            }
        }
        edits.iter().try_for_each(|(file, contents)| write_atomically(file, contents))?;
        // A host that sits this round out still has the old text.
        if run.hosts.len() == self.hosts.len() {
            self.stamps = std::mem::take(&mut self.newer_stamps);
        }
        Ok(true)
    }

    /// Unlike the watcher, this also looks at what git ignores, at hidden folders and at every kind of file.
    fn look(&self) -> Result<HashMap<Utf8PathBuf, Stamp>> {
        let mut walk = walk_project(&self.project.root, self.project.build_dir()?, |name| TOOL_FOLDERS.contains(&name));
        if let Some(dir) = self.project.godot_dir.as_ref().filter(|dir| !dir.starts_with(&self.project.root)) {
            walk.add(dir);
        }
        let may_be_read = |file: &Utf8PathBuf| !is_snapshot(file) && !is_of_editor(file) && !self.is_report(file);
        let files = files_of(walk.standard_filters(false)).filter(may_be_read);
        Ok(files.filter_map(|file| Some((stamp_of(&file)?, file))).map(|(stamp, file)| (file, stamp)).collect())
    }

    fn is_report(&self, file: &Utf8Path) -> bool {
        self.reports.iter().any(|report| file.starts_with(report))
    }

    /// What staging has put in place of the user's files or beside them.
    fn staged_files(&self, host: &Host) -> Result<BTreeMap<Utf8PathBuf, Vec<u8>>> {
        let user_tops = [Some(&self.project.root), host.user_dir.as_ref()];
        let mut files = BTreeMap::new();
        for entry in walk_all(&host.top_dir).follow_links(false).build() {
            let path = Utf8PathBuf::try_from(entry?.into_path())?;
            let relative = path.strip_prefix(&host.top_dir)?;
            let is_original = |target: Utf8PathBuf| user_tops.iter().flatten().any(|top| top.join(relative) == target);
            if path.read_link_utf8().map_or(!path.is_dir(), |target| !is_original(target)) {
                files.insert(relative.to_owned(), staged_contents(&path)?);
            }
        }
        Ok(files)
    }
}

/// A file's bytes, or where a link leads.
fn staged_contents(path: &Utf8Path) -> std::io::Result<Vec<u8>> {
    path.read_link_utf8().map(|target| target.into_string().into_bytes()).or_else(|_| std::fs::read(path))
}

/// All that an engine of `host` is started with, but for its files.
fn describe(run: &Run, host: &Host) -> String {
    let programs = host.extensions.iter().map(|extension| &extension.library).chain([&run.engine.path]);
    let programs: Vec<_> = programs.map(|file| (file, stamp_of(file))).collect();
    let Host { id, mode, display, environment, user_arguments, provider, .. } = host;
    format!("{id:?} {mode:?} {display:?} {environment:?} {user_arguments:?} {} {programs:?}", provider.options)
}

/// A swap, lock or backup file, which a text editor keeps beside the one that is open.
fn is_of_editor(file: &Utf8Path) -> bool {
    let name = file.file_name().unwrap_or_default();
    name.ends_with(['~', '#']) || name.starts_with(".#") || matches!(file.extension(), Some("swp" | "swo" | "kate-swp"))
}

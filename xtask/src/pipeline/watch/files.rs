//! Which of the project's source files have really changed.
//!
//! Notifications only say when to look. Comparing listings copes with atomic saves, new folders and lost events.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::process::Command;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use crate::host::config;
use crate::host::disk::{Stamp, create_parent, real_path, stamp_of};
use crate::host::project::Project;
use crate::model::digest::Digest;
use crate::model::file_kinds::{has_suffix, is_source};
use crate::model::options::ReportOptions;
use crate::model::status;

/// Only kinds of file that a run never writes, or each round would start the next.
const ASSETS: [&str; 17] = [
    "png", "svg", "jpg", "jpeg", "webp", "glb", "gltf", "fbx", "blend", "wav", "ogg", "mp3", "ttf", "otf", "csv", "po",
    "glsl",
];
/// Reports and logs look the same, so these count only if git tracks them.
const DATA: [&str; 7] = ["json", "cfg", "ini", "xml", "yaml", "yml", "txt"];
/// Long enough for an editor to finish one save.
const SETTLE: Duration = Duration::from_millis(20);

pub struct WatchedFiles {
    root: Utf8PathBuf,
    build_dir: Utf8PathBuf,
    /// The files that each round writes, tracked or not.
    reports: Vec<Utf8PathBuf>,
    watcher: RecommendedWatcher,
    wakes: Receiver<()>,
    folders: HashSet<Utf8PathBuf>,
    stamps: HashMap<Utf8PathBuf, Stamp>,
    /// Of the files that have changed before, so that writing the same bytes again is no change.
    digests: HashMap<Utf8PathBuf, Option<Digest>>,
}

impl WatchedFiles {
    pub fn watch(project: &Project, options: &ReportOptions) -> Result<WatchedFiles> {
        let (wake, wakes) = mpsc::sync_channel(1);
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            // Listing the folders is itself an access.
            if !event.is_ok_and(|event| event.kind.is_access()) {
                let _ = wake.try_send(());
            }
        });
        let watcher = watcher.context("cannot watch files")?;
        let (root, build_dir) = (project.root.clone(), project.build_dir()?);
        let reports = report_files(options)?;
        let (folders, stamps, digests) = (HashSet::new(), HashMap::new(), HashMap::new());
        let mut files = WatchedFiles { root, build_dir, reports, watcher, wakes, folders, stamps, digests };
        files.stamps = files.list();
        Ok(files)
    }

    /// Waits up to `timeout` for files to be created, changed or removed.
    pub fn changes(&mut self, timeout: Duration) -> BTreeSet<Utf8PathBuf> {
        if self.wakes.recv_timeout(timeout).is_err() {
            return BTreeSet::new();
        }
        std::thread::sleep(SETTLE);
        let _ = self.wakes.try_recv();
        let stamps = self.list();
        let before = std::mem::replace(&mut self.stamps, stamps);
        let all = before.keys().chain(self.stamps.keys());
        let mut changed: BTreeSet<_> = all.filter(|&path| before.get(path) != self.stamps.get(path)).cloned().collect();
        let is_data = |path: &Utf8PathBuf| has_suffix(path, &DATA) && !is_source(path);
        if changed.iter().any(is_data) {
            let tracked = self.tracked_data();
            changed.retain(|path| !is_data(path) || tracked.contains(path));
        }
        changed.retain(|path| self.has_new_contents(path));
        changed
    }

    /// Empty outside a repository.
    fn tracked_data(&self) -> HashSet<Utf8PathBuf> {
        let mut git = Command::new("git");
        git.args(["ls-files", "-z", "--"]).args(DATA.map(|suffix| format!("*.{suffix}"))).current_dir(&self.root);
        let listing = git.output().map(|output| output.stdout).unwrap_or_default();
        String::from_utf8_lossy(&listing).split_terminator('\0').map(|file| self.root.join(file)).collect()
    }

    fn has_new_contents(&mut self, path: &Utf8Path) -> bool {
        let digest = crate::host::disk::digest_of_file(path).ok();
        self.digests.insert(path.into(), digest.clone()) != Some(digest)
    }

    /// Also starts watching each new folder, before it is read.
    fn list(&mut self) -> HashMap<Utf8PathBuf, Stamp> {
        let walk = walk_project(&self.root, self.build_dir.clone(), |name| name.starts_with('.'));
        let (mut stamps, mut folders) = (HashMap::new(), HashSet::new());
        for entry in walk.build().flatten() {
            let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
            let Ok(path) = Utf8PathBuf::try_from(entry.into_path()) else { continue };
            if is_folder {
                if !self.folders.contains(&path) {
                    self.watch_folder(&path);
                }
                folders.insert(path);
            } else if is_input(&path) && !self.reports.contains(&path) {
                stamps.extend(stamp_of(&path).map(|stamp| (path, stamp)));
            }
        }
        self.folders = folders;
        stamps
    }

    fn watch_folder(&mut self, folder: &Utf8Path) {
        if let Err(error) = self.watcher.watch(folder.as_std_path(), RecursiveMode::NonRecursive)
            && folder.exists()
        {
            status::warning(format_args!("cannot watch {folder}: {error}"));
        }
    }
}

/// Leaves out build folders, the folders whose names `skips` accepts, and what git ignores.
pub fn walk_project(root: &Utf8Path, build_dir: Utf8PathBuf, skips: fn(&str) -> bool) -> ignore::WalkBuilder {
    let is_wanted = move |entry: &ignore::DirEntry| {
        let is_skipped = entry.depth() > 0 && skips(&entry.file_name().to_string_lossy());
        !entry.file_type().is_some_and(|kind| kind.is_dir())
            || !(is_skipped || entry.path() == build_dir || entry.path().join("CACHEDIR.TAG").exists())
    };
    let mut walk = ignore::WalkBuilder::new(root);
    walk.hidden(false).parents(false).require_git(false).follow_links(true).filter_entry(is_wanted);
    walk
}

/// The files and folders that each round writes.
pub fn report_files(options: &ReportOptions) -> Result<Vec<Utf8PathBuf>> {
    let paths = [&options.json, &options.junit, &options.html_report, &options.raw_log, &options.output_dir];
    let resolve = |path: &Utf8PathBuf| Ok(real_path(create_parent(path)?)?.join(path.file_name().unwrap_or_default()));
    paths.into_iter().flatten().map(resolve).collect()
}

fn is_input(path: &Utf8Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    // Editors keep hidden lock and swap files beside the real ones.
    let is_visible = !name.starts_with('.') || name == config::FILE_NAME;
    is_visible
        && !crate::model::paths::is_snapshot(path)
        && (is_source(path) || has_suffix(path, &ASSETS) || has_suffix(path, &DATA))
}

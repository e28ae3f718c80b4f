//! Which of the project's source files have really changed.
//!
//! Notifications only say when to look. Comparing listings copes with atomic saves, new folders and lost events.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use sha2::{Digest, Sha256};

use crate::project::Project;
use crate::status;

/// A run writes none of these: not reports, snapshots, `.import` and `.uid` files or libraries.
const EXTENSIONS: &str = "gd tscn tres scn res gdshader gdshaderinc gdextension godot png svg glb csv \
                          c cc cpp cxx h hh hpp hxx inc inl rs toml py cmake";
const NAMES: [&str; 4] = ["SConstruct", "SConscript", "SCsub", "CMakeLists.txt"];
/// Long enough for an editor to finish one save.
const SETTLE: Duration = Duration::from_millis(30);

pub struct Sources {
    root: Utf8PathBuf,
    build_dir: Utf8PathBuf,
    watcher: RecommendedWatcher,
    wakes: Receiver<()>,
    folders: HashSet<Utf8PathBuf>,
    stamps: HashMap<Utf8PathBuf, (SystemTime, u64)>,
    /// Of the files that have changed before, so that writing the same bytes again is no change.
    digests: HashMap<Utf8PathBuf, Option<Vec<u8>>>,
}

impl Sources {
    pub fn watch(project: &Project) -> Result<Sources> {
        let (wake, wakes) = mpsc::sync_channel(1);
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            // Listing the folders is itself an access.
            if !event.is_ok_and(|event| event.kind.is_access()) {
                let _ = wake.try_send(());
            }
        });
        let watcher = watcher.context("cannot watch files")?;
        let (root, build_dir) = (project.root.clone(), project.build_dir()?);
        let (folders, stamps, digests) = Default::default();
        let mut sources = Sources { root, build_dir, watcher, wakes, folders, stamps, digests };
        sources.stamps = sources.list();
        Ok(sources)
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
        changed.retain(|path| self.has_new_contents(path));
        changed
    }

    fn has_new_contents(&mut self, path: &Utf8Path) -> bool {
        let digest = std::fs::read(path).ok().map(|bytes| Sha256::digest(bytes).to_vec());
        self.digests.insert(path.into(), digest.clone()) != Some(digest)
    }

    /// Also starts watching each new folder, before it is read.
    fn list(&mut self) -> HashMap<Utf8PathBuf, (SystemTime, u64)> {
        let build_dir = self.build_dir.clone();
        let is_wanted = move |entry: &ignore::DirEntry| {
            let is_hidden = entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".");
            !entry.file_type().is_some_and(|kind| kind.is_dir())
                || !(is_hidden || entry.path() == build_dir || entry.path().join("CACHEDIR.TAG").exists())
        };
        let mut walk = ignore::WalkBuilder::new(&self.root);
        walk.hidden(false).parents(false).require_git(false).follow_links(true).filter_entry(is_wanted);
        let (mut stamps, mut folders) = (HashMap::new(), HashSet::new());
        for entry in walk.build().flatten() {
            let (Ok(metadata), Ok(path)) = (entry.metadata(), Utf8PathBuf::try_from(entry.into_path())) else {
                continue;
            };
            if metadata.is_dir() {
                if !self.folders.contains(&path) {
                    self.watch_folder(&path);
                }
                folders.insert(path);
            } else if is_source(&path) {
                stamps.insert(path, (metadata.modified().unwrap_or(SystemTime::UNIX_EPOCH), metadata.len()));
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

fn is_source(path: &Utf8Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    // Editors keep hidden lock and swap files beside the real ones.
    let is_visible = !name.starts_with('.') || name == ".gdextest.toml";
    is_visible && (NAMES.contains(&name) || EXTENSIONS.split(' ').any(|known| path.extension() == Some(known)))
}

//! The `writable` folders: what an engine changes there in its copy is carried over to the user's project.

use std::collections::BTreeMap;
use std::fs;
use std::time::SystemTime;

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};

use crate::host::disk::{create_parent, is_same_file, walk_all};
use crate::model::paths::file_of;

#[derive(Clone, Default)]
pub struct KeptFolders {
    user_dir: Utf8PathBuf,
    folders: Vec<Utf8PathBuf>,
}

/// By path from the project's folder.
pub type Listing = BTreeMap<Utf8PathBuf, Entry>;

#[derive(PartialEq)]
pub enum Entry {
    Folder,
    File { size: u64, modified: Option<SystemTime> },
}

impl KeptFolders {
    /// A generated project has no `user_dir`, and so keeps nothing.
    pub fn new(user_dir: Option<&Utf8Path>, folders: &[String]) -> KeptFolders {
        let Some(user_dir) = user_dir else { return KeptFolders::default() };
        let folders = folders.iter().map(|folder| file_of(folder).into()).collect();
        KeptFolders { user_dir: user_dir.into(), folders }
    }

    pub fn list(&self, copy: &Utf8Path) -> Listing {
        let describe = |entry: ignore::DirEntry| {
            let path = Utf8Path::from_path(entry.path().strip_prefix(copy).ok()?)?.to_owned();
            let metadata = entry.path().metadata().ok()?;
            let file = Entry::File { size: metadata.len(), modified: metadata.modified().ok() };
            Some((path, if metadata.is_dir() { Entry::Folder } else { file }))
        };
        let walk = |folder| walk_all(copy.join(folder)).build();
        self.folders.iter().flat_map(walk).flatten().filter_map(describe).collect()
    }

    pub fn carry_over(&self, copy: &Utf8Path, before: &Listing, now: &Listing) -> Result<()> {
        // All is read before anything is replaced or deleted, since a moved file may still be a link to its old place.
        let mut drafts = Vec::new();
        for (path, entry) in now.iter().filter(|(path, entry)| before.get(*path) != Some(entry)) {
            let (source, target) = (copy.join(path), self.user_dir.join(path));
            if *entry == Entry::Folder {
                fs::create_dir_all(&target).with_context(|| format!("cannot create {target}"))?;
            } else if !is_same_file(&source, &target) {
                let draft = tempfile::NamedTempFile::new_in(create_parent(&target)?)?.into_temp_path();
                fs::copy(source, &draft).with_context(|| format!("cannot write {target}"))?;
                drafts.push((draft, target));
            }
        }
        drafts.into_iter().try_for_each(|(draft, target)| draft.persist(target))?;
        // The user's file goes only if the copy is whole and provably lacks it, not if it merely cannot be listed.
        let is_deleted = |path: &Utf8Path| {
            copy.is_dir() && !is_behind_link(copy, path) && copy.join(path).try_exists().is_ok_and(|exists| !exists)
        };
        // Backwards, so that a folder comes after what is in it.
        for (path, entry) in before.iter().rev().filter(|(path, _)| !now.contains_key(*path) && is_deleted(path)) {
            let target = self.user_dir.join(path);
            // Another suite may have removed the file already, or have put a new one in the folder.
            let _ = if *entry == Entry::Folder { fs::remove_dir(target) } else { fs::remove_file(target) };
        }
        Ok(())
    }
}

/// Whether `path` is a link, or lies behind one, when followed from `top`.
fn is_behind_link(top: &Utf8Path, path: &Utf8Path) -> bool {
    path.ancestors().any(|part| part != "" && top.join(part).is_symlink())
}

//! Cache directories that several runs use at once, and that are evicted when none does.

use std::fs::File;
use std::time::SystemTime;

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};

use crate::host::disk::{files_of, lock, open_lock_file, walk_all, write_atomically};
use crate::host::project::owned;

const LEASE_FILE: &str = ".lease";

/// A directory of entries, each a directory named after what it holds.
pub struct Store {
    pub dir: Utf8PathBuf,
}

/// An entry that no run evicts while this lives.
#[derive(Debug)]
pub struct Lease {
    pub dir: Utf8PathBuf,
    _lock: File,
}

impl Store {
    pub fn lease(&self, name: &str) -> Result<Lease> {
        let _guard = lock(&self.dir.join(".lock"))?;
        let dir = self.dir.join(name);
        let file = open_lock_file(&dir.join(LEASE_FILE))?;
        file.lock_shared()?;
        file.set_modified(SystemTime::now())?;
        Ok(Lease { dir, _lock: file })
    }

    /// Deletes the entries that were used longest ago until the rest fit into `limit` bytes or are in use.
    pub fn evict(&self, limit: u64) -> Result<()> {
        let _guard = lock(&self.dir.join(".lock"))?;
        let mut entries = Vec::new();
        for entry in self.dir.read_dir_utf8()? {
            let dir = entry?.into_path();
            if let Ok(lease) = dir.join(LEASE_FILE).metadata() {
                entries.push((lease.modified()?, file_sizes(&dir).iter().map(|(_, size)| size).sum::<u64>(), dir));
            }
        }
        entries.sort();
        let mut total: u64 = entries.iter().map(|(_, size, _)| size).sum();
        for (_, size, dir) in entries {
            let is_unused = || File::open(dir.join(LEASE_FILE)).is_ok_and(|lease| lease.try_lock().is_ok());
            if total > limit && is_unused() && std::fs::remove_dir_all(&dir).is_ok() {
                total -= size;
            }
        }
        Ok(())
    }
}

impl Lease {
    /// The entry's tree of files. `fill` writes it into an empty directory if it is missing or damaged.
    pub fn tree(&self, fill: impl FnOnce(&Utf8Path) -> Result<()>) -> Result<Utf8PathBuf> {
        let _guard = lock(&self.dir.join(".lock"))?;
        let (tree, seal) = (self.dir.join("tree"), self.dir.join("seal"));
        let sizes = || crate::model::digest::of_value(file_sizes(&tree));
        if std::fs::read_to_string(&seal).is_ok_and(|sealed| sealed == sizes()) {
            return Ok(tree);
        }
        if tree.exists() {
            std::fs::remove_dir_all(&tree)?;
        }
        owned::fill_once(&tree, fill)?;
        write_atomically(&seal, sizes())?;
        Ok(tree)
    }
}

/// The relative path and the size of each file, sorted.
fn file_sizes(dir: &Utf8Path) -> Vec<(Utf8PathBuf, u64)> {
    let describe = |file: Utf8PathBuf| Some((file.strip_prefix(dir).ok()?.to_owned(), file.metadata().ok()?.len()));
    let mut files: Vec<_> = files_of(walk_all(dir).follow_links(false)).filter_map(describe).collect();
    files.sort();
    files
}

#[cfg(test)]
mod tests {
    use super::*;

    fn store() -> (tempfile::TempDir, Store) {
        let dir = tempfile::tempdir().unwrap();
        let store = Store { dir: dir.path().to_owned().try_into().unwrap() };
        (dir, store)
    }

    #[test]
    fn eviction_takes_the_oldest_entries_that_nobody_uses() {
        let (_dir, store) = store();
        let mut leases = ["in-use", "old", "new"].map(|name| Some(store.lease(name).unwrap()));
        for lease in leases.iter().flatten() {
            std::fs::write(lease.dir.join("data"), [0; 100]).unwrap();
        }
        std::fs::create_dir(store.dir.join("foreign")).unwrap();
        leases[1..].fill_with(|| None);
        store.evict(250).unwrap();
        let left = ["in-use", "old", "new", "foreign"].map(|name| store.dir.join(name).exists());
        assert_eq!(left, [true, false, true, true]);
    }

    #[test]
    fn a_damaged_tree_is_filled_again() {
        let (_dir, store) = store();
        let lease = store.lease("entry").unwrap();
        let fill = |dir: &Utf8Path| Ok(std::fs::write(dir.join("a.h"), "whole")?);
        let header = lease.tree(fill).unwrap().join("a.h");
        lease.tree(|_| panic!("an intact tree was filled again")).unwrap();
        std::fs::write(&header, "wh").unwrap();
        lease.tree(fill).unwrap();
        assert_eq!(std::fs::read_to_string(header).unwrap(), "whole");
    }
}

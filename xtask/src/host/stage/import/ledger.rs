//! The record of what the import cache holds.

use std::collections::{BTreeMap, BTreeSet};
use std::time::UNIX_EPOCH;

use anyhow::Result;
use camino::Utf8Path;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::assets::digest;
use super::reads::Read;
use crate::host::disk::write_atomically;
use crate::model::digest::name_for;

/// Size and modification time in nanoseconds; None for a missing file.
pub type Stamp = Option<(u64, u64)>;

#[derive(Default, Serialize, Deserialize)]
pub struct Ledger {
    /// The engine's version, and the project settings and plugins that steer importers.
    pub conditions: String,
    pub assets: BTreeMap<String, Record>,
    /// What the importer wrote beside the assets, where the user has no such file or another one.
    pub products: BTreeSet<String>,
    /// The state of all that the records have read. Many assets share a read.
    pub reads: Vec<(Read, Fingerprint)>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub state: State,
    /// Of the asset and of the user's `.import` file.
    pub stamps: [Stamp; 2],
    /// The MD5 of the same two, for when only their times have changed.
    pub digests: [Option<String>; 2],
    pub reads: BTreeSet<Read>,
    pub uid: Option<String>,
    /// Relative to the project.
    pub outputs: Vec<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum State {
    /// The importer has yet to do its work, or to do it with all of the project's extensions.
    #[default]
    Pending,
    /// One of the engine's own importers found fault with the file.
    Refused,
    Imported,
}

/// Digests over a list of files.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Fingerprint {
    stamps: String,
    pub contents: String,
}

impl Fingerprint {
    /// Reads the files only if their sizes or times differ from those of `earlier`.
    pub fn of(dir: &Utf8Path, files: &[&str], earlier: Option<&Fingerprint>) -> Fingerprint {
        let stamps = name_for(Vec::from_iter(files.iter().map(|file| (file, stamp(&dir.join(file))))));
        match earlier {
            Some(earlier) if earlier.stamps == stamps => earlier.clone(),
            _ => {
                let contents: Vec<_> = files.par_iter().map(|file| (file, digest(&dir.join(file)))).collect();
                Fingerprint { stamps, contents: name_for(contents) }
            }
        }
    }
}

impl Ledger {
    /// An unreadable ledger is an empty one.
    pub fn load(path: &Utf8Path) -> Ledger {
        std::fs::read(path).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
    }

    pub fn save(&self, path: &Utf8Path) -> Result<()> {
        write_atomically(path, serde_json::to_vec(self)?)
    }
}

pub fn stamp(path: &Utf8Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    let modified = metadata.modified().ok()?.duration_since(UNIX_EPOCH).unwrap_or_default();
    Some((metadata.len(), modified.as_nanos() as u64))
}

//! The record of what the import cache holds.

use std::collections::{BTreeMap, BTreeSet};
use std::time::UNIX_EPOCH;

use anyhow::Result;
use camino::Utf8Path;
use serde::{Deserialize, Serialize};

use crate::disk::write_atomically;

/// Size and modification time in nanoseconds; None for a missing file.
pub type Stamp = Option<(u64, u64)>;

#[derive(Default, Serialize, Deserialize)]
pub struct Ledger {
    /// The engine's version and the project settings that steer importers.
    pub conditions: String,
    pub assets: BTreeMap<String, Record>,
    /// What the importer wrote beside the assets, where the user has no such file or another one.
    pub products: BTreeSet<String>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Record {
    /// Of the asset and of the user's `.import` file.
    pub stamps: [Stamp; 2],
    /// The MD5 of the same two, for when only their times have changed.
    pub digests: [Option<String>; 2],
    pub uid: Option<String>,
    /// Relative to the project.
    pub outputs: Vec<String>,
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

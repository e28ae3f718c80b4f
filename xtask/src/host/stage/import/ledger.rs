//! The record of what the import cache holds.

use std::collections::{BTreeMap, BTreeSet};

use camino::Utf8Path;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::assets::digest;
use super::reads::Read;
use crate::host::stamp::{self, Stamp};
use crate::model::digest::name_for;

#[derive(Default, Serialize, Deserialize)]
pub struct Ledger {
    /// The engine's version, and the project settings and plugins that steer importers.
    pub conditions: String,
    pub assets: BTreeMap<String, Record>,
    /// What the importer wrote beside the assets, where the user has no such file or another one.
    pub products: BTreeSet<String>,
    /// The fingerprint of each read of any record. It is kept here because many assets share a read.
    pub reads: Vec<(Read, Fingerprint)>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub state: State,
    /// Of the asset and of the user's `.import` file.
    pub stamp: Option<Stamp>,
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
    stamp: Option<Stamp>,
    pub contents: String,
}

impl Fingerprint {
    /// Reads the files only if their stamp differs from that of `earlier`.
    pub fn of(dir: &Utf8Path, files: &[&str], earlier: Option<&Fingerprint>) -> Fingerprint {
        let stamp = stamp::of_assets(&Vec::from_iter(files.iter().map(|file| dir.join(file))));
        if let Some(unchanged) = earlier.filter(|earlier| stamp.is_some() && earlier.stamp == stamp) {
            return unchanged.clone();
        }
        let contents: Vec<_> = files.par_iter().map(|file| (file, digest(&dir.join(file)))).collect();
        Fingerprint { stamp, contents: name_for(contents) }
    }
}

//! What an engine that may be reused was like before its suite.

use std::collections::BTreeMap;

use camino::Utf8PathBuf;

use crate::host::disk::Stamp;
use crate::model::preloading::FileId;

#[derive(Default)]
pub struct Remembered {
    /// In the order of loading.
    pub loaded: Vec<FileId>,
    pub files: Files,
    /// The check has seen the scripts of the boot.
    pub has_begun: bool,
    /// The engine raises some errors only once, so another suite might be spared this one.
    pub has_engine_error: bool,
}

#[derive(Default, PartialEq)]
pub struct Files {
    /// `user://` is among these.
    pub home: BTreeMap<Utf8PathBuf, Stamp>,
    pub project: BTreeMap<Utf8PathBuf, Stamp>,
}

//! Which functions that make a RID the project's code calls. Counting RIDs takes time, so engines count only those kinds.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use rayon::prelude::*;
use regex::bytes::Regex;

use super::{Project, SourceFile};

/// As in `PhysicsServer2D.area_create()` and `instance_create2(`. All three languages spell them alike.
static MAKER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?-u)\w+_create\w*").unwrap());
static SERVER: LazyLock<Regex> = LazyLock::new(|| Regex::new("(?:Physics|Rendering)Server").unwrap());

impl Project {
    pub fn rid_makers(&self) -> BTreeSet<String> {
        let own = self.source_files().par_iter().filter(|file| file.foreign_folder.is_none());
        own.flat_map_iter(makers_in).collect()
    }
}

fn makers_in(file: &SourceFile) -> Vec<String> {
    let source = std::fs::read(&file.path).unwrap_or_default();
    if !SERVER.is_match(&source) {
        return Vec::new();
    }
    MAKER.find_iter(&source).map(|found| String::from_utf8_lossy(found.as_bytes()).into()).collect()
}

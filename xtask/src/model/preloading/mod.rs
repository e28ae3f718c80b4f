//! What the engine loads along with each suite, and which of that may be loaded once for several suites.

mod plan;
mod rules;

use std::collections::HashMap;

use fixedbitset::FixedBitSet;

pub use self::plan::{Preload, Preloads};
pub use self::rules::Rules;

/// How scripts and scenes refer to files without giving a path. The paths are relative to the project.
#[derive(Debug, Default)]
pub struct Names {
    pub classes: HashMap<String, String>,
    pub uids: HashMap<String, String>,
}

/// An index into [`Graph::files`].
pub type FileId = usize;

#[derive(Default)]
pub struct Graph {
    pub files: Vec<File>,
}

#[derive(Clone, Default)]
pub struct File {
    /// The `res://` path.
    pub path: String,
    /// In bytes of script. Other files count for little.
    pub cost: usize,
    pub effect: Effect,
    /// What the engine loads with it, in the order in which it does.
    pub needs: Vec<Need>,
    /// The scripts that its static initialisers use.
    pub calls: Vec<FileId>,
    /// Of a suite: the files that its tests load by their paths.
    pub loads_later: Vec<FileId>,
    /// Of a suite: the files that its tests may change, or expect not to be loaded.
    pub watches: Vec<FileId>,
}

#[derive(Clone, Copy)]
pub struct Need {
    pub file: FileId,
    /// False for a class whose name the script also uses for something else.
    pub is_certain: bool,
}

/// What a test could notice of a file's being loaded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    /// A script that is only compiled, and whose static variables depend on nothing else.
    #[default]
    None,
    /// A resource. While it is loaded, what one test changes in it is there for the next.
    Cached,
    /// Loading runs lines that `--coverage` counts, and nothing else.
    Counted,
    /// Loading runs code that may read or change anything, so even the order of loading matters.
    RunsCode,
}

impl Graph {
    pub fn find(&self, path: &str) -> Option<FileId> {
        self.files.iter().position(|file| file.path == path)
    }

    pub fn no_files(&self) -> FixedBitSet {
        FixedBitSet::with_capacity(self.files.len())
    }

    /// `start` and all that loading it adds to `loaded`, through the needs that `follows` accepts.
    pub fn closure(&self, start: FileId, loaded: &FixedBitSet, follows: impl Fn(&Need) -> bool) -> FixedBitSet {
        let mut reached = self.no_files();
        let mut pending = vec![start];
        while let Some(file) = pending.pop() {
            if !loaded[file] && !reached.put(file) {
                pending.extend(self.files[file].needs.iter().filter(|need| follows(need)).map(|need| need.file));
            }
        }
        reached
    }
}

impl File {
    pub fn is_script(&self) -> bool {
        self.path.ends_with(".gd")
    }
}

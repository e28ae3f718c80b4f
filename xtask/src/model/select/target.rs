//! The positional arguments of `test`: ids, suites, files and folders.

use camino::{Utf8Path, Utf8PathBuf};

use crate::model::test_case::TestCase;

#[derive(Clone, Debug)]
pub struct Target {
    /// As typed.
    pub text: String,
    pub kind: TargetKind,
}

#[derive(Clone, Debug)]
pub enum TargetKind {
    /// A test's id, or a native suite's name.
    Id(String),
    /// A file or folder, in each of the spellings that `TestCase::file` may have.
    Path {
        spellings: Vec<Utf8PathBuf>,
        absolute: Utf8PathBuf,
    },
    Function {
        file: String,
        name: String,
        absolute: Utf8PathBuf,
    },
}

impl Target {
    /// The file or folder to search for GDScript suites.
    pub fn path(&self) -> Option<&Utf8Path> {
        match &self.kind {
            TargetKind::Id(_) => None,
            TargetKind::Path { absolute, .. } | TargetKind::Function { absolute, .. } => Some(absolute),
        }
    }

    pub fn is_function(&self) -> bool {
        matches!(self.kind, TargetKind::Function { .. })
    }

    /// Whether it names one case of a test.
    pub fn is_case(&self) -> bool {
        matches!(&self.kind, TargetKind::Function { name, .. } | TargetKind::Id(name) if parent_id(name) != name)
    }

    pub fn is_script(&self) -> bool {
        self.path().is_some_and(|path| matches!(path.extension(), Some("gd" | "tscn" | "scn")))
    }

    /// A test is also named by the id of one of its cases, which only the engine knows.
    pub fn names(&self, test: &TestCase) -> bool {
        self.names_exactly(test)
            || match &self.kind {
                TargetKind::Function { file, name, .. } => *file == test.suite && parent_id(name) == test.name,
                TargetKind::Id(id) => parent_id(id) == test.id(),
                TargetKind::Path { .. } => false,
            }
    }

    pub fn names_exactly(&self, test: &TestCase) -> bool {
        match &self.kind {
            TargetKind::Id(id) => *id == test.suite || *id == test.id() || id == parent_id(&test.id()),
            // A suite may share its name with a folder.
            TargetKind::Path { .. } => {
                self.touches_file(&test.file)
                    || self.touches_file(&test.suite) && test.suite.starts_with("res://")
                    || self.text == test.suite
            }
            TargetKind::Function { file, name, .. } => {
                *file == test.suite && (*name == test.name || name == parent_id(&test.name))
            }
        }
    }

    pub fn touches_file(&self, path: &str) -> bool {
        match &self.kind {
            TargetKind::Id(_) => false,
            TargetKind::Path { spellings, .. } => {
                spellings.iter().any(|spelling| Utf8Path::new(path).starts_with(spelling))
            }
            TargetKind::Function { file, .. } => file == path,
        }
    }
}

/// An id without the `[label]` of a case.
pub fn parent_id(id: &str) -> &str {
    // A script's path may have brackets of its own.
    let name_start = id.find(".gd::").unwrap_or(0);
    match id[name_start..].find('[') {
        Some(bracket) if id.ends_with(']') => &id[..name_start + bracket],
        _ => id,
    }
}

/// The suite of an id such as `res://a.gd::(load)`, which names a failure outside any test.
pub fn suite_of_incident(id: &str) -> Option<&str> {
    let (suite, _) = id.strip_suffix(')')?.rsplit_once('(')?;
    suite.strip_suffix("::").or_else(|| suite.strip_suffix('.'))
}

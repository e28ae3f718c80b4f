//! The positional arguments of `test`: ids, suites, files and folders.

use anyhow::{Context, Result, bail, ensure};
use camino::{Utf8Path, Utf8PathBuf};

use crate::disk::real_path;
use crate::file_kinds::{NATIVE_SOURCES, has_suffix};
use crate::project::Project;
use crate::test_case::{Language, TestCase};

const SUITE_SUFFIXES: [&str; 3] = ["gd", "tscn", "scn"];

#[derive(Clone, Debug)]
pub struct Target {
    /// As typed.
    pub text: String,
    kind: Kind,
}

#[derive(Clone, Debug)]
enum Kind {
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
    pub fn parse(project: &Project, text: &str) -> Result<Target> {
        let kind = match (suite_of_incident(text), text.split_once("::")) {
            (Some(suite), _) => Target::parse(project, suite)?.kind,
            (None, Some((file, name))) if file.is_empty() || name.is_empty() => {
                bail!("the target {text} needs a file before `::` and a test after it")
            }
            (None, Some((file, name))) if looks_like_path(project, file.trim_end()) => {
                let absolute = locate(project, file.trim_end())?;
                let file = resource_path(project, &absolute).filter(|_| absolute.is_file());
                let file =
                    file.with_context(|| format!("{text}: only a script of the Godot project can stand before `::`"))?;
                Kind::Function { file, name: name.trim_start().into(), absolute }
            }
            _ => match locate(project, text) {
                Ok(absolute) => {
                    let spellings = [
                        Some(project.relative(&absolute).to_owned()),
                        resource_path(project, &absolute).map(Into::into),
                    ];
                    Kind::Path { spellings: spellings.into_iter().flatten().collect(), absolute }
                }
                Err(error) if looks_like_path(project, parent_id(text)) || project.root.join(text).exists() => {
                    return Err(error);
                }
                Err(_) => Kind::Id(text.into()),
            },
        };
        Ok(Target { text: text.into(), kind })
    }

    /// The file or folder to search for GDScript suites.
    pub fn path(&self) -> Option<&Utf8Path> {
        match &self.kind {
            Kind::Id(_) => None,
            Kind::Path { absolute, .. } | Kind::Function { absolute, .. } => Some(absolute),
        }
    }

    pub fn is_function(&self) -> bool {
        matches!(self.kind, Kind::Function { .. })
    }

    /// Whether it names one case of a test.
    pub fn is_case(&self) -> bool {
        matches!(&self.kind, Kind::Function { name, .. } | Kind::Id(name) if parent_id(name) != name)
    }

    pub fn is_script(&self) -> bool {
        self.path().is_some_and(|path| matches!(path.extension(), Some("gd" | "tscn" | "scn")))
    }

    /// A GDScript or Rust test is also named by the id of one of its cases, which only the engine knows.
    pub fn names(&self, test: &TestCase) -> bool {
        self.names_exactly(test)
            || match &self.kind {
                Kind::Function { file, name, .. } => *file == test.suite && parent_id(name) == test.name,
                Kind::Id(id) => test.language == Language::Rust && parent_id(id) == test.id(),
                Kind::Path { .. } => false,
            }
    }

    pub fn names_exactly(&self, test: &TestCase) -> bool {
        match &self.kind {
            Kind::Id(id) => *id == test.suite || *id == test.id() || id == parent_id(&test.id()),
            // A suite may share its name with a folder.
            Kind::Path { .. } => {
                self.touches_file(&test.file)
                    || self.touches_file(&test.suite) && test.suite.starts_with("res://")
                    || self.text == test.suite
            }
            Kind::Function { file, name, .. } => {
                *file == test.suite && (*name == test.name || name == parent_id(&test.name))
            }
        }
    }

    pub fn touches_file(&self, path: &str) -> bool {
        match &self.kind {
            Kind::Id(_) => false,
            Kind::Path { spellings, .. } => spellings.iter().any(|spelling| Utf8Path::new(path).starts_with(spelling)),
            Kind::Function { file, .. } => file == path,
        }
    }
}

/// An id without the `[label]` of a case.
pub fn parent_id(id: &str) -> &str {
    // A script's path may have brackets of its own.
    let name_start = id.find(".gd::").unwrap_or(0);
    id[name_start..].find('[').filter(|_| id.ends_with(']')).map_or(id, |bracket| &id[..name_start + bracket])
}

/// The suite of an id such as `res://a.gd::(load)`, which names a failure outside any test.
pub fn suite_of_incident(id: &str) -> Option<&str> {
    let (suite, _) = id.strip_suffix(')')?.rsplit_once('(')?;
    suite.strip_suffix("::").or_else(|| suite.strip_suffix('.'))
}

/// The ids of other C++ frameworks may hold slashes too, as in `Sizes/Stack.Grows/0`, and end in any words.
fn looks_like_path(project: &Project, text: &str) -> bool {
    let starts_in_folder = |(first, _): (&str, &str)| first == "res:" || locate(project, first).is_ok();
    let is_sentence = text.contains(' ') && !text.contains(['/', '\\']);
    Utf8Path::new(text).has_root()
        || text.split_once(['/', '\\']).is_some_and(starts_in_folder)
        || !is_sentence && has_suffix(text.as_ref(), &["gd", "tscn", "cpp", "rs"])
}

fn locate(project: &Project, text: &str) -> Result<Utf8PathBuf> {
    let candidates = match text.strip_prefix("res://") {
        Some(path) => {
            vec![project.godot_dir.as_ref().with_context(|| format!("{text}: there is no project.godot"))?.join(path)]
        }
        None => {
            let here = Utf8PathBuf::try_from(std::env::current_dir()?)?;
            [Some(&project.root), project.godot_dir.as_ref(), Some(&here)]
                .into_iter()
                .flatten()
                .map(|base| base.join(text))
                .collect()
        }
    };
    let path = candidates.into_iter().find(|path| path.exists());
    let path = path.with_context(|| format!("the target {text} does not exist; paths start at {}", project.root))?;
    // A link inside the project keeps the name that the engine knows it by.
    let is_plain = path.starts_with(&project.root) && path.components().all(|part| part.as_str() != "..");
    let (typed, real): (Utf8PathBuf, _) = (path.components().collect(), real_path(&path)?);
    // Windows and macOS find `TEST/a.gd`, but ids have the case that the disk has.
    let differs_in_case = typed.as_str().to_lowercase() == real.as_str().to_lowercase();
    let path = if is_plain && !differs_in_case { typed } else { real };
    let is_inside = path.starts_with(&project.root) || resource_path(project, &path).is_some();
    ensure!(is_inside, "the target {text} is outside the project, {}", project.root);
    let is_source = path.is_dir() || has_suffix(&path, &SUITE_SUFFIXES) || has_suffix(&path, &NATIVE_SOURCES);
    ensure!(is_source, "the target {text} is not a GDScript, C++ or Rust source file");
    Ok(path)
}

fn resource_path(project: &Project, absolute: &Utf8Path) -> Option<String> {
    crate::godot::res_path(absolute, project.godot_dir.as_ref()?)
}

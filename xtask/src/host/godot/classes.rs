//! The global classes of a project.

use camino::Utf8Path;
use rayon::prelude::*;

use super::header::Header;
use super::syntax::read_source;

#[derive(Clone, Debug)]
pub struct GlobalClass {
    pub name: String,
    /// Relative to the project.
    pub file: String,
    pub header: Header,
}

impl GlobalClass {
    pub fn declared_by(file: &str, source: &str) -> Option<GlobalClass> {
        if !source.contains("class_name") {
            return None;
        }
        let header = Header::parse(source);
        Some(GlobalClass { name: header.class_name.clone()?, file: file.into(), header })
    }
}

/// Those that `files` declare, in the same order.
pub fn global_classes(project_dir: &Utf8Path, files: &[String]) -> Vec<GlobalClass> {
    (files.par_iter().filter(|file| file.ends_with(".gd")))
        .filter_map(|file| GlobalClass::declared_by(file, &read_source(&project_dir.join(file)).ok()?))
        .collect()
}

/// The project-relative path that `written`, a `res://` or relative path in the file `from`, stands for.
pub fn resolve_path(written: &str, from: &str) -> String {
    let folder = Utf8Path::new(from).parent().unwrap_or("".into());
    super::resolve(written, "".into(), folder).iter().collect::<Vec<_>>().join("/")
}

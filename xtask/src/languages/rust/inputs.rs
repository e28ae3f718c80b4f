//! What each library was built from, according to Cargo's dependency files.

use std::collections::BTreeSet;

use camino::{Utf8Path, Utf8PathBuf};

use super::{Library, RustBuild};
use crate::host::disk::real_path;
use crate::host::project::Project;

/// One library of the last build.
#[derive(Debug, Default)]
pub struct LibraryInputs {
    /// Real paths of files and folders, of the path dependencies and build scripts too.
    pub inputs: BTreeSet<Utf8PathBuf>,
    /// The positions of the libraries that are loaded for its tests, its own among them.
    pub host: Vec<usize>,
    /// The GDScript and C++ suites load it.
    pub is_shared: bool,
    /// Its tests run in the Godot project of the GDScript suites.
    pub is_in_main_project: bool,
}

impl RustBuild {
    /// None if a dependency file is missing, as in an archive.
    pub fn inputs(&self, project: &Project) -> Option<Vec<LibraryInputs>> {
        let describe = |library: &Library| {
            let is_loaded =
                |other: &Library| std::ptr::eq(other, library) || other.source.loads_beside(&library.source);
            Some(LibraryInputs {
                inputs: read_inputs(library)?,
                host: (0..self.libraries.len()).filter(|index| is_loaded(&self.libraries[*index])).collect(),
                is_shared: library.source.serves(project),
                is_in_main_project: project.godot_dir.is_some() && library.source.godot_dir == project.godot_dir,
            })
        };
        self.libraries.iter().map(describe).collect()
    }
}

fn read_inputs(library: &Library) -> Option<BTreeSet<Utf8PathBuf>> {
    let listed = parse(&std::fs::read_to_string(library.extension.library.with_extension("d")).ok()?)?;
    // A build script need not say what it reads. Cargo then takes its whole package for its input.
    let packages = listed.iter().filter(|path| path.ends_with("build.rs")).filter_map(|script| script.parent());
    let all = listed.iter().map(Utf8PathBuf::as_path).chain(packages);
    Some(all.map(|path| real_path(path).unwrap_or_else(|_| path.into())).collect())
}

/// Cargo writes one rule and escapes only spaces. None if `build.dep-info-basedir` has made a path relative.
fn parse(rule: &str) -> Option<Vec<Utf8PathBuf>> {
    let rule = rule.trim_end().replace("\\ ", "\0");
    let paths = rule.split_once(": ")?.1.split(' ').map(|path| Utf8PathBuf::from(path.replace('\0', " ")));
    paths.map(|path| Utf8Path::has_root(&path).then_some(path)).collect()
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn a_rule_is_read_whole_or_not_at_all() {
        assert_eq!(parse("/t\\ 1/libé.so: /a\\ b/lib.rs /c$#.txt\n").unwrap(), ["/a b/lib.rs", "/c$#.txt"]);
        assert_eq!(parse("target/lib.so: src/lib.rs\n"), None);
        assert_eq!(parse(""), None);
    }
}

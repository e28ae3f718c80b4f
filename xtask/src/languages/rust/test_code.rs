//! Tells Rust's test code, which coverage leaves out, from the code that it tests.

use camino::{Utf8Path, Utf8PathBuf};

use super::modules::{Guard, is_in};
use crate::model::results::FileCoverage;

/// Removes the test modules: inline ones, and the files and folders of the others.
pub fn remove(files: &mut Vec<FileCoverage>, crate_roots: &[Utf8PathBuf]) {
    let guard = Guard::new(r#"feature *= *"gdextest""#);
    // A file that only declares modules has no counters, so it is not among `files`.
    let declaring = files.iter().flat_map(|file| file.path.ancestors().skip(1));
    let declaring = declaring.flat_map(|dir| [dir.join("mod.rs"), dir.with_extension("rs")]);
    let mut sources: Vec<_> = declaring.chain(crate_roots.iter().cloned()).collect();
    sources.sort();
    sources.dedup();
    let read = |path: &Utf8Path| std::fs::read_to_string(path).unwrap_or_default();
    let modules: Vec<_> =
        sources.iter().flat_map(|file| guard.declared(file, &read(file), crate_roots.contains(file))).collect();

    files.retain(|file| !file.path.ends_with("tests.rs") && !is_in(&file.path, &modules));
    for file in files {
        let inline = guard.inline(&read(&file.path));
        file.lines.retain(|line, _| !inline.iter().any(|module| module.contains(line)));
    }
}

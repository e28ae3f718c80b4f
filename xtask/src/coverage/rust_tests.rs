//! Tells Rust's test code, which coverage leaves out, from the code that it tests.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use camino::{Utf8Path, Utf8PathBuf};
use regex::Regex;

use crate::results::FileCoverage;

/// A module under `#[cfg(feature = "gdextest")]`, as rustfmt lays it out: its indent, its name, and `;` or `{`.
static TEST_MODULE: LazyLock<Regex> = LazyLock::new(|| {
    let guard = r#"(?m)^[ \t]*#\[cfg\(feature *= *"gdextest"\)\]\s*\n(?:[ \t]*#\[.*\n)*"#;
    Regex::new(&format!(r"{guard}([ \t]*)(?:pub\S* )?mod (\w+) ?(;|\{{\s*$)")).expect("a valid pattern")
});

/// Removes the test modules: inline ones, and the files and folders of the others.
pub fn remove(files: &mut Vec<FileCoverage>, crate_roots: &[Utf8PathBuf]) {
    // A file that only declares modules has no counters, so it is not among `files`.
    let declaring = files.iter().flat_map(|file| file.path.ancestors().skip(1));
    let declaring = declaring.flat_map(|dir| [dir.join("mod.rs"), dir.with_extension("rs")]);
    let mut sources: Vec<_> = declaring.chain(crate_roots.iter().cloned()).collect();
    sources.sort();
    sources.dedup();
    let read = |path: &Utf8Path| std::fs::read_to_string(path).unwrap_or_default();
    let modules_of = |source: &Utf8PathBuf| {
        let owns_folder = source.ends_with("mod.rs") || crate_roots.contains(source);
        let dir = if owns_folder { source.with_file_name("") } else { source.with_extension("") };
        declared_modules(&read(source)).map(|name| dir.join(name)).collect::<Vec<_>>()
    };
    let modules: Vec<_> = sources.iter().flat_map(modules_of).collect();

    files.retain(|file| {
        !file.path.ends_with("tests.rs")
            && !modules.iter().any(|module| file.path.with_extension("").starts_with(module))
    });
    for file in files {
        let inline = inline_modules(&read(&file.path));
        file.lines.retain(|line, _| !inline.iter().any(|module| module.contains(line)));
    }
}

fn declared_modules(source: &str) -> impl Iterator<Item = &str> {
    let modules = TEST_MODULE.captures_iter(source).map(|module| module.extract().1);
    modules.filter(|[indent, _, end]| indent.is_empty() && *end == ";").map(|[_, name, _]| name)
}

fn inline_modules(source: &str) -> Vec<RangeInclusive<u32>> {
    let line_at = |offset: usize| source[..offset].matches('\n').count() as u32 + 1;
    let lines_of = |module: regex::Captures| {
        let indent = module.get(1).filter(|_| &module[3] != ";")?;
        let length = source[indent.end()..].find(&format!("\n{}}}", indent.as_str()))?;
        Some(line_at(indent.end())..=line_at(indent.end() + length + 1))
    };
    TEST_MODULE.captures_iter(source).filter_map(lines_of).collect()
}

//! Finds tests that no build of the library holds. One behind a `cfg` of the user's own is left out on purpose.

use camino::Utf8PathBuf;

use super::modules::{Guard, is_in, is_in_block_comment, line_at};
use super::{Crate, RustBuild};
use crate::project::Project;
use crate::test_case::TestCase;

const ATTRIBUTE: &str = "#[gdextest::test";

impl RustBuild {
    /// A line for each file that has such tests. `listed` are those that the engines know.
    pub fn left_out_tests(&self, project: &Project, listed: &[(usize, &TestCase)]) -> Vec<String> {
        let tested = self.libraries.iter().filter(|library| library.runs_tests);
        tested.flat_map(|library| of_crate(project, &library.source, listed)).collect()
    }
}

fn of_crate(project: &Project, package: &Crate, listed: &[(usize, &TestCase)]) -> Vec<String> {
    let (sources, root) = (read_sources(package), &package.library.src_path);
    let guard = std::cell::LazyCell::new(|| Guard::new("test"));
    let describe = |(file, source): &(Utf8PathBuf, String)| {
        let mut lines = test_lines(source);
        let name = project.relative(file);
        let known: Vec<_> = listed.iter().filter(|(_, test)| *name == *test.file).map(|(_, test)| test.line).collect();
        lines.retain(|line| !known.contains(line));
        let first = *lines.first()?;
        let inline = guard.inline(source);
        let is_in_guarded_file =
            || sources.iter().any(|(other, text)| is_in(file, &guard.declared(other, text, other == root)));
        let (line, remedy) = match lines.iter().find(|line| inline.iter().any(|module| module.contains(line))) {
            Some(line) => (*line, "guard it with #[cfg(feature = \"gdextest\")] in place of #[cfg(test)]"),
            None if !known.is_empty() || file == root => return None,
            None if is_in_guarded_file() => {
                (first, "guard its module with #[cfg(feature = \"gdextest\")] in place of #[cfg(test)]")
            }
            None if file.starts_with(package.dir().join("tests")) || !is_declared(file, &sources) => {
                (first, "make its file a module of the library")
            }
            None => return None,
        };
        Some(format!("the test at {name}:{line} is never compiled; {remedy}"))
    };
    sources.iter().filter_map(describe).collect()
}

fn test_lines(source: &str) -> Vec<u32> {
    let starts_its_line = |at: usize| source[..at].rsplit('\n').next().is_none_or(|before| before.trim().is_empty());
    let offsets = source.match_indices(ATTRIBUTE).map(|(at, _)| at);
    offsets
        .filter(|at| starts_its_line(*at) && !is_in_block_comment(source, *at))
        .map(|at| line_at(source, at))
        .collect()
}

/// By a `mod` line, or by name as in `include!` and `#[path]`.
fn is_declared(file: &camino::Utf8Path, sources: &[(Utf8PathBuf, String)]) -> bool {
    let module =
        if file.ends_with("mod.rs") { file.parent().and_then(|dir| dir.file_name()) } else { file.file_stem() };
    let mentions =
        [format!("mod {};", module.unwrap_or_default()), format!("{}\"", file.file_name().unwrap_or_default())];
    sources.iter().any(|(_, text)| mentions.iter().any(|mention| text.contains(mention)))
}

/// Without build output and the packages below this one.
fn read_sources(package: &Crate) -> Vec<(Utf8PathBuf, String)> {
    let is_own = |entry: &ignore::DirEntry| {
        let is_dir = entry.file_type().is_some_and(|kind| kind.is_dir());
        !(is_dir
            && ["Cargo.toml", "CACHEDIR.TAG", "project.godot"].iter().any(|marker| entry.path().join(marker).exists()))
    };
    let walk =
        ignore::WalkBuilder::new(package.dir()).parents(false).filter_entry(is_own).sort_by_file_name(Ord::cmp).build();
    let files = walk.flatten().filter_map(|entry| Utf8PathBuf::try_from(entry.into_path()).ok());
    let read = |file: Utf8PathBuf| std::fs::read_to_string(&file).ok().map(|text| (file, text));
    files.filter(|file| file.extension() == Some("rs")).filter_map(read).collect()
}

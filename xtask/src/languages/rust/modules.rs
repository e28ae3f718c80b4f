//! Finds the modules that stand under one `#[cfg(…)]`, in source as rustfmt lays it out.

use std::ops::RangeInclusive;

use camino::{Utf8Path, Utf8PathBuf};
use regex::Regex;

use crate::model::text::{line_at, pattern};

/// Captures a module's indent, its name, and `;` or `{`.
pub struct Guard(Regex);

impl Guard {
    /// `predicate` is a regular expression.
    pub fn new(predicate: &str) -> Guard {
        let guard = format!(r"(?m)^[ \t]*#\[cfg\({predicate}\)\]\s*\n(?:[ \t]*#\[.*\n)*");
        Guard(pattern(&format!(r"{guard}([ \t]*)(?:pub\S* )?mod (\w+) ?(;|\{{\s*$)")))
    }

    /// The paths, without `.rs`, of the guarded modules that `file` declares.
    pub fn declared(&self, file: &Utf8Path, source: &str, is_crate_root: bool) -> Vec<Utf8PathBuf> {
        let owns_folder = is_crate_root || file.ends_with("mod.rs");
        let dir = if owns_folder { file.with_file_name("") } else { file.with_extension("") };
        let modules = self.0.captures_iter(source).map(|module| module.extract().1);
        modules.filter(|[indent, _, end]| indent.is_empty() && *end == ";").map(|[_, name, _]| dir.join(name)).collect()
    }

    /// The lines of the guarded modules that `source` holds.
    pub fn inline(&self, source: &str) -> Vec<RangeInclusive<u32>> {
        let lines_of = |module: regex::Captures| {
            let indent = module.get(1)?;
            let length = source[indent.end()..].find(&format!("\n{}}}", indent.as_str()))?;
            Some(line_at(source, indent.end())..=line_at(source, indent.end() + length + 1))
        };
        self.0.captures_iter(source).filter(|module| &module[3] != ";").filter_map(lines_of).collect()
    }
}

/// Whether `file` belongs to one of `modules`, as `Guard::declared` gives them.
pub fn is_in(file: &Utf8Path, modules: &[Utf8PathBuf]) -> bool {
    modules.iter().any(|module| file.with_extension("").starts_with(module))
}

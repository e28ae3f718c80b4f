//! Explains an undefined symbol: what it is, who needs it, and which line of the config would supply it.

use std::collections::BTreeSet;
use std::fmt::Write;

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};
use regex::Regex;

use super::{Objects, names, read};
use crate::host::disk::files_of;
use crate::languages::cpp::context::Context;
use crate::languages::cpp::plan::{DEFAULT_ENTRY, Library, Role};
use crate::languages::cpp::sources;

pub fn describe(context: &Context, library: &Library, missing: &BTreeSet<String>, objects: &Objects) -> Result<String> {
    let mut text = String::new();
    if missing.is_empty() {
        return Ok(text);
    }
    let needs = objects.iter().map(|(name, path)| Ok((*name, read::undefined_in_objects(path)?)));
    let needs = needs.collect::<Result<Vec<_>>>()?;
    let candidates = uncompiled_sources(context, library);
    let mut suppliers = BTreeSet::new();
    for symbol in missing {
        let readable = names::demangle(symbol);
        write!(text, "\n  undefined symbol: {readable}")?;
        for (name, _) in needs.iter().filter(|(_, undefined)| undefined.contains(symbol)) {
            write!(text, "\n    needed by {name}")?;
        }
        if let Some(file) = find_definition(&readable, &candidates)? {
            write!(text, "\n    defined in {file}")?;
            suppliers.insert(file.to_string());
        }
    }
    if suppliers.is_empty() || !library.has_tests() {
        text += "\nAdd the definition to the build, or its library to `libraries` in [gdextest.build].";
        return Ok(text);
    }
    // Naming any source turns the default off, so the line must list what is compiled now too.
    let mut patterns =
        context.project.config.tests.sources.clone().unwrap_or_else(|| current_patterns(context, library));
    patterns.extend(suppliers);
    write!(
        text,
        "\nCompile it in with this in .gdextest.toml:\n  [gdextest.tests]\n  sources = {}",
        serde_json::to_string(&patterns)?.replace("\",\"", "\", \"")
    )?;
    Ok(text)
}

fn current_patterns(context: &Context, library: &Library) -> Vec<String> {
    let own =
        library.units.iter().filter(|unit| unit.role == Role::Test).map(|unit| context.project.relative(&unit.source));
    let pattern = |file: Utf8PathBuf| match file.extension() {
        Some("cpp" | "cc" | "cxx") if file.starts_with("tests") => sources::DEFAULT_SUITES.to_owned(),
        _ => file.into_string(),
    };
    own.map(pattern).collect::<BTreeSet<_>>().into_iter().collect()
}

/// Path from the root and text of the project's sources that are not in the library.
fn uncompiled_sources(context: &Context, library: &Library) -> Vec<(Utf8PathBuf, String)> {
    let is_foreign = |dir: &std::path::Path| sources::is_godot_cpp(dir) || dir.join(DEFAULT_ENTRY).exists();
    let mut walk = ignore::WalkBuilder::new(context.root());
    walk.sort_by_file_name(Ord::cmp).filter_entry(move |entry| !is_foreign(entry.path()));
    files_of(&walk)
        .filter(|file| sources::is_source(file) && library.units.iter().all(|unit| unit.source != *file))
        .map(|file| (context.project.relative(&file), context.ledger.text(&file)))
        .collect()
}

fn find_definition<'a>(readable: &str, candidates: &'a [(Utf8PathBuf, String)]) -> Result<Option<&'a Utf8Path>> {
    let (scope, name) = names::declared_name(readable);
    let name = regex::escape(name);
    let pattern = if readable.contains("vtable") || readable.contains("typeinfo") {
        format!(r"\b{name}::~?\w+\s*\([^;{{}}]*\)[^;{{}}()]*[{{:]")
    } else {
        format!(r"(?m)^[^=(.\n]*(^|[\s:*&]){name}\s*(\([^;{{}}]*\)[^;{{}}()]*[{{:]|(\[.*\])?\s*[={{])")
    };
    let definition = Regex::new(&pattern)?;
    let is_it = |text: &str| scope.is_none_or(|scope| text.contains(scope)) && definition.is_match(text);
    Ok(candidates.iter().find(|(_, text)| is_it(text)).map(|(file, _)| file.as_path()))
}

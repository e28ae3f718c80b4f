//! Finds the files that use a class name or a uid which no file has.
//!
//! The file that had it may be one that git ignores. Once that is deleted, the name is all that is left of it.

use std::collections::HashSet;
use std::sync::LazyLock;

use camino::Utf8Path;
use rayon::prelude::*;
use regex::Regex;

use super::graph::NamedText;
use super::references::declared_names;
use crate::host::godot::syntax::read_source;
use crate::host::godot::{ConfigFile, data_folder};
use crate::host::project::Project;
use crate::host::stage::uids;
use crate::model::census::without;
use crate::model::embedded;
use crate::model::file_kinds::{SHARED_LIBRARIES, has_suffix};
use crate::model::text::{pattern, words};

/// The classes, singletons and enums of Godot 4.5 to 4.7. With a newer one, a suite only runs more often than it must.
const ENGINE_NAMES: &str = include_str!("engine_names.txt");

/// Strings, comments, and node paths such as `$Body/Arm`.
static NOISE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#""""(?s:.*?)"""|'''(?s:.*?)'''|"(?:[^"\\]|\\(?s:.))*"|'(?:[^'\\]|\\(?s:.))*'|#.*|[$%][\w/%]+"#)
});
/// Captures a name that a script declares, or all the members of an enum.
static DECLARATION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"\b(?:class_name|class|const|var|func|signal|for) +(\w+)|\benum\b([^}]*)|[({,]\s*(\w+) *[:=]")
});

/// Those of `sources` that use such a name. `dir` is the Godot project.
pub fn users<'a>(project: &Project, dir: &Utf8Path, sources: &'a [NamedText]) -> Vec<&'a str> {
    let scripts: Vec<(&str, String)> = (sources.par_iter().filter(|(file, _)| file.ends_with(".gd")))
        .map(|(file, text)| (file.as_str(), without(&NOISE, text)))
        .collect();
    let settings = ConfigFile::read(&dir.join("project.godot")).unwrap_or_default();
    let addon = embedded::FILES.iter().filter(|(file, _)| file.starts_with("src/addon/"));
    let ours = addon.flat_map(|(file, bytes)| declared_names(file, &String::from_utf8_lossy(bytes)));
    let mut global: HashSet<String> = ours.collect();
    global.par_extend(sources.par_iter().flat_map_iter(|(file, text)| declared_names(file, text)));
    global.par_extend(sources.par_iter().filter_map(|(file, _)| uids::of_binary_file(&dir.join(file))));
    global.extend(settings.section("autoload").map(|(name, _)| name.to_owned()));
    let engine_names: HashSet<&str> = ENGINE_NAMES.split_whitespace().collect();
    global.extend(engine_names.iter().map(|name| name.to_string()));

    // A script also has the members of its bases, which may be any scripts that others can name.
    let members: Vec<HashSet<&str>> = scripts.par_iter().map(|(_, code)| declared_in(code)).collect();
    let all_members: HashSet<&str> = members.iter().flatten().copied().collect();
    let editors_classes = classes_known_to_editor(dir, &settings);
    let unknown_in = |code: &str, own: &HashSet<&str>| -> HashSet<String> {
        let is_script_base = |(word, base)| word == "extends" && base != "GdTest" && !engine_names.contains(base);
        let has_script_base = words(code).zip(words(code).skip(1)).any(is_script_base);
        let is_member = |name: &str| if has_script_base { all_members.contains(name) } else { own.contains(name) };
        let used = class_names_in(code, &editors_classes);
        used.filter(|name| !global.contains(*name) && !is_member(name)).map(String::from).collect()
    };
    let unknown: Vec<_> = scripts.par_iter().zip(&members).map(|((_, code), own)| unknown_in(code, own)).collect();
    let native = native_classes(project, dir, sources, unknown.iter().flatten());

    let by_class = scripts.iter().zip(&unknown).filter(|(_, names)| !names.is_subset(&native));
    let by_uid = sources.par_iter().filter(|(_, text)| uids_in(text).any(|uid| !global.contains(uid)));
    let mut found: Vec<&str> = by_uid.map(|(file, _)| file.as_str()).collect();
    found.extend(by_class.map(|((file, _), _)| *file));
    found
}

fn declared_in(code: &str) -> HashSet<&str> {
    let names = DECLARATION.captures_iter(code).filter_map(|found| found.iter().skip(1).flatten().next());
    names.flat_map(|names| words(names.as_str())).collect()
}

/// The words of `code` that may stand for a global class, going by their spelling and place.
fn class_names_in<'a>(code: &'a str, known: &HashSet<String>) -> impl Iterator<Item = &'a str> {
    words(code).filter(move |word| {
        let start = word.as_ptr() as usize - code.as_ptr() as usize;
        let (before, after) = (code[..start].trim_end_matches(' '), &code[start + word.len()..]);
        let is_capitalised = word.starts_with(char::is_uppercase);
        // `KEY_A` is a constant, and `UI.show()` uses a class.
        let is_like_a_class = is_capitalised && (word.contains(char::is_lowercase) || after.starts_with('.'));
        let is_base = before.ends_with("extends") && code[..start].ends_with(' ');
        !before.ends_with('.') && (is_like_a_class || is_base || after.starts_with(".new()") || known.contains(*word))
    })
}

/// A scene names a path beside each uid, which the engine falls back on.
fn uids_in(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.lines().filter(|line| line.contains("uid://") && !line.starts_with("[ext_resource "));
    let found = lines.flat_map(|line| line.match_indices("uid://").filter_map(|(at, _)| uids::first_in(&line[at..])));
    found.filter(|uid| *uid != "uid://")
}

/// The editor's list still has a class whose file was deleted after its last scan.
fn classes_known_to_editor(dir: &Utf8Path, settings: &ConfigFile) -> HashSet<String> {
    let list = read_source(&dir.join(data_folder(settings)).join("global_script_class_cache.cfg")).unwrap_or_default();
    let names = list.split("\"class\": &\"").skip(1).filter_map(|rest| rest.split('"').next());
    names.map(String::from).collect()
}

/// Those of `names` that the project's native code or one of its libraries declares, or holds as a string.
fn native_classes<'a>(
    project: &Project,
    dir: &Utf8Path,
    sources: &[NamedText],
    names: impl Iterator<Item = &'a String>,
) -> HashSet<String> {
    let names: HashSet<&str> = names.map(String::as_str).collect();
    if names.is_empty() {
        return HashSet::new();
    }
    let any_name = Vec::from_iter(names).join("|");
    let declaration = format!(r#"(?:class +|struct +|["\x00])({any_name})(?-u:\b)"#);
    let Ok(declaration) = regex::bytes::Regex::new(&declaration) else { return HashSet::new() };
    let native_sources = project.source_files().iter().filter(|file| !file.is_script()).map(|file| file.path.clone());
    let libraries = sources.iter().map(|(file, _)| dir.join(file)).filter(|path| has_suffix(path, &SHARED_LIBRARIES));
    let declared_by = |path| -> Vec<String> {
        let bytes = std::fs::read(path).unwrap_or_default();
        let found = declaration.captures_iter(&bytes).filter_map(|found| found.get(1));
        found.map(|name| String::from_utf8_lossy(name.as_bytes()).into_owned()).collect()
    };
    native_sources.chain(libraries).collect::<Vec<_>>().into_par_iter().flat_map_iter(declared_by).collect()
}

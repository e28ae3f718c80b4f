//! The names that a file answers to, and those by which it may reach others. Both err towards too many.
//!
//! This reads text and not syntax trees: a name counts in a string, a scene or a script that does not parse.

use std::collections::HashSet;

use camino::Utf8Path;

use super::loaders::{paths_read_by_native_code, paths_read_by_script};
use crate::host::godot::{GlobalClass, resolve_path};
use crate::host::stage::uids;
use crate::model::file_kinds::{ENGINE_TEXTS, TABLES, is_any_of};
use crate::model::text::words;

/// These take textures and materials from other files, by names that their text may not show.
const MODEL_KINDS: [&str; 6] = ["obj", "fbx", "blend", "dae", "glb", "fnt"];
const MODEL_PARTS: [&str; 10] = ["png", "jpg", "jpeg", "webp", "tga", "bmp", "exr", "dds", "mtl", "bin"];
/// The name that each of those parts answers to.
const ANY_MODEL_PART: &str = "<model part>";

/// What one file may use.
#[derive(Default)]
pub struct References {
    /// Identifiers and uids.
    pub names: HashSet<String>,
    /// Every file whose path starts with one of these, which are in lower case. The empty one is the whole project.
    pub prefixes: HashSet<String>,
}

pub fn is_text(file: &str) -> bool {
    is_any_of(file.as_ref(), &[&ENGINE_TEXTS, &TABLES, &["escn", "glsl", "import", "uid", "txt", "gltf"]])
}

/// The class name and the uid that `text` gives to `file`, or for an `.import` or `.uid` file to its owner.
pub fn declared_names(file: &str, text: &str) -> Vec<String> {
    let uid = match extension(file) {
        "gd" => return GlobalClass::declared_by(file, text).map(|class| class.name).into_iter().collect(),
        "uid" | "import" => uids::first_in(text),
        "tscn" | "tres" => text.split(']').next().and_then(uids::first_in),
        // A suite may ask for the snapshots of another.
        "gdsnap" => Some("assert_snapshot"),
        kind if MODEL_PARTS.contains(&kind) => Some(ANY_MODEL_PART),
        _ => None,
    };
    uid.map(String::from).into_iter().collect()
}

impl References {
    /// Keeps only the names that `is_declared` accepts.
    pub fn of(file: &str, text: &str, is_declared: impl Fn(&str) -> bool) -> References {
        let mentioned_uids = text.match_indices("uid://").filter_map(|(at, _)| uids::first_in(&text[at..]));
        let mut names: HashSet<_> =
            words(text).chain(mentioned_uids).filter(|name| is_declared(name)).map(String::from).collect();

        let path = Utf8Path::new(file);
        let folder = path.parent().map_or("", Utf8Path::as_str);
        let mut prefixes = vec![format!("{file}.import"), format!("{file}.uid")];
        prefixes.extend(written_paths(text).flat_map(|written| [file, ""].map(|from| resolve_path(written, from))));
        let kind = extension(file);
        let paths_read = match kind {
            "gd" | "cs" => paths_read_by_script(text),
            // The code of a built-in script is one long string.
            "tscn" | "tres" if text.contains("script/source") => paths_read_by_script(text),
            "rs" | "cpp" => paths_read_by_native_code(text),
            _ if uids::is_binary_resource(kind) && kind != "translation" => None,
            _ => Some(Vec::new()),
        };
        match paths_read {
            Some(paths) => {
                let starts = paths.into_iter().map(fixed_start);
                let in_project = starts.filter(|start| start.starts_with("res://") || !start.contains("://"));
                prefixes.extend(in_project.flat_map(|start| [file, ""].map(|from| resolve_path(start, from))));
            }
            None => prefixes.push(String::new()),
        }
        // What a file outside the project refers to is not known. `get_node("../Other")` names no file.
        let leaves = |written: &str| resolve_path(written, file).starts_with("..") && is_text(written);
        if written_paths(text).any(leaves) {
            prefixes.push(String::new());
        }
        if kind == "gd" {
            prefixes.push(resolve_path(&format!("__snapshots__/{}", path.file_stem().unwrap_or("")), file));
        } else if MODEL_KINDS.contains(&kind) {
            prefixes.push(folder.into());
            names.insert(ANY_MODEL_PART.into());
        }
        References { names, prefixes: prefixes.iter().map(|prefix| prefix.to_lowercase()).collect() }
    }
}

fn extension(file: &str) -> &str {
    Utf8Path::new(file).extension().unwrap_or_default()
}

/// The fixed start of everything that may be a path. Quotes are not paired, so a stray one does no harm.
pub fn written_paths(text: &str) -> impl Iterator<Item = &str> {
    let between_quotes = text.lines().flat_map(|line| line.split(['"', '\'']).skip(1));
    let relative = between_quotes
        .map(fixed_start)
        .filter(|start| start.contains(['.', '/']) && start.contains(char::is_alphanumeric) && !start.contains("://"));
    text.match_indices("res://").map(|(at, _)| fixed_start(&text[at..])).chain(relative)
}

fn fixed_start(text: &str) -> &str {
    // After `:` come a sub-resource's id and a remap's locale.
    let scheme = if text.starts_with("res://") { "res://".len() } else { 0 };
    let ends = |c: char| "\"'%{\\\r\n".contains(c) || (scheme > 0 && c == ':');
    &text[..text[scheme..].find(ends).map_or(text.len(), |length| scheme + length)]
}

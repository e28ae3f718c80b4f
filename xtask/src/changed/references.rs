//! The names that a file answers to, and those by which it may reach others. Both err towards too many.
//!
//! This reads text and not syntax trees: a name counts in a string, a scene or a script that does not parse.

use std::collections::HashSet;
use std::sync::LazyLock;

use camino::Utf8Path;
use regex::Regex;

use crate::gdscript::{GlobalClass, resolve_path};
use crate::stage::uids;

static LOADER: LazyLock<Regex> = LazyLock::new(|| {
    let names = r"load|load_from_file|change_scene_to_file|(?:FileAccess|DirAccess|ResourceLoader)\.\w+";
    Regex::new(&format!(r"(?-u)\b(?:{names})\s*\(\s*|\bget_global_class_list\b")).expect("it is valid")
});
static RUST_LOADER: LazyLock<Regex> = LazyLock::new(|| {
    let names =
        r"\w*load(?:ed|_ex|_from_file|_threaded_request\w*)?|change_scene_to_file|list_directory|exists(?:_ex)?";
    let files = r"(?:FileAccess|DirAccess|GFile|File|fs)::\w+";
    let call = format!(r"(?-u)\b(?:{names}|{files})(?:::<[\w:<>, ]*>)?\s*\(\s*|\bget_global_class_list\b");
    Regex::new(&call).expect("it is valid")
});
/// A first argument that is written down somewhere: a string, a string's start, or a constant.
static KNOWN_PATH: LazyLock<Regex> = LazyLock::new(|| {
    let whole = r#"(?:"[^"]*"|'[^']*'|(?:\w+\.)*[A-Z][A-Z_0-9]*)\s*[,)]"#;
    let start = r#"(?:&?format!\(\s*)?["'](?:res|user)://"#;
    // Rust's atomics have a `load` too.
    Regex::new(&format!(r"^(?:\)|{start}|{whole}|[\w:]*Ordering::)")).expect("it is valid")
});
const TEXT_KINDS: [&str; 16] = [
    "gd",
    "cs",
    "tscn",
    "tres",
    "escn",
    "gdshader",
    "gdshaderinc",
    "glsl",
    "import",
    "uid",
    "json",
    "cfg",
    "ini",
    "csv",
    "txt",
    "gltf",
];
/// These take textures and materials from the files around them.
const MODEL_KINDS: [&str; 6] = ["obj", "fbx", "blend", "dae", "glb", "fnt"];

/// What one file may use.
#[derive(Default)]
pub struct References {
    /// Identifiers and uids.
    pub names: HashSet<String>,
    /// Every file whose path starts with one of these, which are in lower case. The empty one is the whole project.
    pub prefixes: HashSet<String>,
}

pub fn is_text(file: &str) -> bool {
    TEXT_KINDS.contains(&extension(file))
}

/// The class name and the uid that `text` gives to `file`, or to the file that it stands beside.
pub fn declared_names(file: &str, text: &str) -> Vec<String> {
    let uid = match extension(file) {
        "gd" => return GlobalClass::declared_by(file, text).map(|class| class.name).into_iter().collect(),
        "uid" | "import" => uids::first_in(text),
        "tscn" | "tres" => text.split(']').next().and_then(uids::first_in),
        _ => None,
    };
    uid.map(String::from).into_iter().collect()
}

impl References {
    /// Keeps only the names that `is_declared` accepts.
    pub fn of(file: &str, text: &str, is_declared: impl Fn(&str) -> bool) -> References {
        let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
        let mentioned_uids = text.match_indices("uid://").filter_map(|(at, _)| uids::first_in(&text[at..]));
        let names = words.chain(mentioned_uids).filter(|name| is_declared(name)).map(String::from).collect();

        let path = Utf8Path::new(file);
        let folder = path.parent().map_or("", Utf8Path::as_str);
        let mut prefixes = vec![format!("{file}.import"), format!("{file}.uid")];
        prefixes.extend(written_paths(text).flat_map(|written| [file, ""].map(|from| resolve_path(written, from))));
        match extension(file) {
            "gd" | "cs" | "tscn" | "tres" if loads_a_computed_path(&LOADER, text) => prefixes.push(String::new()),
            "rs" if loads_a_computed_path(&RUST_LOADER, text) => prefixes.push(String::new()),
            "gd" => prefixes.push(resolve_path(&format!("__snapshots__/{}", path.file_stem().unwrap_or("")), file)),
            kind if uids::is_binary_resource(kind) && kind != "translation" => prefixes.push(String::new()),
            kind if MODEL_KINDS.contains(&kind) => prefixes.push(folder.into()),
            _ => {}
        }
        References { names, prefixes: prefixes.iter().map(|prefix| prefix.to_lowercase()).collect() }
    }
}

fn extension(file: &str) -> &str {
    Utf8Path::new(file).extension().unwrap_or_default()
}

/// The fixed start of everything that may be a path. Quotes are not paired, so a stray one does no harm.
fn written_paths(text: &str) -> impl Iterator<Item = &str> {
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

fn loads_a_computed_path(loader: &Regex, text: &str) -> bool {
    loader.find_iter(text).any(|call| !KNOWN_PATH.is_match(&text[call.end()..]))
}

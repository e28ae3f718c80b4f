//! Follows the paths and uids that a file names. The engine forgives some that break on another machine, such as a
//! path in the wrong letter case, and meets others only when the game runs.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex};

use camino::{Utf8Path, Utf8PathBuf};
use regex::Regex;

use super::findings::Findings;
use crate::host::godot::syntax::{Script, read_source};
use crate::host::godot::{ConfigFile, Value, resolve_path, tag_attribute};
use crate::host::project::is_in_test_folder;
use crate::model::host::Host;
use crate::model::preloading::Names;
use crate::model::text::{line_at, pattern};

/// The sections of `project.godot` whose files the engine loads. Others also name files that it writes.
const LOADED_SETTINGS: [&str; 8] =
    ["application", "audio", "autoload", "display", "editor_plugins", "gui", "internationalization", "rendering"];

static QUOTED_PATH: LazyLock<Regex> = LazyLock::new(|| pattern(r#""\*?((?:res|uid)://[^"\\\n]+)"#));
static DEPENDENCY: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^\[ext_resource .*"));
static INCLUDE: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?m)^[ \t]*#include[ \t]+"([^"\n]+)""#));
/// Ends the code before a string that the engine will load.
static LOADING_CALL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?:(?:^|[^.\w])load|ResourceLoader\.load|load_threaded_request|change_scene_to_file|@icon)\(\s*$")
});
static AT_COMPILE_TIME: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b(?:preload\(|extends)\s*$"));

#[derive(Debug)]
pub struct Resolver {
    /// The user's Godot project.
    pub dir: Utf8PathBuf,
    /// Its view, which also has what the importer makes.
    staged_dir: Utf8PathBuf,
    names: Arc<Names>,
    /// What the project's own build would add.
    deployed: Vec<Utf8PathBuf>,
    listings: Listings,
}

/// Whether a path that names no file is a fault. If not, it may be one to write to, or the start of one.
#[derive(Clone, Copy, PartialEq)]
enum Use {
    Loaded,
    Mentioned,
}

impl Resolver {
    pub fn new(dir: &Utf8Path, host: &Host, deployed: Vec<Utf8PathBuf>) -> Resolver {
        let (staged_dir, names) = (host.project_dir.clone(), host.names.clone());
        Resolver { dir: dir.into(), staged_dir, names, deployed, listings: Listings::default() }
    }

    /// `file` is relative to the project.
    pub fn examine(&self, file: &str) -> Findings {
        let examine = match Utf8Path::new(file).extension() {
            Some("gd") => Reading::script,
            Some("tscn" | "tres") => Reading::text_resource,
            Some("gdshader") => Reading::shader,
            Some("godot") => Reading::settings,
            _ => return Findings::default(),
        };
        let text = read_source(&self.dir.join(file)).unwrap_or_default();
        let mut reading = Reading { resolver: self, file, text: &text, findings: Findings::default() };
        examine(&mut reading);
        reading.findings
    }

    fn find(&self, file: &str) -> Found {
        match self.listings.find(&self.staged_dir, file) {
            Found::Nothing if self.deployed.iter().any(|made| self.dir.join(file).starts_with(made)) => Found::Exactly,
            // The view leaves out manifests and a few other files.
            Found::Nothing => self.listings.find(&self.dir, file),
            found => found,
        }
    }
}

/// One file, as it is being examined.
struct Reading<'a> {
    resolver: &'a Resolver,
    file: &'a str,
    text: &'a str,
    findings: Findings,
}

impl Reading<'_> {
    fn script(&mut self) {
        let (script, text) = (Script::parse(self.text), self.text);
        // Tests name missing files on purpose.
        let is_test = is_in_test_folder(self.file.as_ref());
        for string in script.nodes().filter(|node| node.kind() == "string") {
            let (literal, start) = (script.text(string), string.start_byte());
            let written = literal.trim_matches(['"', '\'']);
            let before = &text[text.floor_char_boundary(start.saturating_sub(64))..start];
            let is_whole = text[string.end_byte()..].trim_start().starts_with([')', ',']);
            let is_optional = || text.contains(&format!("exists({literal}"));
            if written.contains('\\') {
                continue;
            } else if AT_COMPILE_TIME.is_match(before) {
                // The compiler reports one that is missing.
                self.follow(start, written, Use::Mentioned);
            } else if is_test || !written.starts_with("res://") && !written.starts_with("uid://") {
                continue;
            } else if is_whole && LOADING_CALL.is_match(before) && !is_optional() {
                self.follow(start, written, Use::Loaded);
            } else {
                self.follow(start, written, Use::Mentioned);
            }
        }
    }

    fn text_resource(&mut self) {
        let text = self.text;
        // The first tag has the file's own uid.
        let mut end = text.find(']').unwrap_or_default();
        for tag in DEPENDENCY.find_iter(text) {
            let field = |name| tag_attribute(tag.as_str(), name);
            self.dependency(tag.start(), field("path").unwrap_or_default(), field("uid"));
            end = tag.end();
        }
        for found in QUOTED_PATH.captures_iter(&text[end..]).filter_map(|found| found.get(1)) {
            self.follow(end + found.start(), found.as_str(), Use::Mentioned);
        }
    }

    /// The engine goes by the uid, and by the path only if no file has that.
    fn dependency(&mut self, offset: usize, path: &str, uid: Option<&str>) {
        let owner = uid.and_then(|uid| self.resolver.names.uids.get(uid));
        match (self.resolver.find(&resolve_path(path, self.file)), uid, owner) {
            (Found::Nothing, _, Some(owner)) => {
                self.findings.notes.push(format!("{path} does not exist, but its uid leads to res://{owner}"))
            }
            (Found::Exactly, Some(uid), None) => self.findings.fault(
                line_at(self.text, offset),
                format!(
                    "no file has the uid {uid}, which stands for {path}; commit the .uid or .import file that has \
                     it, or save this file again in the editor"
                ),
            ),
            _ => self.follow(offset, path, Use::Loaded),
        }
    }

    fn shader(&mut self) {
        for found in INCLUDE.captures_iter(self.text).filter_map(|found| found.get(1)) {
            // It may be under an `#if`, so the compiler has to say whether it is missing.
            self.follow(found.start(), found.as_str(), Use::Mentioned);
        }
    }

    fn settings(&mut self) {
        let Ok(settings) = ConfigFile::parse(self.text) else { return };
        let entries = LOADED_SETTINGS.iter().flat_map(|section| settings.section(section));
        let is_loaded = |(key, _): &(&str, &Value)| !key.ends_with("pot_files") && !key.ends_with("settings_override");
        for (_, value) in entries.filter(is_loaded) {
            for found in QUOTED_PATH.captures_iter(&value.to_string()) {
                // A remapped file is followed by its locale.
                let end = found[1].match_indices(':').nth(1).map_or(found[1].len(), |(colon, _)| colon);
                self.follow(self.text.find(&found[1]).unwrap_or_default(), &found[1][..end], Use::Loaded);
            }
        }
    }

    /// `written` is a uid, a `res://` path, or a path that starts at the file.
    fn follow(&mut self, offset: usize, written: &str, usage: Use) {
        let fault = if let Some(digits) = written.strip_prefix("uid://") {
            let is_uid = !digits.is_empty() && digits.bytes().all(|digit| digit.is_ascii_alphanumeric());
            if !is_uid || self.resolver.names.uids.contains_key(written) {
                return;
            }
            format!("no file has the uid {written}")
        } else {
            let file = written.split_once("::").map_or(written, |(file, _sub_resource)| file);
            match self.resolver.find(&resolve_path(file, self.file)) {
                Found::InOtherCase(real) => format!(
                    "{written} has the wrong letter case: it is res://{real}. An exported game will not find it"
                ),
                Found::Nothing if usage == Use::Loaded => format!("{written} does not exist"),
                Found::Nothing | Found::Exactly => return,
            }
        };
        self.findings.fault(line_at(self.text, offset), fault);
    }
}

#[derive(Debug, PartialEq)]
pub enum Found {
    Exactly,
    /// Holds the path as the disk spells it.
    InOtherCase(String),
    Nothing,
}

/// Looks at the names in each folder, so that the answer is the same on a disk that ignores letter case.
#[derive(Debug, Default)]
pub struct Listings(Mutex<HashMap<Utf8PathBuf, Vec<String>>>);

impl Listings {
    pub fn find(&self, dir: &Utf8Path, file: &str) -> Found {
        let mut listings = self.0.lock().unwrap();
        let written: Vec<&str> = file.split('/').filter(|name| !name.is_empty() && *name != ".").collect();
        let mut real: Vec<String> = Vec::new();
        for &name in &written {
            let names = listings.entry(dir.join(real.join("/"))).or_insert_with_key(|folder| {
                let entries = folder.read_dir_utf8().into_iter().flatten().flatten();
                entries.map(|entry| entry.file_name().to_owned()).chain(["..".into()]).collect()
            });
            let exact = names.iter().find(|known| *known == name);
            match exact.or_else(|| names.iter().find(|known| known.to_lowercase() == name.to_lowercase())) {
                Some(found) => real.push(found.clone()),
                None => return Found::Nothing,
            }
        }
        if real == written { Found::Exactly } else { Found::InOtherCase(real.join("/")) }
    }
}

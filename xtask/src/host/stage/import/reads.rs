//! What the importer reads for an asset, besides the asset and its `.import` file.
//!
//! The engine keeps no such list, so this follows every mention. When in doubt, a file counts.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs;
use std::sync::{Arc, Mutex, OnceLock};

use camino::Utf8Path;
use serde::{Deserialize, Serialize};

use super::assets::{self, Sidecar, kind_of, sidecar_of};
use super::mentions::{self, Spellings, Token};
use super::plugins::Plugins;
use crate::host::godot::{GlobalClass, resolve_path};
use crate::host::stage::tree::{SETTINGS_FILE, Tree};
use crate::host::stage::uids::is_binary_resource;
use crate::model::paths::file_of;

/// The kinds of asset, other than models, that may name other files.
const REFERRING_KINDS: [&str; 3] = ["fnt", "font", "glsl"];
/// What an asset may name even though the project has no such file yet.
const PART_KINDS: [&str; 7] = ["bin", "dds", "ktx", "mtl", "res", "tres", "gd"];
const FOLDER_LISTERS: [&str; 4] = ["get_files", "get_files_at", "list_dir_begin", "list_directory"];

/// Paths are relative to the project.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Read {
    /// It need not exist, nor lie where the editor looks.
    File(String),
    /// All files with this name, in lower case.
    Named(String),
    /// All files with this suffix, for a path that a script puts together.
    Kind(String),
    /// All files whose path starts with this, also for such a path.
    Prefix(String),
}

/// What the rest of staging knows about the project.
pub struct Known<'a> {
    /// The file that each global class, autoload, and uid of a script or resource stands for.
    pub names: HashMap<&'a str, &'a str>,
    /// The libraries of the project's extensions, which may bring importers.
    pub libraries: Vec<String>,
}

impl<'a> Known<'a> {
    pub fn new(tree: &'a Tree, classes: &'a [GlobalClass], uids: &'a [(String, String)]) -> Known<'a> {
        let mut names: HashMap<_, _> = uids.iter().map(|(uid, file)| (uid.as_str(), file.as_str())).collect();
        names.extend(classes.iter().map(|class| (class.name.as_str(), class.file.as_str())));
        for (autoload, path) in tree.settings.section("autoload") {
            let path = file_of(path.as_str().unwrap_or_default().trim_start_matches('*'));
            names.insert(autoload, names.get(path).copied().unwrap_or(path));
        }
        Known { names, libraries: Vec::new() }
    }
}

#[derive(Default)]
struct Mentions {
    reads: BTreeSet<Read>,
    lists_folders: bool,
}

pub struct Finder<'a> {
    tree: &'a Tree<'a>,
    known: &'a Known<'a>,
    plugins: &'a Plugins<'a>,
    by_name: OnceLock<HashMap<String, Vec<&'a str>>>,
    kinds: OnceLock<HashSet<String>>,
    sidecars: OnceLock<Vec<(&'a str, Sidecar)>>,
    mentions: Mutex<HashMap<String, Arc<Mentions>>>,
}

impl<'a> Finder<'a> {
    pub fn new(tree: &'a Tree, known: &'a Known, plugins: &'a Plugins) -> Finder<'a> {
        let (by_name, kinds, sidecars, mentions) = Default::default();
        Finder { tree, known, plugins, by_name, kinds, sidecars, mentions }
    }

    /// `sidecar` is the user's.
    pub fn reads_of(&self, asset: &str, sidecar: Option<&Sidecar>) -> BTreeSet<Read> {
        let mut reads = BTreeSet::new();
        let mut pending = Vec::new();
        let is_custom = self.plugins.imports(asset, sidecar);
        if is_custom {
            pending.extend(self.plugins.importers_for(sidecar).into_iter().map(|script| Read::File(script.into())));
            reads.extend(self.known.libraries.iter().cloned().map(Read::File));
        }
        if assets::is_model(asset) || sidecar.is_some_and(Sidecar::is_scene) {
            pending.extend(self.plugins.scene_hooks.iter().map(|script| Read::File(script.to_string())));
        }
        if is_custom || !pending.is_empty() {
            reads.extend(self.plugins.entry_scripts.iter().cloned().map(Read::File));
        }
        if is_custom || may_name_files(asset) {
            pending.extend(self.scan(asset).reads);
        }
        pending.extend(self.in_options(asset, sidecar));
        if let Some(atlas) = sidecar.and_then(|sidecar| sidecar.group.as_ref()) {
            let members = self.sidecars().iter().filter(|(_, other)| other.group.as_ref() == Some(atlas));
            pending.extend(members.map(|(member, _)| Read::File(member.to_string())));
        }

        while let Some(read) = pending.pop() {
            if read == Read::File(asset.into()) || !reads.insert(read.clone()) {
                continue;
            }
            let is_guess = !matches!(read, Read::File(_));
            // Following each scene or script that a pattern happens to match would reach the whole game.
            for file in self.files(&read).into_iter().filter(|file| !(is_guess && assets::is_loadable(file))) {
                if !is_guess && self.tree.has(&sidecar_of(file)) {
                    reads.insert(Read::File(sidecar_of(file)));
                }
                let mentions = self.mentions_in(file);
                pending.extend(mentions.reads.iter().filter(|read| !reads.contains(read)).cloned());
                if mentions.lists_folders {
                    pending.push(Read::Prefix(asset[..asset.rfind('/').map_or(0, |slash| slash + 1)].into()));
                }
                if file.ends_with(".gd") {
                    pending.push(Read::Prefix(format!("{}.", assets::without_suffix(asset))));
                }
            }
        }
        reads
    }

    /// The files that `read` stands for today.
    pub fn files<'r>(&'r self, read: &'r Read) -> Vec<&'r str> {
        let all = self.tree.files.iter().map(String::as_str);
        let is_data = |file: &&str| ![".gd", ".uid", ".import"].iter().any(|suffix| file.ends_with(suffix));
        match read {
            Read::File(file) => vec![file],
            Read::Named(name) => self.by_name().get(name).cloned().unwrap_or_default(),
            Read::Kind(kind) => all.filter(|file| kind_of(file) == *kind).filter(is_data).collect(),
            Read::Prefix(prefix) if prefix.is_empty() => all.filter(is_data).collect(),
            Read::Prefix(prefix) => {
                let first = self.tree.files.partition_point(|file| file < prefix);
                all.skip(first).take_while(|file| file.starts_with(prefix)).collect()
            }
        }
    }

    /// Options name post-import scripts, materials, fallback fonts and more. A new asset gets the project's defaults.
    fn in_options(&self, asset: &str, sidecar: Option<&Sidecar>) -> BTreeSet<Read> {
        let defaults = self.tree.settings.section("importer_defaults");
        let options = match sidecar {
            Some(sidecar) if !sidecar.importer.is_empty() => sidecar.options.clone(),
            _ => (defaults.filter(|(importer, _)| assets::makes_scenes(importer) == assets::is_model(asset)))
                .map(|(_, options)| options.to_string())
                .collect(),
        };
        let mut reads = BTreeSet::new();
        for token in mentions::in_script(&options) {
            match token {
                Token::Text(path) if path.starts_with("res://") => _ = reads.insert(Read::File(resolve_path(path, ""))),
                Token::Text(name) => reads.extend(self.file_called(name)),
                Token::Name(_) => {}
            }
        }
        reads
    }

    fn mentions_in(&self, file: &str) -> Arc<Mentions> {
        if let Some(mentions) = self.mentions.lock().unwrap().get(file) {
            return mentions.clone();
        }
        let is_media = (assets::is_built_in_kind(file) && !may_name_files(file)) || kind_of(file) == "bin";
        let is_opaque = is_media || file == SETTINGS_FILE;
        let mentions = Arc::new(if is_opaque { Mentions::default() } else { self.scan(file) });
        self.mentions.lock().unwrap().insert(file.into(), mentions.clone());
        mentions
    }

    fn scan(&self, file: &str) -> Mentions {
        let path = self.tree.dir.join(file);
        // A mention may lead anywhere, and reading a device or a pipe need not end.
        let bytes = if path.is_file() { fs::read(path).unwrap_or_default() } else { Vec::new() };
        let found = match kind_of(file).as_str() {
            "gd" => return self.scan_script(file, &String::from_utf8_lossy(&bytes)),
            "gltf" | "glb" => mentions::in_gltf(&bytes),
            _ => mentions::in_any_format(&bytes, |kind| self.is_known_kind(kind)),
        };
        let distinct: BTreeSet<Spellings> = found.into_iter().collect();
        let reads = distinct.iter().flat_map(|spellings| self.resolve(spellings, file)).collect();
        Mentions { reads, lists_folders: false }
    }

    fn scan_script(&self, script: &str, source: &str) -> Mentions {
        let mut found = Mentions::default();
        for token in mentions::in_script(source) {
            match token {
                Token::Name("ProjectSettings") => _ = found.reads.insert(Read::File(SETTINGS_FILE.into())),
                Token::Name(name) if FOLDER_LISTERS.contains(&name) => found.lists_folders = true,
                Token::Name(name) => found.reads.extend(self.file_called(name)),
                Token::Text(uid) if uid.starts_with("uid://") => found.reads.extend(self.file_called(uid)),
                Token::Text(text) => found.reads.extend(self.in_literal(text, script)),
            }
        }
        found
    }

    /// A script's string may be a whole path, or the start or the end of one.
    fn in_literal(&self, text: &str, script: &str) -> Vec<Read> {
        let (start, is_template) = text.split_once(['%', '{']).map_or((text, false), |(start, _)| (start, true));
        let kind = text.rsplit_once('.').map(|(_, kind)| kind.to_ascii_lowercase());
        let kind = kind.filter(|kind| !kind.is_empty() && kind.bytes().all(|byte| byte.is_ascii_alphanumeric()));
        match (start.strip_prefix("res://").filter(|prefix| !prefix.is_empty()), kind) {
            (Some(_), Some(_)) if !is_template => vec![Read::File(resolve_path(text, script))],
            (Some(prefix), _) => vec![Read::Prefix(prefix.into())],
            (None, Some(kind)) => {
                let path = resolve_path(text, script);
                if self.tree.has(&path) && assets::is_loadable(&path) {
                    vec![Read::File(path)]
                } else {
                    vec![Read::File(path), Read::Kind(kind)]
                }
            }
            (None, None) => Vec::new(),
        }
    }

    fn resolve(&self, spellings: &[String], from: &str) -> Vec<Read> {
        let paths: Vec<_> = spellings.iter().map(|spelling| resolve_path(spelling, from)).collect();
        let existing: Vec<_> = paths.iter().filter(|path| self.tree.dir.join(path).is_file()).cloned().collect();
        if !existing.is_empty() {
            return existing.into_iter().map(Read::File).collect();
        }
        // It may appear later, and importers look elsewhere for a texture with a path from the artist's machine.
        paths.into_iter().flat_map(|path| [Read::Named(name_of(&path)), Read::File(path)]).collect()
    }

    /// The file behind a class name or a uid.
    fn file_called(&self, name: &str) -> Option<Read> {
        let mut file = self.known.names.get(name).copied();
        if file.is_none() && name.starts_with("uid://") {
            let has_it = |(_, sidecar): &&(&str, Sidecar)| sidecar.uid.as_deref() == Some(name);
            file = self.sidecars().iter().find(has_it).map(|(asset, _)| *asset);
        }
        file.map(|file| Read::File(file.into()))
    }

    fn is_known_kind(&self, kind: &str) -> bool {
        let kinds = self.kinds.get_or_init(|| self.tree.files.iter().map(|file| kind_of(file)).collect());
        kinds.contains(kind) || assets::KINDS.contains(&kind) || PART_KINDS.contains(&kind) || is_binary_resource(kind)
    }

    fn by_name(&self) -> &HashMap<String, Vec<&'a str>> {
        self.by_name.get_or_init(|| {
            let mut by_name = HashMap::<_, Vec<_>>::new();
            for file in &self.tree.files {
                by_name.entry(name_of(file)).or_default().push(file.as_str());
            }
            by_name
        })
    }

    fn sidecars(&self) -> &[(&'a str, Sidecar)] {
        let read = |file: &'a String| Some((file.strip_suffix(".import")?, Sidecar::read(&self.tree.dir.join(file))?));
        // Not in parallel: a thread of the pool that waits in here could take on a task that needs the result.
        self.sidecars.get_or_init(|| self.tree.files.iter().filter_map(read).collect())
    }
}

fn may_name_files(asset: &str) -> bool {
    let kind = kind_of(asset);
    (assets::is_model(asset) && kind != "blend") || REFERRING_KINDS.contains(&kind.as_str())
}

fn name_of(path: &str) -> String {
    Utf8Path::new(path).file_name().unwrap_or_default().to_lowercase()
}

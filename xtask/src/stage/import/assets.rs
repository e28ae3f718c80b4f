//! Which files need the importer, and what their `.import` files say.

use std::collections::HashSet;

use camino::Utf8Path;
use md5::{Digest, Md5};
use rayon::prelude::*;

use crate::gdscript::file_of;
use crate::godot::ConfigFile;
use crate::stage::tree::Tree;
use crate::stage::uids::is_binary_resource;

/// What the engine's own importers take.
const EXTENSIONS: [&str; 31] = [
    "blend", "bmp", "csv", "dae", "escn", "exr", "fbx", "fnt", "font", "glb", "glsl", "gltf", "hdr", "jpeg", "jpg",
    "mp3", "obj", "ogg", "otc", "otf", "pfb", "pfm", "png", "svg", "tga", "ttc", "ttf", "wav", "webp", "woff", "woff2",
];

pub fn sidecar_of(asset: &str) -> String {
    format!("{asset}.import")
}

/// The files with an `.import` file, and those of a kind that gets one.
pub fn find<'a>(tree: &'a Tree) -> Vec<&'a str> {
    let extension = |file: &str| Utf8Path::new(file).extension().unwrap_or_default().to_ascii_lowercase();
    let imported = tree.files.iter().filter_map(|file| file.strip_suffix(".import")).filter(|file| tree.has(file));
    let mut kinds: HashSet<String> = imported.map(extension).collect();
    kinds.extend(EXTENSIONS.map(String::from));
    tree.files.iter().map(String::as_str).filter(|file| kinds.contains(&extension(file))).collect()
}

/// Nearly every project has an icon, and few load it. When in doubt, it is in use.
pub fn is_unused_icon(tree: &Tree, asset: &str) -> bool {
    let uid = Sidecar::read(&tree.dir.join(sidecar_of(asset))).and_then(|sidecar| sidecar.uid);
    let Some(icon) = tree.settings.string("application", "config/icon") else { return false };
    if file_of(icon) != asset && Some(icon) != uid.as_deref() {
        return false;
    }
    let stem = Utf8Path::new(asset).file_stem().unwrap_or_default();
    let signs = [stem, uid.as_deref().unwrap_or(stem), "DirAccess", "list_directory"];
    let may_load = |file: &String| match Utf8Path::new(file).extension().unwrap_or_default() {
        "gd" | "cs" | "tscn" | "tres" | "json" | "cfg" => std::fs::read_to_string(tree.dir.join(file))
            .map_or(true, |text| signs.iter().any(|sign| text.contains(sign))),
        other => is_binary_resource(other),
    };
    let mut other_settings = tree.settings.clone();
    other_settings.remove("application", "config/icon");
    let other_settings = other_settings.to_string();
    !signs.iter().any(|sign| other_settings.contains(sign)) && !tree.files.par_iter().any(may_load)
}

pub struct Sidecar {
    pub uid: Option<String>,
    /// Relative to the project.
    pub outputs: Vec<String>,
    /// The user told the engine not to import the file.
    pub is_exempt: bool,
    /// The importer refused the file.
    pub is_invalid: bool,
}

impl Sidecar {
    pub fn read(path: &Utf8Path) -> Option<Sidecar> {
        let file = ConfigFile::read(path).ok()?;
        let mut outputs: Vec<String> =
            file.strings("deps", "dest_files").into_iter().map(|it| file_of(it).into()).collect();
        // An editor build loads this variant even at run time, and `dest_files` leaves it out.
        if file.get("remap", "metadata").is_some_and(|metadata| metadata.to_string().contains("\"has_editor_variant\""))
        {
            let stem = file.string("remap", "path").and_then(|path| file_of(path).strip_suffix(".ctex"));
            outputs
                .extend(stem.into_iter().flat_map(|stem| ["ctex", "meta"].map(|kind| format!("{stem}.editor.{kind}"))));
        }
        Some(Sidecar {
            uid: file.string("remap", "uid").map(String::from),
            outputs,
            is_exempt: matches!(file.string("remap", "importer"), Some("keep" | "skip")),
            is_invalid: file.get("remap", "valid") == Some(&false.into()),
        })
    }
}

/// The name of the file in `imported/` where the engine notes what it last imported the asset from.
pub fn checksum_file(asset: &str) -> String {
    let name = Utf8Path::new(asset).file_name().unwrap_or_default();
    format!("{name}-{}.md5", hex::encode(Md5::digest(format!("res://{asset}"))))
}

pub fn digest(path: &Utf8Path) -> Option<String> {
    Some(hex::encode(Md5::digest(std::fs::read(path).ok()?)))
}

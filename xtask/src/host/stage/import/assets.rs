//! Which files need the importer, and what their `.import` files say.

use std::collections::HashSet;

use camino::Utf8Path;
use md5::{Digest, Md5};
use rayon::prelude::*;

use crate::host::godot::{ConfigFile, Value};
use crate::host::stage::tree::Tree;
use crate::host::stage::uids::is_binary_resource;
use crate::model::paths::file_of;

/// What the engine's own importers take.
pub const KINDS: [&str; 31] = [
    "blend", "bmp", "csv", "dae", "escn", "exr", "fbx", "fnt", "font", "glb", "glsl", "gltf", "hdr", "jpeg", "jpg",
    "mp3", "obj", "ogg", "otc", "otf", "pfb", "pfm", "png", "svg", "tga", "ttc", "ttf", "wav", "webp", "woff", "woff2",
];
const MODEL_KINDS: [&str; 7] = ["blend", "dae", "escn", "fbx", "glb", "gltf", "obj"];
const SCENE_IMPORTERS: [&str; 3] = ["scene", "animation_library", "mesh_library"];
/// These two import nothing.
const EXEMPTIONS: [&str; 2] = ["keep", "skip"];
const BUILT_IN_IMPORTERS: [&[&str]; 6] = [
    &SCENE_IMPORTERS,
    &EXEMPTIONS,
    &["2d_array_texture", "3d_texture", "cubemap_array_texture", "cubemap_texture", "texture", "texture_atlas"],
    &["font_data_bmfont", "font_data_dynamic", "font_data_image"],
    &["mp3", "oggvorbisstr", "wav"],
    &["bitmap", "csv_translation", "glsl", "image", "svg", "wavefront_obj"],
];

pub fn sidecar_of(asset: &str) -> String {
    format!("{asset}.import")
}

/// The file's suffix in lower case.
pub fn kind_of(file: &str) -> String {
    file[without_suffix(file).len()..].trim_start_matches('.').to_ascii_lowercase()
}

pub fn without_suffix(file: &str) -> &str {
    match file.rsplit_once('.') {
        Some((stem, suffix)) if !suffix.contains('/') => stem,
        _ => file,
    }
}

pub fn is_built_in_kind(file: &str) -> bool {
    KINDS.contains(&kind_of(file).as_str())
}

pub fn is_model(file: &str) -> bool {
    MODEL_KINDS.contains(&kind_of(file).as_str())
}

/// Its importer is Blender, whose path is among the editor settings that a run never sees.
pub fn needs_blender(file: &str) -> bool {
    kind_of(file) == "blend"
}

pub fn makes_scenes(importer: &str) -> bool {
    SCENE_IMPORTERS.contains(&importer)
}

/// Whether the file is a script, a scene or a resource, which the engine loads as it is.
pub fn is_loadable(file: &str) -> bool {
    let kind = kind_of(file);
    ["gd", "tscn", "tres"].contains(&kind.as_str()) || is_binary_resource(&kind)
}

/// The files with an `.import` file, and those of a kind that gets one.
pub fn find<'a>(tree: &'a Tree, plugin_kinds: &[String]) -> Vec<&'a str> {
    let mut kinds: HashSet<String> = KINDS.map(String::from).into_iter().chain(plugin_kinds.iter().cloned()).collect();
    for asset in tree.files.iter().filter_map(|file| file.strip_suffix(".import")) {
        if !kinds.contains(&kind_of(asset)) && tree.has(asset) {
            kinds.insert(kind_of(asset));
        }
    }
    tree.files.iter().map(String::as_str).filter(|file| kinds.contains(&kind_of(file))).collect()
}

/// Nearly every project has an icon, and few load it. When in doubt, it is in use.
pub fn is_unused_icon(tree: &Tree, asset: &str) -> bool {
    let Some(icon) = tree.settings.string("application", "config/icon") else { return false };
    let signs = signs_of(tree, asset);
    if file_of(icon) != asset && !signs.iter().any(|sign| sign == icon) {
        return false;
    }
    let has_binary_resources = tree.files.iter().any(|file| is_binary_resource(&kind_of(file)));
    let listers = ["DirAccess", "list_directory"].map(String::from);
    !has_binary_resources && !is_any_mentioned(tree, &[&signs[..], &listers].concat())
}

/// What a file that loads the asset is likely to hold.
pub fn signs_of(tree: &Tree, asset: &str) -> Vec<String> {
    let uid = Sidecar::read(&tree.dir.join(sidecar_of(asset))).and_then(|sidecar| sidecar.uid);
    Utf8Path::new(asset).file_stem().map(String::from).into_iter().chain(uid).collect()
}

/// Whether a script, a scene, a table or a setting other than the icon holds one of `signs`.
pub fn is_any_mentioned(tree: &Tree, signs: &[String]) -> bool {
    let escaped: Vec<_> = signs.iter().map(|sign| regex::escape(sign)).collect();
    let Ok(any_sign) = regex::bytes::Regex::new(&escaped.join("|")) else { return true };
    let mentions = |file: &String| {
        ["gd", "cs", "tscn", "tres", "json", "cfg"].contains(&kind_of(file).as_str())
            && std::fs::read(tree.dir.join(file)).map_or(true, |text| any_sign.is_match(&text))
    };
    let mut other_settings = tree.settings.clone();
    other_settings.remove("application", "config/icon");
    any_sign.is_match(other_settings.to_string().as_bytes()) || tree.files.par_iter().any(mentions)
}

pub struct Sidecar {
    pub uid: Option<String>,
    /// Relative to the project.
    pub outputs: Vec<String>,
    /// Empty if the engine has yet to choose one.
    pub importer: String,
    /// The values under `[params]`, as text.
    pub options: String,
    /// The atlas that the asset is a part of.
    pub group: Option<String>,
    pub metadata: String,
    /// The importer refused the file.
    pub is_invalid: bool,
}

impl Sidecar {
    pub fn read(path: &Utf8Path) -> Option<Sidecar> {
        let file = ConfigFile::read(path).ok()?;
        let mut outputs: Vec<String> =
            file.strings("deps", "dest_files").into_iter().map(|it| file_of(it).into()).collect();
        let metadata = file.get("remap", "metadata").map(Value::to_string).unwrap_or_default();
        // An editor build loads this variant even at run time, and `dest_files` leaves it out.
        if metadata.contains("\"has_editor_variant\"") {
            let stem = file.string("remap", "path").and_then(|path| file_of(path).strip_suffix(".ctex"));
            outputs
                .extend(stem.into_iter().flat_map(|stem| ["ctex", "meta"].map(|kind| format!("{stem}.editor.{kind}"))));
        }
        Some(Sidecar {
            uid: file.string("remap", "uid").map(String::from),
            outputs,
            importer: file.string("remap", "importer").unwrap_or_default().into(),
            options: file.section("params").map(|(_, value)| format!("{value}\n")).collect(),
            group: file.string("remap", "group_file").map(String::from),
            metadata,
            is_invalid: file.get("remap", "valid") == Some(&false.into()),
        })
    }

    /// The user told the engine not to import the file.
    pub fn is_exempt(&self) -> bool {
        EXEMPTIONS.contains(&self.importer.as_str())
    }

    pub fn is_built_in(&self) -> bool {
        BUILT_IN_IMPORTERS.concat().contains(&self.importer.as_str())
    }

    pub fn is_scene(&self) -> bool {
        makes_scenes(&self.importer)
    }
}

/// The name of the file in `imported/` where the engine notes what it last imported the asset from.
pub fn checksum_file(asset: &str) -> String {
    let name = Utf8Path::new(asset).file_name().unwrap_or_default();
    format!("{name}-{}.md5", hex::encode(Md5::digest(format!("res://{asset}"))))
}

pub fn digest(path: &Utf8Path) -> Option<String> {
    if !path.is_file() {
        return None;
    }
    crate::model::digest::of_stream::<Md5>(std::fs::File::open(path).ok()?).ok()
}

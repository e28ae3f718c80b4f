//! The manifests of a staged project, and `extension_list.cfg`, without which the engine loads none.

use anyhow::{Result, bail};
use camino::Utf8Path;

use super::tree::Tree;
use super::view::{Content, View};
use crate::disk::is_same_file;
use crate::godot::{Features, Manifest};
use crate::host::{Extension, RequiredExtension};
use crate::status;

pub const FILE: &str = "extension_list.cfg";

/// Points each manifest at its library by an absolute path, which holds wherever the view is.
pub fn add(view: &mut View, tree: &Tree, fresh: &[Extension], features: &Features) -> Result<Vec<RequiredExtension>> {
    let mut required = Vec::new();
    let mut require = |view: &mut View, file: &str, text: String, description: String| {
        view.set(file, Content::text(text));
        required.push(RequiredExtension { manifest: format!("res://{file}"), description });
    };
    let mut placed = vec![false; fresh.len()];
    for file in tree.files.iter().filter(|file| file.ends_with(".gdextension")) {
        let manifest = Manifest::read(&tree.dir.join(file))?;
        let replaces =
            |extension: &Extension| extension.manifests.iter().any(|replaced| is_same_file(replaced, &manifest.path));
        match fresh.iter().position(replaces) {
            // A packaged duplicate would register the same classes again.
            Some(index) if placed[index] => view.set(file, Content::Hidden),
            Some(index) => {
                placed[index] = true;
                let (text, description) = for_fresh_library(&manifest, &fresh[index]);
                require(view, file, text, description);
            }
            None => match for_own_library(&manifest, tree.dir, features)? {
                Some((text, description)) => require(view, file, text, description),
                // An extension for phones or the web alone must not stop every run.
                None => {
                    status::warning(format_args!("res://{file} names no library for this machine, so it is left out"));
                    view.set(file, Content::Hidden);
                }
            },
        }
    }
    for (index, extension) in fresh.iter().enumerate().filter(|(index, _)| !placed[*index]) {
        let file = format!("gdextest_build_{index}.gdextension");
        let (text, description) = for_fresh_library(&Manifest::blank(file.as_ref()), extension);
        require(view, &file, text, description);
    }
    Ok(required)
}

pub fn render_list(extensions: &[RequiredExtension]) -> String {
    extensions.iter().map(|extension| format!("{}\n", extension.manifest)).collect()
}

fn for_fresh_library(manifest: &Manifest, extension: &Extension) -> (String, String) {
    let Extension { library, entry_symbol, .. } = extension;
    let description = format!("the fresh build {library}, with the entry symbol {entry_symbol}");
    (manifest.with_library(library.as_str(), entry_symbol).to_string(), description)
}

fn for_own_library(
    manifest: &Manifest,
    project_dir: &Utf8Path,
    features: &Features,
) -> Result<Option<(String, String)>> {
    let entry_symbol = manifest.entry_symbol()?;
    let Some(library) = manifest.library(features, project_dir) else {
        return manifest.hash_warning().map_or(Ok(None), |mistake| bail!(mistake));
    };
    let state = if library.path.exists() { "" } else { ", which does not exist: build it first" };
    let description = format!("`{}` under [libraries] names {}{state}", library.key, library.path);
    Ok(Some((manifest.with_library(library.path.as_str(), entry_symbol).to_string(), description)))
}

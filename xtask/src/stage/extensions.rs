//! The manifests of a staged project, and `extension_list.cfg`, without which the engine loads none.

use std::collections::BTreeSet;
use std::sync::Mutex;

use anyhow::{Result, bail};

use super::ownership::{is_configured, is_foreign};
use super::tree::Tree;
use super::view::{Content, View};
use crate::disk::is_same_file;
use crate::gdscript::file_of;
use crate::godot::{Features, Manifest};
use crate::host::{Extension, StagedExtension};
use crate::project::Project;
use crate::status;

pub const FILE: &str = "extension_list.cfg";
const NO_LIBRARY: &str = "it names no library for this machine";

/// Points each manifest at its library by an absolute path, which holds wherever the view is.
pub fn add(
    view: &mut View,
    project: &Project,
    tree: &Tree,
    fresh: &[Extension],
    features: &Features,
) -> Result<Vec<StagedExtension>> {
    let mut staged = Vec::new();
    let mut placed = vec![false; fresh.len()];
    for file in tree.files.iter().filter(|file| file.ends_with(".gdextension")) {
        let path = tree.dir.join(file);
        let replaces = |extension: &Extension| extension.manifests.iter().any(|replaced| is_same_file(replaced, &path));
        match fresh.iter().position(replaces) {
            // A packaged duplicate would register the same classes again.
            Some(index) if placed[index] => {}
            Some(index) => {
                placed[index] = true;
                staged.push(with_fresh_library(view, file, &Manifest::read(&path)?, &fresh[index]));
            }
            None if is_foreign(project, tree, file) => match with_own_library(view, file, tree, features) {
                Ok(Some(extension)) if extension.library.exists() => {
                    staged.push(StagedExtension { is_optional: true, ..extension });
                }
                Ok(Some(extension)) => {
                    note_absence(&extension.manifest, &format!("{} does not exist", extension.library))
                }
                Ok(None) => note_absence(&format!("res://{file}"), NO_LIBRARY),
                Err(error) => note_absence(&format!("res://{file}"), &format!("{error:#}")),
            },
            None => match with_own_library(view, file, tree, features)? {
                Some(extension) => staged.push(extension),
                None if is_configured(project, &path) => bail!("cannot load res://{file}: {NO_LIBRARY}"),
                // An extension for phones or the web alone must not stop every run.
                None => {
                    status::warning(format_args!("res://{file} names no library for this machine, so it is left out"))
                }
            },
        }
        if staged.last().is_none_or(|last| file_of(&last.manifest) != file) {
            view.set(file, Content::Hidden);
        }
    }
    for (index, extension) in fresh.iter().enumerate().filter(|(index, _)| !placed[*index]) {
        let file = generated_manifest(index);
        staged.push(with_fresh_library(view, &file, &Manifest::blank(file.as_ref()), extension));
    }
    // Other people's come first, so that the errors of those that do not load are the first thing that the engine prints.
    staged.sort_by_key(|extension| !extension.is_optional);
    Ok(staged)
}

/// Says that the run goes on without someone else's extension. Many engines may find that out, but one note is enough.
pub fn note_absence(manifest: &str, reason: &str) {
    static NOTED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if NOTED.lock().unwrap().insert(manifest.into()) {
        status::note(format_args!("running without the extension {manifest}: {reason}"));
    }
}

/// The manifest of a fresh library that the project has none for.
pub fn generated_manifest(index: usize) -> String {
    format!("gdextest_build_{index}.gdextension")
}

pub fn render_list(extensions: &[StagedExtension]) -> String {
    extensions.iter().map(|extension| format!("{}\n", extension.manifest)).collect()
}

fn with_fresh_library(view: &mut View, file: &str, manifest: &Manifest, extension: &Extension) -> StagedExtension {
    let Extension { library, entry_symbol, .. } = extension;
    view.set(file, Content::text(manifest.with_library(library.as_str(), entry_symbol).to_string()));
    StagedExtension::required(file, library, format!("the fresh build {library}, with the entry symbol {entry_symbol}"))
}

/// None if the manifest names no library for this machine.
fn with_own_library(view: &mut View, file: &str, tree: &Tree, features: &Features) -> Result<Option<StagedExtension>> {
    let manifest = Manifest::read(&tree.dir.join(file))?;
    let entry_symbol = manifest.entry_symbol()?;
    let Some(library) = manifest.library(features, tree.dir) else {
        return manifest.hash_warning().map_or(Ok(None), |mistake| bail!(mistake));
    };
    view.set(file, Content::text(manifest.with_library(library.path.as_str(), entry_symbol).to_string()));
    let state = if library.path.exists() { "" } else { ", which does not exist: build it first" };
    let description = format!("`{}` under [libraries] names {}{state}", library.key, library.path);
    Ok(Some(StagedExtension::required(file, &library.path, description)))
}

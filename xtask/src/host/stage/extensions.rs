//! The manifests of a staged project, and `extension_list.cfg`, without which the engine loads none.

use std::collections::BTreeSet;
use std::sync::Mutex;

use anyhow::{Context, Result, bail, ensure};

use super::ownership::{is_configured, is_foreign};
use super::tree::Tree;
use super::trial_load::kills_engine;
use super::view::{Content, View};
use crate::host::disk::is_same_file;
use crate::host::engine::Engine;
use crate::host::godot::{Features, Manifest};
use crate::host::project::Project;
use crate::model::host::{Extension, StagedExtension};
use crate::model::status;

pub const FILE: &str = "extension_list.cfg";
const NO_LIBRARY: &str = "it names no library for this machine";

/// An extension and the text of its manifest.
type Loadable = (StagedExtension, String);

/// Points each manifest at its library by an absolute path, which holds wherever the view is.
pub fn add(
    view: &mut View,
    project: &Project,
    tree: &Tree,
    fresh: &[Extension],
    engine: &Engine,
) -> Result<Vec<StagedExtension>> {
    let mut staged = Vec::new();
    let mut placed = vec![false; fresh.len()];
    for file in tree.files.iter().filter(|file| file.ends_with(".gdextension")) {
        let path = tree.dir.join(file);
        let replaces = |extension: &Extension| extension.manifests.iter().any(|replaced| is_same_file(replaced, &path));
        let loadable = match fresh.iter().position(replaces) {
            // A packaged duplicate would register the same classes again.
            Some(index) if placed[index] => None,
            Some(index) => {
                placed[index] = true;
                Some(with_fresh_library(file, &Manifest::read(&path)?, &fresh[index]))
            }
            None if is_foreign(project, tree, file) => with_foreign_library(project, tree, file, engine)
                .inspect_err(|reason| note_absence(&format!("res://{file}"), &format!("{reason:#}")))
                .ok(),
            None => {
                let own = with_own_library(file, tree, &engine.features())?;
                if own.is_none() {
                    ensure!(!is_configured(project, &path), "cannot load res://{file}: {NO_LIBRARY}");
                    // An extension for phones or the web alone must not stop every run.
                    status::warning(format_args!(
                        "res://{file} names no library for this machine, so it is not loaded"
                    ));
                }
                own
            }
        };
        view.set(file, loadable.as_ref().map_or(Content::Hidden, |(_, text)| Content::text(text)));
        staged.extend(loadable.map(|(extension, _)| extension));
    }
    for (index, extension) in fresh.iter().enumerate().filter(|(index, _)| !placed[*index]) {
        let file = generated_manifest(index);
        let (extension, text) = with_fresh_library(&file, &Manifest::blank(file.as_ref()), extension);
        view.set(file, Content::text(text));
        staged.push(extension);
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

fn with_fresh_library(file: &str, manifest: &Manifest, extension: &Extension) -> Loadable {
    let Extension { library, entry_symbol, .. } = extension;
    let description = format!("the fresh build {library}, with the entry symbol {entry_symbol}");
    (
        StagedExtension::required(file, library, description),
        manifest.with_library(library.as_str(), entry_symbol).to_string(),
    )
}

/// None if the manifest names no library for this machine.
fn with_own_library(file: &str, tree: &Tree, features: &Features) -> Result<Option<Loadable>> {
    let manifest = Manifest::read(&tree.dir.join(file))?;
    let entry_symbol = manifest.entry_symbol()?;
    let Some(library) = manifest.library(features, tree.dir) else {
        return manifest.hash_warning().map_or(Ok(None), |mistake| bail!(mistake));
    };
    let state = if library.path.exists() { "" } else { ", which does not exist: build it first" };
    let description = format!("`{}` under [libraries] names {}{state}", library.key, library.path);
    let text = manifest.with_library(library.path.as_str(), entry_symbol).to_string();
    Ok(Some((StagedExtension::required(file, library.path, description), text)))
}

/// The error is the reason to go on without it.
fn with_foreign_library(project: &Project, tree: &Tree, file: &str, engine: &Engine) -> Result<Loadable> {
    let (extension, text) = with_own_library(file, tree, &engine.features())?.context(NO_LIBRARY)?;
    let library = project.relative(&extension.library);
    ensure!(extension.library.exists(), "{library} does not exist");
    ensure!(!kills_engine(project, engine, &extension, &text)?, "loading {library} kills the engine");
    Ok((StagedExtension { is_optional: true, ..extension }, text))
}

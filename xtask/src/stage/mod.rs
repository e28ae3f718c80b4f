//! A private view of the user's Godot project, for one run.
//!
//! The view has its own data folder, written here, so neither a fresh checkout nor an open editor matters.

mod addon;
mod class_cache;
mod extensions;
pub mod uids;
mod view;

use std::collections::BTreeMap;

use anyhow::Result;
use camino::Utf8Path;

use self::view::{Content, View};
use crate::config::HostMode;
use crate::engine::Engine;
use crate::gdscript::{file_of, global_classes};
use crate::godot::{ConfigFile, Scope, data_folder, walk};
use crate::host::{Extension, Host};
use crate::project::Project;
use crate::test_case::Language;

const SETTINGS_FILE: &str = "project.godot";

#[derive(clap::Args, Clone, Debug, Default)]
pub struct StageArgs {
    /// Never run the engine's importer
    #[arg(long)]
    pub no_auto_import: bool,
}

/// Files that the engine sees in place of the user's, by `res://` path.
pub type Overlay = BTreeMap<String, String>;

pub struct StageRequest<'a> {
    pub language: Language,
    /// The folder of the user's `project.godot`; None for an empty project.
    pub godot_dir: Option<&'a Utf8Path>,
    pub extensions: &'a [Extension],
    pub overlay: &'a Overlay,
    pub args: &'a StageArgs,
}

/// Stages the project in the empty directory `dir`, importing first where that is needed.
pub fn stage(project: &Project, engine: &Engine, request: &StageRequest, dir: &Utf8Path) -> Result<Host> {
    let source = request.godot_dir.unwrap_or(dir);
    let settings = match request.godot_dir {
        Some(_) => ConfigFile::read(&source.join(SETTINGS_FILE))?,
        None => ConfigFile::parse("config_version=5")?,
    };
    let mut files = walk(source, Scope::Everything);
    files.retain(|file| !file.starts_with(addon::FOLDER));
    let (mut classes, mut uids) = rayon::join(|| global_classes(source, &files), || uids::scan(source, &files));

    // The view spans the whole checkout, so that `res://../` leads where it does outside a run.
    let top = if source.starts_with(&project.root) && request.godot_dir.is_some() { &project.root } else { source };
    let inside = source.strip_prefix(top)?;
    let mut whole = View::default();
    if let Ok(build_dir) = project.build_dir()?.strip_prefix(top) {
        whole.set(build_dir, Content::Hidden);
    }
    let view = whole.at(inside);
    // The engine takes a byte order mark for part of the first key.
    view.set(SETTINGS_FILE, Content::text(settings.to_string()));
    addon::add(view, source, &mut classes)?;
    uids.extend(addon::uids());
    let extensions = extensions::add(view, source, &files, request.extensions)?;

    let data = Utf8Path::new(data_folder(&settings));
    view.set(data, Content::Hidden);
    view.set(data.join(class_cache::FILE), Content::text(class_cache::render(&classes, source, &uids)));
    view.set(data.join(extensions::FILE), Content::text(extensions::render_list(&extensions)));
    view.set(data.join(uids::FILE), Content::Bytes(uids::render(&uids)));
    for (path, text) in request.overlay {
        view.set(file_of(path), Content::text(text));
    }
    whole.create(request.godot_dir.map(|_| top), dir)?;

    Ok(Host {
        language: request.language,
        project_dir: dir.join(inside).components().collect(),
        mode: HostMode::Runtime,
        extensions,
        environment: Vec::new(),
        user_arguments: Vec::new(),
        options: request.godot_dir.map(|dir| ("project_dir".into(), dir.as_str().into())).into_iter().collect(),
    })
}

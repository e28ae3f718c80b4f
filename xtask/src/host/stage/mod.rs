//! A private view of the user's Godot project, for one run.
//!
//! The view has its own data folder, written here, so neither a fresh checkout nor an open editor matters.

mod addon;
mod class_cache;
mod dotnet;
mod editor_dlls;
mod extensions;
mod import;
pub mod main_scene;
mod ownership;
mod tree;
mod trial_load;
pub mod uids;
mod view;

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use camino::Utf8Path;

pub use self::addon::is_runner_file;
pub use self::editor_dlls::separate_dlls;
pub use self::extensions::note_absence;
pub use self::import::Demand;
use self::import::{Imports, Known};
pub use self::ownership::manifests_by_owner;
use self::tree::{SETTINGS_FILE, Tree};
use self::view::{Content, View};
use super::engine::Engine;
use super::godot::{ConfigFile, GlobalClass, Value, global_classes};
use super::project::Project;
use crate::model::digest;
use crate::model::host::{Extension, Host, Provider};
use crate::model::paths::file_of;
use crate::model::preloading::Names;
use crate::model::settings::HostMode;
use crate::model::test_case::HostId;

const IMPORT_CACHE: &str = "import";

/// Files that the engine sees in place of the user's, by `res://` path.
pub type Overlay = BTreeMap<String, String>;

pub struct StageRequest<'a> {
    pub id: HostId,
    pub provider: Provider,
    /// The folder of the user's `project.godot`; None for an empty project.
    pub godot_dir: Option<&'a Utf8Path>,
    pub extensions: &'a [Extension],
    pub overlay: &'a Overlay,
    pub demand: Demand,
}

/// Stages the project in the empty directory `dir`, importing first where that is needed.
pub fn stage(project: &Project, engine: &Engine, request: &StageRequest, dir: &Utf8Path) -> Result<Host> {
    stage_without(&[], project, engine, request, dir)
}

/// The same, as if the project lacked the files `hidden`.
pub fn stage_without(
    hidden: &[String],
    project: &Project,
    engine: &Engine,
    request: &StageRequest,
    dir: &Utf8Path,
) -> Result<Host> {
    let mut tree = match request.godot_dir {
        Some(source) => Tree::scan(source, ConfigFile::read(&source.join(SETTINGS_FILE))?),
        None => Tree::scan(dir, blank_settings()),
    };
    let hidden: Vec<_> = tree.files.extract_if(.., |file| hidden.contains(file)).collect();
    let (mut classes, mut uids) = rayon::join(|| global_classes(tree.dir, &tree.files), || uids::scan(&tree));

    // The view spans the whole checkout, so that `res://../` leads where it does outside a run.
    let top = request.godot_dir.map(|source| if source.starts_with(&project.root) { &project.root } else { source });
    let inside = tree.dir.strip_prefix(top.unwrap_or(dir))?;
    let build_dir = project.build_dir()?;
    let mut whole = View::default();
    if let Ok(build_dir) = build_dir.strip_prefix(top.unwrap_or(dir)) {
        whole.set(build_dir, Content::Hidden);
    }
    let view = whole.at(inside);
    hidden.iter().for_each(|file| view.set(file, Content::Hidden));
    addon::add(view, tree.dir, &mut classes)?;
    let mut settings = with_captured_output(tree.settings.clone());
    if request.provider.boots_main_scene {
        main_scene::add(view, &mut settings, &mut classes)?;
    }
    // The engine would take a byte order mark for part of the first key.
    view.set(SETTINGS_FILE, Content::text(settings.to_string()));
    uids.extend(addon::uids());
    let added = request.overlay.iter().filter(|(path, _)| !tree.has(file_of(path)));
    classes.extend(added.filter_map(|(path, source)| GlobalClass::declared_by(file_of(path), source)));
    let extensions = extensions::add(view, project, &tree, request.extensions, engine)?;

    let data = tree.data_folder();
    view.set(data, Content::Hidden);
    if engine.has_dotnet() {
        dotnet::add(view, &tree, &build_dir.join("dotnet").join(digest::short(tree.dir.as_str())))?;
    }
    view.set(data.join(class_cache::FILE), Content::text(class_cache::render(&classes, &tree, &uids)));
    view.set(data.join(extensions::FILE), Content::text(extensions::render_list(&extensions)));

    // One checkout may hold several projects, and one run may use several engines.
    let name = format!("{}-{}", digest::short(project.relative(tree.dir).as_str()), engine.version.series());
    let libraries = extensions.iter().map(|extension| extension.library.to_string()).collect();
    let known = Known { libraries, ..Known::new(&tree, &classes, &uids) };
    let imports =
        Imports::update(&tree, &known, build_dir.join(IMPORT_CACHE).join(name), engine, view, request.demand)?;
    imports.add_to(view);
    uids.extend(imports.uids());
    view.set(data.join(uids::FILE), Content::Bytes(uids::render(&uids)));

    for (path, text) in request.overlay {
        view.set(file_of(path), Content::text(text));
    }
    whole.create(top, dir)?;
    // Of two files with one name, the first counts.
    let classes = classes.into_iter().rev().map(|class| (class.name, class.file)).collect();
    Ok(Host {
        names: Arc::new(Names { classes, uids: uids.into_iter().rev().collect() }),
        id: request.id,
        project_dir: dir.join(inside).components().collect(),
        top_dir: dir.into(),
        user_dir: request.godot_dir.map(Into::into),
        mode: HostMode::Runtime,
        display: project.config.test.display_mode,
        extensions,
        environment: Vec::new(),
        user_arguments: Vec::new(),
        provider: request.provider.clone(),
        boot_hints: Vec::new(),
    })
}

/// Makes the assets, classes and uids of the generated project in `dir` usable, in place.
///
/// The importer sees none of its settings or extensions, so it starts no test.
pub fn import_assets(project: &Project, engine: &Engine, dir: &Utf8Path) -> Result<()> {
    let tree = Tree::scan(dir, blank_settings());
    let data = tree.data_folder();
    let mut bare = View::default();
    for hidden in tree.files.iter().map(String::as_str).filter(|file| file.ends_with(".gdextension")) {
        bare.set(hidden, Content::Hidden);
    }
    bare.set(data, Content::Hidden);
    let cache = project.build_dir()?.join(IMPORT_CACHE).join("fixture");
    let (classes, mut uids) = (global_classes(dir, &tree.files), uids::scan(&tree));
    let known = Known::new(&tree, &classes, &uids);
    let imports = Imports::update(&tree, &known, cache, engine, &bare, Demand::Everything)?;

    uids.extend(imports.uids());
    let classes = class_cache::render(&classes, &tree, &uids);
    let mut additions = View::default();
    imports.add_to(&mut additions);
    additions.set(data.join(class_cache::FILE), Content::text(classes));
    additions.set(data.join(uids::FILE), Content::Bytes(uids::render(&uids)));
    additions.create_over(dir)
}

/// Changes the settings so that all that the engine prints goes to the tool, and nowhere else.
pub fn with_captured_output(mut settings: ConfigFile) -> ConfigFile {
    // Clones would share a log file, and it would lie in a `user://` that has to start empty.
    for key in ["file_logging/enable_file_logging", "file_logging/enable_file_logging.pc"] {
        settings.set("debug", key, false);
    }
    // Errors are read from stderr, so it has to stay on. The first override by feature that applies wins, also over
    // `override.cfg`, so ours has to be the only one.
    let keys = settings.section("application").map(|(key, _)| key.to_owned());
    for key in keys.filter(|key| key.starts_with("run/disable_stderr.")).collect::<Vec<_>>() {
        settings.remove("application", &key);
    }
    settings.set("application", "run/disable_stderr.debug.release", false);
    settings
}

pub fn blank_settings() -> ConfigFile {
    let mut settings = ConfigFile::default();
    settings.set("", "config_version", Value::Bare("5".into()));
    settings
}

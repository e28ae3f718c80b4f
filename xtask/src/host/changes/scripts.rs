//! Which files of the Godot project a change may affect.

use std::collections::{BTreeSet, HashSet};

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};
use rayon::prelude::*;

use super::graph::{Graph, NamedText};
use super::ignored::files_and_empty_folders_below;
use super::references::{is_text, written_paths};
use super::{Changes, Reach, is_engine_file, is_prose, unresolved};
use crate::host::disk::real_path;
use crate::host::git::Repository;
use crate::host::godot::syntax::read_source;
use crate::host::godot::{ConfigFile, quote, res_path, resolve_path};
use crate::host::project::Project;
use crate::host::stage::is_runner_file;
use crate::model::file_kinds::{PROJECT_SETTINGS, has_suffix};
use crate::model::paths::file_of;
use crate::model::settings::HostMode;
use crate::model::status;

/// Stands in the graph for the engine's start, which every test goes through.
const BOOT: &str = "<boot>";
/// Stands for all Rust libraries. Any test may call them, so the boot refers to it.
const RUST_CODE: &str = "<libraries>.rs";
/// The same for C and C++.
const NATIVE_CODE: &str = "<libraries>.cpp";
/// Stands for the files outside the project, which only a computed path can reach.
const OUTSIDE: &str = "<outside>";
const MAIN_SCENE_KEY: &str = "run/main_scene";
/// Scripts that extend these decide what loading any file gives.
const LOADING_HOOKS: [&str; 3] =
    ["extends ResourceFormatLoader", "extends EditorImportPlugin", "extends EditorSceneFormatImporter"];

/// The result holds `res://` paths.
pub fn reach(changes: &Changes) -> Result<Reach> {
    let Changes { project, repository, unclaimed: changed, .. } = changes;
    if let Some(config) = changed.iter().find(|path| project.config_files.contains(path)) {
        return Ok(Reach::Everything(config.clone()));
    }
    let Some(dir) = project.godot_dir.as_ref() else {
        return Ok(Reach::Files(HashSet::new()));
    };
    let outputs = super::outputs(project);
    let inputs =
        files_and_empty_folders_below(dir).filter(|path| !outputs.iter().any(|output| path.starts_with(output)));
    let mut files: Vec<String> = inputs.filter_map(|path| name_in(dir, &path)).collect();
    files.retain(|file| !is_runner_file(file));
    let has_native_code = changes.has_unlisted_sources
        || !changes.extension_sources.is_empty()
        || files.iter().any(|file| file.ends_with(".gdextension"));

    let real_paths: Vec<_> =
        files.par_iter().filter_map(|file| Some((file.clone(), real_path(dir.join(file)).ok()?))).collect();
    let touched = in_project(dir, &real_paths, changed);
    let is_outside = |path: &&Utf8PathBuf| !is_prose(path) && !touched.iter().any(|(_, real)| real == *path);
    let far_reaching = touched.iter().filter(|(file, _)| affects_everything(changes, dir, file, has_native_code));
    if let Some(path) = changed.iter().filter(is_outside).chain(far_reaching.map(|(_, path)| path)).next() {
        return Ok(Reach::Everything(path.clone()));
    }

    let read = |file: String| {
        let text = if is_text(&file) { read_source(&dir.join(&file)).unwrap_or_default() } else { String::new() };
        (file, text)
    };
    let mut sources: Vec<NamedText> = files.into_par_iter().map(read).collect();
    let settings = ConfigFile::read(&dir.join("project.godot"))?;
    add_main_scene(&settings, &mut sources);
    add_editor_plugins(project, dir, &settings, &mut sources);
    sources.push((BOOT.into(), boot_text(project, settings, &changes.hook_scripts)));
    let is_projects_own = |file: &str| !changes.framework_folders.iter().any(|folder| file.starts_with(folder));
    let with_unknown_names = unresolved::users(project, dir, &sources).into_iter().map(String::from);
    let mut in_doubt: Vec<String> = with_unknown_names.filter(|file| is_projects_own(file)).collect();
    if in_doubt.iter().any(|file| file == BOOT) {
        return Ok(Reach::Everything(dir.join("project.godot")));
    }
    // Git is not asked about the boot's paths. The boot comes back below, with more in it.
    let (_, boot) = sources.pop().expect("it was added last");
    let own_sources: Vec<_> = sources.iter().filter(|(file, _)| is_projects_own(file)).collect();
    in_doubt.extend(uncompared(repository, dir, real_paths, &own_sources)?);
    if changed.iter().any(|path| !path.starts_with(dir)) {
        in_doubt.push(OUTSIDE.into());
    }
    if touched.is_empty() && in_doubt.is_empty() {
        return Ok(Reach::Files(HashSet::new()));
    }
    let is_hook = |text: &str| LOADING_HOOKS.iter().any(|base| text.contains(base));
    let hooks = sources.iter().filter(|(file, text)| file.ends_with(".gd") && is_hook(text)).map(|(file, _)| &**file);
    let at_boot: String = hooks.chain([RUST_CODE, NATIVE_CODE]).map(|file| format!("\"res://{file}\"\n")).collect();
    sources.push((BOOT.into(), boot + &at_boot));
    if has_native_code {
        sources.push((NATIVE_CODE.into(), repository.file_access_in_native_code()?));
    }
    let rust_text: Vec<_> =
        changes.extension_sources.iter().map(|path| read_source(path).unwrap_or_default()).collect();
    sources.push((RUST_CODE.into(), rust_text.join("\n")));
    let earlier: Vec<NamedText> = (touched.par_iter().filter(|(file, _)| is_text(file)))
        .map(|(file, real)| (file.clone(), repository.earlier_text(real)))
        .collect();

    let graph = Graph::new(&sources, &earlier, &changes.framework_folders);
    let names: Vec<&str> = touched.iter().map(|(file, _)| file).chain(&in_doubt).map(String::as_str).collect();
    let affected = graph.affected(&names);
    if affected.contains(BOOT) {
        if let Some(reader) = graph.reader_of_anything(BOOT).filter(|file| file.ends_with(".gd")) {
            status::note(format_args!(
                "any change may affect every suite, because res://{reader} may read any file, and every engine loads it"
            ));
        }
        let cause = names.par_iter().find_first(|file| graph.affected(&[file]).contains(BOOT));
        return Ok(Reach::Everything(dir.join(cause.unwrap_or(&""))));
    }
    Ok(Reach::Files(affected.iter().map(|file| format!("res://{file}")).collect::<HashSet<_>>()))
}

fn affects_everything(changes: &Changes, dir: &Utf8Path, file: &str, has_native_code: bool) -> bool {
    let path = Utf8Path::new(file);
    // A spreadsheet becomes translations under other names, and any unknown file may go into a native build.
    PROJECT_SETTINGS.contains(&path.file_name().unwrap_or_default())
        || changes.settings_files.contains(&file)
        || has_suffix(path, &["gdextension", "csv"])
        || (has_native_code && !is_engine_file(&dir.join(file)) && !is_prose(path))
}

/// The changed files of the project: each under its name there, and under its real one, which a link makes differ.
fn in_project(
    dir: &Utf8Path,
    real_paths: &[(String, Utf8PathBuf)],
    changed: &BTreeSet<Utf8PathBuf>,
) -> BTreeSet<(String, Utf8PathBuf)> {
    let is_changed = |(file, real): &&(String, Utf8PathBuf)| {
        real.ancestors().chain(dir.join(file).ancestors()).any(|path| changed.contains(path))
    };
    let mut touched: BTreeSet<_> = real_paths.par_iter().filter(is_changed).cloned().collect();
    // The walk does not see removed files.
    let by_own_name = |path: &Utf8PathBuf| Some((name_in(dir, path)?, path.clone()));
    touched.extend(changed.iter().filter(|path| !path.is_dir()).filter_map(by_own_name));
    touched
}

/// What may have changed without git seeing it: ignored files, present or gone, files beyond a link, and empty folders.
fn uncompared(
    repository: &Repository,
    dir: &Utf8Path,
    real_paths: Vec<(String, Utf8PathBuf)>,
    sources: &[&NamedText],
) -> Result<Vec<String>> {
    let by_file = sources.par_iter().flat_map_iter(|(file, text)| {
        // A scene is full of strings with dots, and its paths are never relative.
        let written = written_paths(text).filter(|path| path.starts_with("res://") || file.ends_with(".gd"));
        written.map(|path| resolve_path(path, file))
    });
    let named: HashSet<String> = by_file.filter(|file| !file.starts_with('.') && !file.contains('\0')).collect();
    // What is named may be only the start of a path, and git applies a folder's rule only to what is in it.
    let missing = named.into_iter().map(|file| dir.join(file)).filter(|path| !path.exists());
    let gone: Vec<_> = missing.map(|path| if path.extension().is_some() { path } else { path.join("any") }).collect();
    let gone = repository.would_ignore(&gone)?.into_iter().filter_map(|path| name_in(dir, &path));

    let known = repository.known_files()?;
    let unknown = real_paths.into_iter().filter(|(_, real)| !known.contains(real)).map(|(file, _)| file);
    // The editor derives these from files that are compared.
    let is_derived = |file: &String| file.ends_with(".uid") || file.ends_with(".translation");
    Ok(unknown.chain(gone).filter(|file| !is_derived(file)).collect())
}

fn name_in(dir: &Utf8Path, path: &Utf8Path) -> Option<String> {
    Some(file_of(&res_path(path, dir)?).into())
}

/// Names what every engine loads: autoloads, translations, the theme, the run's own plugins and the like.
fn boot_text(project: &Project, mut settings: ConfigFile, hooks: &[String]) -> String {
    let test = &project.config.test;
    settings.remove_section("editor_plugins");
    for key in ["config/icon", "config/name", "config/description"] {
        settings.remove("application", key);
    }
    if !test.main_scene {
        settings.remove("application", MAIN_SCENE_KEY);
    }
    let scripts = test.plugins.iter().chain(&test.harness).chain(hooks);
    let scripts: Vec<_> = scripts.map(|path| quote(path)).collect();
    format!("{settings}\n{}\n", scripts.join("\n"))
}

/// Adds a mention of the main scene to each suite that starts in it, so that the graph links the two.
fn add_main_scene(settings: &ConfigFile, sources: &mut [NamedText]) {
    let Some(scene) = settings.string("application", MAIN_SCENE_KEY) else { return };
    for (_, text) in sources.iter_mut().filter(|(file, text)| file.ends_with(".gd") && text.contains("@main_scene")) {
        *text += &format!("\n# {}\n", quote(scene));
    }
}

/// Likewise links each suite that may run in the editor to the project's plugins, which the editor starts.
fn add_editor_plugins(project: &Project, dir: &Utf8Path, settings: &ConfigFile, sources: &mut [NamedText]) {
    let mut names = String::new();
    for manifest in settings.strings("editor_plugins", "enabled").into_iter().map(file_of) {
        names += &format!("\n# {}\n", quote(&format!("res://{manifest}")));
        if let Ok(plugin) = ConfigFile::read(&dir.join(manifest))
            && let Some(script) = plugin.string("plugin", "script")
        {
            names += &format!("# {}\n", quote(&format!("res://{}", resolve_path(script, manifest))));
        }
    }
    let runs_tools_in_editor = project.config.host.mode == Some(HostMode::Editor);
    for (file, text) in sources {
        let may_run_in_editor = text.contains("@host") || runs_tools_in_editor && text.contains("@tool");
        if file.ends_with(".gd") && may_run_in_editor {
            *text += &names;
        }
    }
}

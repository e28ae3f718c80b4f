//! Which of the project's files go into an archive.

use std::collections::{BTreeSet, HashSet};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};

use super::needs;
use crate::host::disk::{real_path, walk_all};
use crate::host::git;
use crate::host::godot::{ConfigFile, Features, Manifest, data_folder, find_manifests};
use crate::host::project::{Project, owned, user_cache_dir};
use crate::model::census::Census;
use crate::model::file_kinds::{NATIVE_SOURCES, OBJECT_CODE, PROJECT_SETTINGS, is_any_of};
use crate::model::paths::{file_of, globs};
use crate::model::suite::Suite;
use crate::model::{status, wording};

const MOST_NAMES_SHOWN: usize = 3;

/// Absolute paths of files inside the root. Says what stays out.
pub fn project_files(
    project: &Project,
    godot_dirs: &BTreeSet<Utf8PathBuf>,
    census: &Census,
    inputs: Vec<Utf8PathBuf>,
) -> Result<BTreeSet<Utf8PathBuf>> {
    let suites = suite_files(project, census);
    let mut required: BTreeSet<_> = suites.iter().cloned().chain(included(project)?).collect();
    for input in [inputs, configured_inputs(project, godot_dirs)?].concat() {
        if input.starts_with(&project.root) && input.exists() {
            required.extend(files_below(&input)?);
        }
    }
    let mut candidates = required.clone();
    for dir in godot_dirs {
        ensure!(dir.starts_with(&project.root), "{dir} lies outside {}, so it cannot be packed", project.root);
        // A project may have the editor's caches, and with them its export credentials, in a folder that is not hidden.
        let caches = dir.join(data_folder(&ConfigFile::read(&dir.join("project.godot"))?));
        let is_private = |file: &Utf8PathBuf| file.starts_with(&caches) || file.ends_with("export_credentials.cfg");
        candidates.extend(files_below(dir)?.into_iter().filter(|file| !is_private(file)));
    }

    let unignored = unignored_files(&project.root);
    let (mut packed, mut ignored, mut outside) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    for file in candidates {
        // A link is packed as the file that it leads to, so that file decides.
        let real = real_path(&file).with_context(|| format!("cannot pack {file}"))?;
        if !real.starts_with(&project.root) {
            ensure!(
                !suites.contains(&file),
                "{file} is a link to {real}, and an archive holds nothing from outside the project, so it would lose \
                 these tests; copy the file into the project, or `exclude` it"
            );
            outside.insert(file);
        } else if unignored.contains(&real)
            || required.contains(&file)
            || PROJECT_SETTINGS.iter().any(|name| file.ends_with(name))
        {
            packed.insert(file);
        } else {
            ignored.insert(file);
        }
    }
    for dir in godot_dirs {
        packed.extend(needs::among(&ignored, &packed, &suites, dir));
    }
    ignored.retain(|file| !packed.contains(file));
    let mut reasons = Vec::new();
    let how_to_add = "ignored by git; `include` under [gdextest.archive] adds them";
    for (files, why) in [(outside, "outside the project"), (ignored, how_to_add)] {
        let names: Vec<_> = files.iter().map(|file| project.relative(file)).collect();
        if !names.is_empty() {
            reasons.push(format!("{} ({why})", wording::first_few(&names, MOST_NAMES_SHOWN)));
        }
    }
    if !reasons.is_empty() {
        status::note(format_args!("not packed: {}", reasons.join("; ")));
    }
    Ok(packed)
}

fn suite_files(project: &Project, census: &Census) -> HashSet<Utf8PathBuf> {
    let Some(dir) = &project.godot_dir else { return HashSet::new() };
    let paths = census.suites.iter().flat_map(Suite::files).chain(census.external.iter().map(|test| &*test.file));
    let own = paths.map(file_of).filter(|file| !crate::host::stage::is_runner_file(file));
    own.map(|file| dir.join(file)).filter(|file| file.is_file()).collect()
}

/// The files and folders that the config and the extensions' manifests name.
fn configured_inputs(project: &Project, godot_dirs: &BTreeSet<Utf8PathBuf>) -> Result<Vec<Utf8PathBuf>> {
    let (features, test) = (Features::host(), &project.config.test);
    let mut inputs = project.config_files.clone();
    for dir in godot_dirs {
        inputs.extend(test.plugins.iter().chain(&test.harness).map(|script| dir.join(file_of(script))));
        for path in find_manifests(dir) {
            let manifest = Manifest::read(&path)?;
            inputs.extend(manifest.library(&features, dir).map(|library| library.path));
            inputs.extend(manifest.dependencies(&features, dir));
            inputs.push(path);
        }
    }
    Ok(inputs)
}

/// What `include` under `[gdextest.archive]` names. It may name hidden files too.
fn included(project: &Project) -> Result<Vec<Utf8PathBuf>> {
    let patterns: Vec<_> = project.config.archive.include.iter().map(|glob| glob.trim_end_matches('/')).collect();
    if patterns.is_empty() {
        return Ok(Vec::new());
    }
    let globs = globs(&patterns)?;
    let mut files = Vec::new();
    let mut idle: BTreeSet<usize> = (0..patterns.len()).collect();
    for file in crate::host::changes::files_below(&project.root) {
        // A glob may start at the checkout's root or at the Godot project's.
        let names = project.godot_dir.iter().chain([&project.root]).filter_map(|start| file.strip_prefix(start).ok());
        let matched: Vec<usize> = names.flat_map(Utf8Path::ancestors).flat_map(|name| globs.matches(name)).collect();
        if !matched.is_empty() {
            idle.retain(|index| !matched.contains(index));
            files.push(file);
        }
    }
    for index in idle {
        status::warning(format_args!("`{}` in `include` under [gdextest.archive] matches no file", patterns[index]));
    }
    Ok(files)
}

/// `path` itself if it is a file. Hidden files stay out: Godot does not see them, and they may hold secrets.
pub fn files_below(path: &Utf8Path) -> Result<Vec<Utf8PathBuf>> {
    let is_wanted = |entry: &ignore::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        if name.starts_with('.') {
            name == ".gdignore"
        } else if entry.path().is_dir() {
            !owned::belongs_to_a_tool(entry.path())
        } else {
            !is_any_of((*name).as_ref(), &[&NATIVE_SOURCES, &OBJECT_CODE])
        }
    };
    let mut files = Vec::new();
    for entry in walk_all(path).filter_entry(is_wanted).build() {
        match entry {
            Ok(entry) if entry.path().is_file() => files.push(entry.into_path().try_into()?),
            // A loop or a dead link holds nothing to pack, but a folder that cannot be read may hold suites.
            Err(error) if error.io_error().is_some_and(|io| io.kind() == std::io::ErrorKind::PermissionDenied) => {
                return Err(error.into());
            }
            _ => {}
        }
    }
    Ok(files)
}

/// The shared libraries that `library` needs and that another machine will not have.
pub fn linked_libraries(project: &Project, library: &Utf8Path) -> Result<Vec<Utf8PathBuf>> {
    if !cfg!(target_os = "linux") {
        let siblings = library.with_file_name("").read_dir_utf8()?.flatten().map(|entry| entry.into_path());
        return Ok(siblings.filter(|path| path != library && path.extension() == library.extension()).collect());
    }
    let listing = Command::new("ldd").arg(library).output().context("cannot run ldd")?.stdout;
    let (listing, cache) = (String::from_utf8_lossy(&listing), user_cache_dir()?);
    let paths = listing.lines().filter_map(|line| Some(line.split_once(" => ")?.1.rsplit_once(" (")?.0));
    Ok(paths
        .map(Utf8PathBuf::from)
        .filter(|path| real_path(path).is_ok_and(|real| real.starts_with(&project.root)) || path.starts_with(&cache))
        .collect())
}

/// The files below `dir` that are tracked, or that `git add` would take.
fn unignored_files(dir: &Utf8Path) -> HashSet<Utf8PathBuf> {
    let arguments = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
    let Ok(listed) = git::output(dir, &arguments) else { return read_ignore_files(dir) };
    let mut found = HashSet::new();
    for path in listed.split_terminator('\0').map(|name| dir.join(name)) {
        // Git lists a repository inside another as one entry.
        if path != dir && path.join(".git").exists() && !path.is_symlink() {
            found.extend(unignored_files(&path));
        } else {
            found.insert(path);
        }
    }
    found
}

/// Without git or a repository, a `.gitignore` still says what is private.
fn read_ignore_files(dir: &Utf8Path) -> HashSet<Utf8PathBuf> {
    let is_in_repository = dir.ancestors().any(|above| above.join(".git").exists());
    let mut walk = ignore::WalkBuilder::new(dir);
    walk.hidden(false).ignore(false).parents(is_in_repository).require_git(is_in_repository).current_dir(dir);
    let entries = walk.filter_entry(|entry| entry.file_name() != ".git").build().flatten();
    entries.filter_map(|entry| entry.into_path().try_into().ok()).collect()
}

//! Lists the repository's source files in one walk, and tells whose each is.

use std::fs::FileType;

use camino::{Utf8Path, Utf8PathBuf};
use rayon::prelude::*;

use super::Project;
use super::owned::TOOL_MARKERS;
use crate::host::addons::essence;
use crate::host::disk::real_path;
use crate::host::godot::ConfigFile;
use crate::model::file_kinds::{NATIVE_SOURCES, has_suffix};
use crate::model::paths::ADDON_FOLDER;

const VENDOR_FOLDERS: [&str; 7] =
    ["extern", "thirdparty", "third_party", "third-party", "3rdparty", "node_modules", "vcpkg_installed"];
/// These count only at the top: deeper down, `vendor` may be a game's shopkeeper.
const TOP_VENDOR_FOLDERS: [&str; 4] = ["external", "vendor", "deps", "subprojects"];

#[derive(Clone, Debug, Default)]
pub struct SourceFile {
    /// Absolute.
    pub path: Utf8PathBuf,
    /// The addon, submodule or vendor folder that makes it other people's code.
    pub foreign_folder: Option<Utf8PathBuf>,
    /// The folder above it that has a `.gdignore`, or is a Godot project other than this run's.
    pub apart_folder: Option<Utf8PathBuf>,
    pub is_behind_link: bool,
}

impl SourceFile {
    /// In any letter case.
    pub fn is_script(&self) -> bool {
        self.path.extension().is_some_and(|suffix| suffix.eq_ignore_ascii_case("gd"))
    }
}

/// Whether a relative path leads through `test` or `tests`, in any letter case.
pub fn is_in_test_folder(file: &Utf8Path) -> bool {
    file.parent().is_some_and(|dir| dir.iter().any(is_test_folder))
}

fn is_test_folder(name: &str) -> bool {
    name.eq_ignore_ascii_case("test") || name.eq_ignore_ascii_case("tests")
}

/// The scripts and native sources of the repository, sorted.
pub fn survey(project: &Project) -> Vec<SourceFile> {
    let mut files = survey_target(project, &project.root);
    // The Godot project may lie where the walk does not lead.
    if let Some(dir) = &project.godot_dir
        && !files.iter().any(|file| file.path.starts_with(dir))
        && *dir != project.root
    {
        files.extend(survey_target(project, dir));
    }
    files.sort_unstable_by(|a, b| a.path.as_str().cmp(b.path.as_str()));
    files
}

/// Those below `start`, which counts as the project's own wherever it is.
pub fn survey_target(project: &Project, start: &Utf8Path) -> Vec<SourceFile> {
    let settings = project.godot_dir.as_ref().and_then(|dir| ConfigFile::read(&dir.join("project.godot")).ok());
    let name = settings.as_ref().and_then(|settings| settings.string("application", "config/name")).unwrap_or_default();
    let walk = Walk { project, start, build_dir: project.root.join(&project.config.build_dir), product: essence(name) };
    walk.folder(SourceFile { path: start.into(), ..SourceFile::default() }, &[])
}

struct Walk<'a> {
    project: &'a Project,
    start: &'a Utf8Path,
    build_dir: Utf8PathBuf,
    /// The Godot project's name. An addon of that name is what the repository makes.
    product: String,
}

impl Walk<'_> {
    /// `here` is a folder, with what its files inherit. `followed` are the targets of the links that led to it.
    fn folder(&self, mut here: SourceFile, followed: &[Utf8PathBuf]) -> Vec<SourceFile> {
        let entries: Vec<(String, FileType)> = (here.path.read_dir().into_iter().flatten().flatten())
            .filter_map(|entry| Some((entry.file_name().into_string().ok()?, entry.file_type().ok()?)))
            .collect();
        let has = |marker: &str| entries.iter().any(|(name, _)| name == marker);
        if here.path != self.start && !self.enters(&mut here, has) {
            return Vec::new();
        }
        let (mut files, mut folders) = (Vec::new(), Vec::new());
        for (name, kind) in entries.iter().filter(|(name, _)| !name.starts_with('.')) {
            let is_source = name.rsplit_once('.').is_some_and(|(_, suffix)| suffix.eq_ignore_ascii_case("gd"))
                || has_suffix(name.as_ref(), &NATIVE_SOURCES);
            if kind.is_file() && !is_source {
                continue;
            }
            let mut entry = SourceFile { path: here.path.join(name), ..here.clone() };
            if kind.is_file() {
                files.push(entry);
            } else if kind.is_dir() {
                folders.push((entry, followed.to_vec()));
            } else if let Ok(target) = real_path(&entry.path) {
                entry.is_behind_link = true;
                let leads_back = real_path(&here.path).is_ok_and(|dir| dir.starts_with(&target));
                if target.is_file() && is_source {
                    files.push(entry);
                } else if target.is_dir() && !leads_back && !followed.contains(&target) {
                    folders.push((entry, [followed, &[target]].concat()));
                }
            } else if entry.is_script() && is_in_test_folder(&self.project.relative(&entry.path)) {
                // A link to a suite that is gone. Reading it will fail, and say so.
                files.push(entry);
            }
        }
        files.par_extend(folders.into_par_iter().flat_map_iter(|(folder, followed)| self.folder(folder, &followed)));
        files
    }

    /// Whether to look for tests in the folder. Records in `here` whether they are other people's, or lie apart.
    fn enters(&self, here: &mut SourceFile, has: impl Fn(&str) -> bool) -> bool {
        let (dir, godot_dir) = (here.path.clone(), self.project.godot_dir.as_deref());
        if godot_dir.is_some_and(|godot_dir| godot_dir.starts_with(&dir)) {
            return true;
        }
        let is_gdextest = dir.ends_with(ADDON_FOLDER) || has("include") && dir.join("include/gdextest").is_dir();
        if is_gdextest || dir == self.build_dir || TOOL_MARKERS.iter().any(|marker| has(marker)) {
            return false;
        }
        // Projects hide their test folder from the editor to keep it out of exports.
        let is_games_test_folder =
            dir.file_name().is_some_and(is_test_folder) && godot_dir.is_some_and(|game| dir.starts_with(game));
        if has(".gdignore") && !is_games_test_folder || has("project.godot") {
            here.apart_folder.get_or_insert_with(|| dir.clone());
        }
        if here.foreign_folder.is_none() && self.is_foreign(&dir, has) {
            here.foreign_folder = Some(dir.clone());
        }
        here.foreign_folder.is_none() || godot_dir.is_some_and(|godot_dir| dir.starts_with(godot_dir))
    }

    fn is_foreign(&self, dir: &Utf8Path, has: impl Fn(&str) -> bool) -> bool {
        let (Some(parent), Some(name)) = (dir.parent(), dir.file_name()) else { return false };
        let is_in_tests = self.project.relative(dir).iter().any(is_test_folder);
        if parent.ends_with("addons") && parent != self.start {
            let is_product = !self.product.is_empty() && essence(name) == self.product;
            return !is_product && (!is_in_tests || has("plugin.cfg"));
        }
        let name = name.to_lowercase();
        let is_at_top = parent == self.project.root || self.project.godot_dir.as_deref() == Some(parent);
        let is_vendored = VENDOR_FOLDERS.contains(&name.as_str()) || is_at_top && TOP_VENDOR_FOLDERS.contains(&&*name);
        has(crate::host::config::FILE_NAME) || !is_in_tests && (is_vendored || has(".git"))
    }
}

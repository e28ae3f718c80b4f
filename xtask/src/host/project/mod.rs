//! Where the user's project is, and the directories that the tool may write to.

mod dirs;
mod godot_dir;
pub mod owned;
mod rid_makers;
mod root;
mod survey;

use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};

pub use self::dirs::{unpacked_framework, user_cache_dir};
pub use self::survey::{SourceFile, is_in_test_folder, survey_target};
use super::config::{self, Layers};
use super::disk::real_path;
use crate::model::options::ProjectOptions;
use crate::model::paths::globs;
use crate::model::settings::Config;
use crate::model::status;

#[derive(Clone, Debug)]
pub struct Project {
    /// Absolute, with links resolved.
    pub root: Utf8PathBuf,
    pub config: Config,
    /// The config files that were read.
    pub config_files: Vec<Utf8PathBuf>,
    /// The folder of the user's `project.godot`. None also where there are several and none has GDScript suites.
    pub godot_dir: Option<Utf8PathBuf>,
    /// The folders that `godot_dir` was chosen from.
    pub godot_dirs: Vec<Utf8PathBuf>,
    /// The values of `--godot`, which outranks every other way to name an engine.
    pub godot_flags: Vec<String>,
    framework_dir: Option<Utf8PathBuf>,
    is_read_only: OnceLock<bool>,
    source_files: Arc<OnceLock<Vec<SourceFile>>>,
}

impl Project {
    pub fn find(options: &ProjectOptions) -> Result<Project> {
        let (project, with_suites) = Project::search(options, Layers::read)?;
        ensure!(with_suites.len() < 2, project.ambiguity(&with_suites));
        project.check_directories()?;
        Ok(project)
    }

    /// For commands that can do without `godot_dir`: several Godot projects are no error.
    pub fn find_root(options: &ProjectOptions) -> Result<Project> {
        Ok(Project::search(options, Layers::read)?.0)
    }

    /// As if there were no `.gdextest.toml`.
    pub fn find_ignoring_config(options: &ProjectOptions) -> Result<Project> {
        Ok(Project::search(options, |_| Ok(Layers::default()))?.0)
    }

    fn search(options: &ProjectOptions, read: fn(&Utf8Path) -> Result<Layers>) -> Result<(Project, Vec<Utf8PathBuf>)> {
        let flag = |name, dir: &Option<Utf8PathBuf>| dir.as_deref().map(|dir| directory(name, dir)).transpose();
        let project_path = flag("--project-path", &options.project_path)?;
        let start = match flag("--project-root", &options.project_root)?.or(project_path.clone()) {
            Some(start) => start,
            None => directory("the working directory", ".".into())?,
        };
        let root = root::find(&start);
        let mut layers = read(&root)?;
        let config = layers.without_profile()?;
        let godot_dirs = godot_dir::candidates(&root, &start, project_path.as_deref(), &config)?;
        let mut chosen = godot_dirs.clone();
        if chosen.len() > 1 {
            chosen.retain(|dir| godot_dir::has_suites(dir, &config));
        }
        let godot_dir = if let [only] = &chosen[..] { Some(only.clone()) } else { None };

        let gdtest_file = gdtest_file(project_path.as_deref().unwrap_or(&start), godot_dir.as_deref(), &root);
        if let Some(path) = &gdtest_file {
            layers.add_gdtest_file(path)?;
        }
        let main_file = Some(root.join(config::FILE_NAME)).filter(|path| path.exists());
        let mut config = layers.resolve(options.profile.as_deref(), &options.settings)?;
        config.test.raw_log = config.test.raw_log.map(|path| root.join(path));

        let framework_dir = flag("--framework-dir", &options.framework_dir)?;
        if let Some(dir) = &framework_dir {
            let is_checkout = dir.join("include/gdextest").is_dir();
            ensure!(
                is_checkout,
                "--framework-dir: {dir} has no include/gdextest; leave it out to use the built-in copy"
            );
        }
        let project = Project {
            root,
            config,
            config_files: main_file.into_iter().chain(gdtest_file).collect(),
            godot_dir,
            godot_dirs,
            godot_flags: options.godot.clone(),
            framework_dir,
            is_read_only: OnceLock::new(),
            source_files: Arc::default(),
        };
        Ok((project, chosen))
    }

    /// `godot_dir`, or an error that says how to name one.
    pub fn require_godot_dir(&self) -> Result<&Utf8Path> {
        ensure!(self.godot_dir.is_some() || self.godot_dirs.is_empty(), self.ambiguity(&self.godot_dirs));
        let missing = || format!("no project.godot in or below {}; name its folder with --project-path", self.root);
        self.godot_dir.as_deref().with_context(missing)
    }

    fn ambiguity(&self, dirs: &[Utf8PathBuf]) -> String {
        let names: Vec<_> = dirs.iter().map(|dir| self.relative(dir).into_string()).collect();
        format!(
            "{} holds several Godot projects ({}); choose one with --project-path, or with `project_path` under \
             [gdextest] in {}",
            self.root,
            names.join(", "),
            config::FILE_NAME
        )
    }

    /// The directory that holds gdextest's `include/`, `src/` and `templates/`.
    pub fn framework_dir(&self) -> Result<Utf8PathBuf> {
        self.framework_dir.clone().map_or_else(unpacked_framework, Ok)
    }

    /// The repository's scripts and native sources. One walk serves the whole run.
    pub fn source_files(&self) -> &[SourceFile] {
        self.source_files.get_or_init(|| survey::survey(self))
    }

    /// Tells whether `[gdextest.test] exclude` names a file or a folder above it.
    pub fn exclusion(&self) -> Result<impl Fn(&str) -> bool + use<>> {
        matcher_of_files_and_folders(&self.config.test.exclude)
    }

    /// The same for a file outside the Godot project, where what git ignores is build output.
    pub fn exclusion_or_build_output(&self) -> Result<impl Fn(&str) -> bool> {
        let (ignored, _) = ignore::gitignore::Gitignore::new(self.root.join(".gitignore"));
        let is_excluded = self.exclusion()?;
        Ok(move |file: &str| {
            let is_inside = self.root.join(file).starts_with(&self.root);
            is_excluded(file) || is_inside && ignored.matched_path_or_any_parents(file, false).is_ignore()
        })
    }

    /// The coverage folder, if the tool made it: then the engine cannot see it, and genhtml's pages may fill it.
    pub fn coverage_folder(&self) -> Option<Utf8PathBuf> {
        let dir = self.root.join(crate::model::paths::LCOV_FILE).parent()?.to_owned();
        Some(dir).filter(|dir| dir.join(".gdignore").exists())
    }

    /// `path` relative to the root where it lies inside, for messages and reports.
    pub fn relative(&self, path: &Utf8Path) -> Utf8PathBuf {
        crate::model::paths::below(&self.root, path)
    }
}

/// Tells whether one of the globs names a file or a folder above it.
pub fn matcher_of_files_and_folders(patterns: &[String]) -> Result<impl Fn(&str) -> bool + use<>> {
    let set = globs(&Vec::from_iter(patterns.iter().map(|pattern| pattern.trim_end_matches('/'))))?;
    Ok(move |file: &str| set.is_match(file) || file.match_indices('/').any(|(end, _)| set.is_match(&file[..end])))
}

/// The nearest `gdtest.toml` between `start` and the Godot project's folder, else the root's.
fn gdtest_file(start: &Utf8Path, godot_dir: Option<&Utf8Path>, root: &Utf8Path) -> Option<Utf8PathBuf> {
    let top = godot_dir.unwrap_or(root);
    if top.join("gdsuite.toml").exists() {
        status::warning("gdsuite.toml is not read; move the keys of its [test] table to gdtest.toml");
    }
    let folders = start.ancestors().take_while(|dir| dir.starts_with(top)).chain([top, root]);
    folders.map(|dir| dir.join(config::GDTEST_FILE_NAME)).find(|path| path.is_file())
}

/// `dir` made absolute, with links resolved. `origin` says where the user gave it.
fn directory(origin: &str, dir: &Utf8Path) -> Result<Utf8PathBuf> {
    let resolved = real_path(dir).with_context(|| format!("{origin}: cannot open {dir}"))?;
    ensure!(resolved.is_dir(), "{origin}: {dir} is not a directory");
    Ok(resolved)
}

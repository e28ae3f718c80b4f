//! Where the user's project is, and the directories that the tool may write to.

mod dirs;
mod godot_dir;
pub mod owned;
mod root;

use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};

use crate::census::{self, SourceFile};
use crate::config::{self, Config, Layers};
use crate::disk::real_path;
use crate::status;
pub use dirs::user_cache_dir;

#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Project")]
pub struct ProjectArgs {
    /// Start looking for the project here
    #[arg(long, global = true, value_name = "DIR")]
    pub project_root: Option<Utf8PathBuf>,
    /// The folder of project.godot
    #[arg(long, global = true, value_name = "DIR")]
    pub project_path: Option<Utf8PathBuf>,
    /// A gdextest checkout to take the C++ framework from, in place of the built-in copy
    #[arg(long, global = true, value_name = "DIR")]
    pub framework_dir: Option<Utf8PathBuf>,
    /// Overlay [profile.NAME] of the config
    #[arg(long, global = true, value_name = "NAME")]
    pub profile: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Project {
    /// Absolute, with links resolved.
    pub root: Utf8PathBuf,
    /// Final, except for flags.
    pub config: Config,
    /// The config files that were read.
    pub config_files: Vec<Utf8PathBuf>,
    /// The folder of the user's `project.godot`. None also where there are several and none has GDScript suites.
    pub godot_dir: Option<Utf8PathBuf>,
    /// The folders that `godot_dir` was chosen from.
    pub godot_dirs: Vec<Utf8PathBuf>,
    framework_dir: Option<Utf8PathBuf>,
    is_read_only: OnceLock<bool>,
    source_files: Arc<OnceLock<Vec<SourceFile>>>,
}

impl Project {
    pub fn find(args: &ProjectArgs) -> Result<Project> {
        let (project, with_suites) = Project::search(args, Layers::read)?;
        ensure!(with_suites.len() < 2, project.ambiguity(&with_suites));
        project.check_directories()?;
        Ok(project)
    }

    /// For commands that can do without `godot_dir`: several Godot projects are no error.
    pub fn find_root(args: &ProjectArgs) -> Result<Project> {
        Ok(Project::search(args, Layers::read)?.0)
    }

    /// As if there were no `.gdextest.toml`.
    pub fn find_ignoring_config(args: &ProjectArgs) -> Result<Project> {
        Ok(Project::search(args, |_| Ok(Layers::default()))?.0)
    }

    fn search(args: &ProjectArgs, read: fn(&Utf8Path) -> Result<Layers>) -> Result<(Project, Vec<Utf8PathBuf>)> {
        let flag = |name, dir: &Option<Utf8PathBuf>| dir.as_deref().map(|dir| directory(name, dir)).transpose();
        let project_path = flag("--project-path", &args.project_path)?;
        let start = match flag("--project-root", &args.project_root)?.or(project_path.clone()) {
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
        let godot_dir = chosen.first().filter(|_| chosen.len() == 1).cloned();

        let gdtest_file = gdtest_file(project_path.as_deref().unwrap_or(&start), godot_dir.as_deref(), &root);
        if let Some(path) = &gdtest_file {
            layers.add_gdtest_file(path)?;
        }
        let main_file = Some(root.join(config::FILE_NAME)).filter(|path| path.exists());
        let mut config = layers.with_profile(args.profile.as_deref())?;
        config.test.raw_log = config.test.raw_log.map(|path| root.join(path));

        let framework_dir = flag("--framework-dir", &args.framework_dir)?;
        if let Some(dir) = &framework_dir {
            let is_checkout = dir.join("include/gdextest").is_dir();
            ensure!(
                is_checkout,
                "--framework-dir: {dir} has no include/gdextest; leave it out to use the built-in copy"
            );
        }
        let config_files = main_file.into_iter().chain(gdtest_file).collect();
        let (is_read_only, source_files) = Default::default();
        Ok((
            Project { root, config, config_files, godot_dir, godot_dirs, framework_dir, is_read_only, source_files },
            chosen,
        ))
    }

    /// `godot_dir`, or an error that says how to name one.
    pub fn require_godot_dir(&self) -> Result<&Utf8Path> {
        ensure!(self.godot_dir.is_some() || self.godot_dirs.is_empty(), self.ambiguity(&self.godot_dirs));
        let missing = || format!("no project.godot in or below {}; name its folder with --project-path", self.root);
        self.godot_dir.as_deref().with_context(missing)
    }

    fn ambiguity(&self, dirs: &[Utf8PathBuf]) -> String {
        let names: Vec<_> = dirs.iter().map(|dir| self.relative(dir).as_str()).collect();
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
        self.framework_dir.clone().map_or_else(crate::embedded::unpacked, Ok)
    }

    /// The repository's scripts and native sources. One walk serves the whole run.
    pub fn source_files(&self) -> &[SourceFile] {
        self.source_files.get_or_init(|| census::survey(self))
    }

    /// `path` relative to the root where it lies inside, for messages and reports.
    pub fn relative<'a>(&self, path: &'a Utf8Path) -> &'a Utf8Path {
        path.strip_prefix(&self.root).unwrap_or(path)
    }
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

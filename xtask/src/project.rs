//! Where the user's project is, and the directories that the tool may write to.

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};

use crate::config::{self, Config};

#[derive(clap::Args, Clone, Debug, Default)]
pub struct ProjectArgs {
    /// Start looking for the project here
    #[arg(long, global = true, value_name = "DIR")]
    pub project_root: Option<Utf8PathBuf>,
    /// The folder of project.godot
    #[arg(long, global = true, value_name = "DIR")]
    pub project_path: Option<Utf8PathBuf>,
    /// A gdextest checkout to take the C++ framework from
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
    pub config: Config,
    /// The folder of the user's `project.godot`.
    pub godot_dir: Option<Utf8PathBuf>,
    framework_dir: Option<Utf8PathBuf>,
}

impl Project {
    pub fn find(args: &ProjectArgs) -> Result<Project> {
        let start = args.project_root.as_deref().or(args.project_path.as_deref()).unwrap_or(Utf8Path::new("."));
        let root = start.canonicalize_utf8().with_context(|| format!("cannot open {start}"))?;
        let config = config::load(&root, args.profile.as_deref())?;
        let godot_dir = ["", "project", "demo", "godot"]
            .iter()
            .map(|folder| root.join(folder).components().collect::<Utf8PathBuf>())
            .find(|dir| dir.join("project.godot").is_file());
        Ok(Project { root, config, godot_dir, framework_dir: args.framework_dir.clone() })
    }

    /// This checkout's cache, created on demand and hidden from git and Godot.
    pub fn build_dir(&self) -> Result<Utf8PathBuf> {
        let dir = self.root.join(&self.config.build_dir);
        std::fs::create_dir_all(&dir)?;
        std::fs::write(dir.join(".gdignore"), "")?;
        Ok(dir)
    }

    /// The directory that holds gdextest's `include/`, `src/` and `templates/`.
    pub fn framework_dir(&self) -> Result<Utf8PathBuf> {
        self.framework_dir.clone().map_or_else(crate::embedded::unpacked, Ok)
    }

    /// `path` relative to the root where it lies inside, for messages and reports.
    pub fn relative<'a>(&self, path: &'a Utf8Path) -> &'a Utf8Path {
        path.strip_prefix(&self.root).unwrap_or(path)
    }
}

/// The cache that all of this user's checkouts share.
pub fn user_cache_dir() -> Result<Utf8PathBuf> {
    let dir = match std::env::var_os("GDEXTEST_CACHE_DIR") {
        Some(dir) => std::path::absolute(dir)?,
        None => dirs::cache_dir().context("no cache directory is known; set GDEXTEST_CACHE_DIR")?.join("gdextest"),
    };
    std::fs::create_dir_all(&dir)
        .with_context(|| format!("cannot create {}; set GDEXTEST_CACHE_DIR", dir.display()))?;
    Ok(dir.try_into()?)
}

//! Writes a CI workflow that builds once, runs the tests in shards and merges their results.

use anyhow::Result;
use camino::Utf8Path;
use minijinja::syntax::SyntaxConfig;
use minijinja::{Environment, context};

use super::files;
use crate::cli::commands::print;
use crate::host::project::Project;
use crate::model::embedded;
use crate::model::settings::CiProvider;

/// With `versions` of Godot, each of those gets its own shards.
pub fn write(project: &Project, provider: CiProvider, versions: &[String], force: bool) -> Result<()> {
    let (template, file) = match provider {
        CiProvider::Github => ("templates/init/github.yml.jinja", ".github/workflows/gdextest.yml"),
        CiProvider::Gitlab => ("templates/init/gitlab.yml.jinja", ".gitlab/gdextest.yml"),
    };
    let repository = project.root.ancestors().find(|dir| dir.join(".git").exists()).unwrap_or(&project.root);
    let submodule = submodule(repository);
    let root =
        project.root.strip_prefix(repository)?.iter().fold(String::from("."), |path, part| format!("{path}/{part}"));

    let mut environment = Environment::new();
    // GitHub's own expressions have the usual braces.
    let mut syntax = SyntaxConfig::builder();
    syntax.variable_delimiters("<<<", ">>>").keep_trailing_newline(true).trim_blocks(true);
    environment.set_syntax(syntax.build()?);
    // A JSON string is a YAML string. The scripts get these as variables, so no shell parses them.
    let (quoted_root, quoted_submodule) =
        (serde_json::to_string(&root)?, submodule.as_ref().map(serde_json::to_string).transpose()?);
    let text = environment.render_str(
        embedded::text(template),
        context! { root => quoted_root, versions => versions.to_vec(), submodule => quoted_submodule },
    )?;
    files::offer(project, &repository.join(file), &text, force)?;

    if provider == CiProvider::Gitlab {
        let (main_file, include) = (repository.join(".gitlab-ci.yml"), format!("include:\n  - local: {file}\n"));
        match files::read(&main_file)? {
            None => files::offer(project, &main_file, &include, false)?,
            Some(text) if String::from_utf8_lossy(&text).contains(file) => {}
            Some(_) => print(format_args!("gdextest: add this to .gitlab-ci.yml:\n{include}"))?,
        }
    }
    if submodule.is_none() {
        print("gdextest: the workflow builds gdextest, so set the CI variable GDEXTEST_GIT_URL to its git URL\n")?;
    }
    Ok(())
}

/// Where the repository has a gdextest checkout.
fn submodule(repository: &Utf8Path) -> Option<String> {
    let modules = std::fs::read_to_string(repository.join(".gitmodules")).unwrap_or_default();
    let paths = modules.lines().filter_map(|line| line.trim().strip_prefix("path = "));
    let mut paths = paths.chain(["extern/gdextest"]);
    paths.find(|path| repository.join(path).join("include/gdextest").is_dir()).map(String::from)
}

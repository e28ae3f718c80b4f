//! Has every language look for its tests.

use anyhow::Result;
use camino::Utf8PathBuf;

use crate::host::language::Languages;
use crate::host::project::Project;
use crate::model::census::Census;
use crate::model::options::BuildOptions;

/// `targets` are the absolute files and folders that the user named.
pub fn take(
    languages: Languages,
    project: &Project,
    targets: &[Utf8PathBuf],
    options: &BuildOptions,
) -> Result<Census> {
    let mut census = Census::default();
    for language in languages {
        language.find_tests(project, targets, options, &mut census)?;
    }
    // Outside the Godot project, what git ignores is build output.
    let (ignored, _) = ignore::gitignore::Gitignore::new(project.root.join(".gitignore"));
    let is_ignored = |file: &str| {
        project.root.join(file).starts_with(&project.root)
            && ignored.matched_path_or_any_parents(file, false).is_ignore()
    };
    let is_excluded = project.exclusion()?;
    census
        .sightings
        .retain(|found| found.file.starts_with("res://") || !(is_excluded(&found.file) || is_ignored(&found.file)));
    Ok(census)
}

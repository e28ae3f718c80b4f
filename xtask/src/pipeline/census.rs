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
    let is_no_test = project.exclusion_or_build_output()?;
    census.sightings.retain(|found| found.file.starts_with("res://") || !is_no_test(&found.file));
    Ok(census)
}

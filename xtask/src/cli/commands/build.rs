//! `gdextest build`.

use anyhow::Result;

use super::LANGUAGES;
use crate::host::project::Project;
use crate::model::options::BuildOptions;
use crate::model::status;

pub fn run(project: &Project, options: &BuildOptions) -> Result<()> {
    for language in LANGUAGES {
        if let Some(library) = language.build(project, options, false)?.test_library() {
            status::note(format_args!("test library -> {}", project.relative(library)));
        }
    }
    Ok(())
}

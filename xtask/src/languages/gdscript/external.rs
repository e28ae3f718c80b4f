//! Finds the home-made suites that `[[gdextest.external]]` names.

use anyhow::{Result, ensure};

use super::{HOST, SUITE_SUFFIXES};
use crate::host::godot::{Scope, walk};
use crate::host::project::Project;
use crate::model::file_kinds::has_suffix;
use crate::model::paths::globs;
use crate::model::test_case::{LanguageId, TestCase};

pub fn find(project: &Project) -> Result<Vec<TestCase>> {
    let mut tests = Vec::new();
    for (index, external) in project.config.external.iter().enumerate() {
        let glob = globs(&[&external.glob])?;
        let mut files: Vec<_> = project.godot_dir.iter().flat_map(|dir| walk(dir, Scope::Everything)).collect();
        files.retain(|file| glob.is_match(file) && has_suffix(file.as_ref(), &SUITE_SUFFIXES));
        ensure!(!files.is_empty(), "the glob {} in [[gdextest.external]] matches no scene or script", external.glob);
        tests.extend(files.iter().map(|file| test(&format!("res://{file}"), index.to_string())));
    }
    Ok(tests)
}

/// `key` is the index of its table in the config, or empty for a runner that the census found by itself.
pub fn test(path: &str, key: String) -> TestCase {
    let (suite, file) = (path.into(), path.into());
    TestCase {
        host: HOST,
        language: LanguageId::EXTERNAL,
        key,
        suite,
        name: "summary".into(),
        file,
        ..TestCase::default()
    }
}

//! The stored screenshots: where each is, and when it is created, compared or replaced.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::sync::Mutex;

use anyhow::{Context, Result, bail, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use png::Compression;

use super::png_file;
use crate::host::disk::write_if_changed;
use crate::host::project::Project;
use crate::model::paths::SNAPSHOT_FOLDER;
use crate::model::picture::{Leeway, Picture};

#[derive(Default)]
pub struct StoredScreenshots {
    /// Those that a test of this run has matched or stored, with that test's id. Replacing one would break that test.
    pub(super) confirmed: Mutex<HashMap<Utf8PathBuf, String>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum MayStore {
    Nothing,
    New,
    NewAndChanged,
}

pub enum Finding {
    Matches,
    Stored { note: String },
    Differs { failure: String, expected: Option<Picture>, difference: Option<Picture> },
}

/// `suite_file` is a `res://` path, or one from the project's root.
pub fn path_of(project: &Project, suite_file: &str, name: &str) -> Result<Utf8PathBuf> {
    let (start, file) = match (suite_file.strip_prefix("res://"), &project.godot_dir) {
        (Some(file), Some(godot_dir)) => (godot_dir, Utf8Path::new(file)),
        _ => (&project.root, Utf8Path::new(suite_file)),
    };
    let is_plain = |part: &str| !part.is_empty() && !part.ends_with(['.', ' ']) && !part.contains(is_unportable);
    ensure!(name.split('/').all(is_plain), "{name:?} cannot name a screenshot: use a plain name such as \"menu\"");
    let is_inside = file.is_relative() && file.iter().all(|part| part != "..");
    let (Some(stem), true) = (file.file_stem(), is_inside) else {
        bail!("a screenshot is stored beside its suite, but {suite_file:?} is no file of the project");
    };
    Ok(start.join(file).with_file_name(SNAPSHOT_FOLDER).join(stem).join(format!("{name}.png")))
}

/// Whether some system refuses it in the name of a file.
pub fn is_unportable(character: char) -> bool {
    character.is_control() || r#"\:*?"<>|"#.contains(character)
}

impl StoredScreenshots {
    pub fn check(
        &self,
        project: &Project,
        may_store: MayStore,
        path: &Utf8Path,
        test_id: &str,
        actual: &Picture,
        leeway: &Leeway,
    ) -> Result<Finding> {
        // Held throughout, because two engines may bring the same new screenshot.
        let mut confirmed = self.confirmed.lock().unwrap();
        let shown = project.relative(path);
        let earlier_test = confirmed.get(path);
        let may_replace = may_store == MayStore::NewAndChanged && earlier_test.is_none();
        let store = |verb: &str| {
            store(path, actual)?;
            anyhow::Ok(Finding::Stored { note: format!("{verb} the screenshot {shown}") })
        };
        let finding = match std::fs::read(path).map(|file| png_file::decode(&file)) {
            Err(error) if error.kind() != ErrorKind::NotFound => bail!("cannot read {shown}: {error}"),
            Err(_) if may_store != MayStore::Nothing => store("created")?,
            Err(_) => {
                let failure =
                    format!("the screenshot {shown} is missing, and CI creates none: run the test and commit it");
                return Ok(Finding::Differs { failure, expected: None, difference: None });
            }
            Ok(Err(_)) if may_replace => store("replaced")?,
            Ok(Err(error)) => bail!("cannot read {shown} as a PNG file: {error:#}"),
            Ok(Ok(expected)) => match leeway.compare(&expected, actual) {
                None => Finding::Matches,
                Some(_) if may_replace => store("updated")?,
                Some(mismatch) => {
                    let advice = match earlier_test {
                        None => "if it is right, run with --update-snapshots".into(),
                        Some(id) if id == test_id => "earlier in this run, this test matched it".into(),
                        Some(id) => format!("{id} also uses it: give each screenshot its own name"),
                    };
                    let failure = format!("the screenshot differs from {shown} {}; {advice}", mismatch.summary);
                    let (expected, difference) = (Some(expected), Some(mismatch.difference));
                    return Ok(Finding::Differs { failure, expected, difference });
                }
            },
        };
        confirmed.entry(path.into()).or_insert_with(|| test_id.into());
        Ok(finding)
    }
}

fn store(path: &Utf8Path, picture: &Picture) -> Result<()> {
    // Written first, so that an open editor never imports the picture.
    let folder =
        path.ancestors().find(|folder| folder.ends_with(SNAPSHOT_FOLDER)).context("it is in no snapshot folder")?;
    let marker = folder.join(".gdignore");
    if !marker.exists() {
        write_if_changed(&marker, "")?;
    }
    png_file::write(path, picture, Compression::Balanced)
}

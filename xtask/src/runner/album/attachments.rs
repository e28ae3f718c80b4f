//! Keeps a run's pictures in the build directory, for the reports to link.

use std::sync::Mutex;
use std::time::SystemTime;

use anyhow::{Context as _, Result};
use camino::Utf8PathBuf;
use png::Compression;

use super::png_file;
use crate::host::project::Project;
use crate::model::picture::Picture;
use crate::model::results::Attachment;

/// The editor panel goes on showing the failures of earlier runs.
const RUNS_KEPT: usize = 10;
const LONGEST_NAME: usize = 60;

#[derive(Default)]
pub struct Attachments {
    /// This run's folder, once it is needed, and how many sets of pictures it holds.
    pub(super) folder: Mutex<Option<(Utf8PathBuf, usize)>>,
}

impl Attachments {
    /// Stores pictures that belong together, as `NUMBER-NAME.ROLE.png`. The reports tell the roles by those names.
    pub fn add(&self, project: &Project, name: &str, pictures: &[(&str, &Picture)]) -> Result<Vec<Attachment>> {
        let plain = name.chars().take(LONGEST_NAME).map(|it| if it.is_ascii_alphanumeric() { it } else { '_' });
        let stem = format!("{}-{}", self.next_number(project)?, plain.collect::<String>());
        let store = |(role, picture): &(&str, &Picture)| {
            let path = Utf8PathBuf::from(format!("{stem}.{}.png", role.replace(' ', "-")));
            png_file::write(&path, picture, Compression::Fast)?;
            Ok(Attachment { name: format!("{name} ({role})"), media_type: "image/png".into(), path })
        };
        pictures.iter().map(store).collect()
    }

    /// The number, as a path in this run's folder.
    fn next_number(&self, project: &Project) -> Result<Utf8PathBuf> {
        let mut state = self.folder.lock().unwrap();
        let (folder, count) = match &mut *state {
            Some(known) => known,
            None => state.insert((new_folder(project)?, 0)),
        };
        *count += 1;
        Ok(folder.join(count.to_string()))
    }
}

fn new_folder(project: &Project) -> Result<Utf8PathBuf> {
    let parent = project.build_dir()?.join("attachments");
    let runs = parent.read_dir_utf8().into_iter().flatten().flatten();
    let changed = |entry: &camino::Utf8DirEntry| entry.metadata().and_then(|metadata| metadata.modified());
    let mut runs: Vec<_> = runs.filter(|entry| entry.file_name().starts_with("run-")).collect();
    runs.sort_by_cached_key(|entry| changed(entry).unwrap_or(SystemTime::UNIX_EPOCH));
    for old in runs.iter().rev().skip(RUNS_KEPT - 1) {
        // Another run may be removing it too.
        let _ = std::fs::remove_dir_all(old.path());
    }
    // Random, so that the folders of shards can be copied together.
    let folder = parent.join(format!("run-{:08x}", fastrand::u32(..)));
    std::fs::create_dir_all(&folder).with_context(|| format!("cannot create {folder}"))?;
    Ok(folder)
}

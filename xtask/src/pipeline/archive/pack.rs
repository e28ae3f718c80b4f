//! Writes an archive.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use flate2::Compression;
use flate2::write::GzEncoder;

use super::unpack::is_archive;
use super::{INDEX, Index, LINKED, PROJECT, Packed, contents, this_tool, visit_strings};
use crate::host::disk::fill_atomically;
use crate::host::language::Languages;
use crate::host::project::Project;
use crate::model::exit::NothingSelected;
use crate::model::options::BuildOptions;
use crate::pipeline::builds::Builds;
use crate::pipeline::{census, source_digest};

pub fn pack(languages: Languages, project: &Project, options: &BuildOptions, output: &Utf8Path) -> Result<()> {
    // A failed build must not leave an earlier archive to be taken for its own.
    if output.exists() {
        ensure!(is_archive(output), "{output} exists and is not an archive of gdextest's");
        std::fs::remove_file(output)?;
    }
    let census = census::take(languages, project, &[], options)?;
    let has_scripts = !census.suites.is_empty() || !census.external.is_empty();
    let builds = Builds::compile(languages, project, options, has_scripts)?;
    ensure!(
        has_scripts || !builds.with_tests().is_empty(),
        NothingSelected(format!("{} has no tests to pack", project.root))
    );
    let mut inputs = builds.inputs(project)?;
    let mut builds = serde_json::to_value(Packed { builds: builds.pack(), sightings: census.sightings.clone() })?;
    let mut built = BTreeSet::new();
    let mut godot_dirs: BTreeSet<_> = project.godot_dir.iter().cloned().collect();
    visit_strings("", &mut builds, &mut |field, path| match field {
        "library" => _ = built.insert(Utf8PathBuf::from(&*path)),
        "godot_dir" => _ = godot_dirs.insert(Utf8PathBuf::from(&*path)),
        "in_project" => inputs.push(project.root.join(&*path)),
        _ => {}
    });

    let mut entries = BTreeMap::new();
    let mut libraries = BTreeMap::new();
    for (number, library) in built.iter().enumerate() {
        let name = format!("libraries/{number}/{}", library.file_name().unwrap_or_default());
        // A macOS framework is a directory.
        for file in contents::files_below(library)? {
            entries.insert(
                file.strip_prefix(library)?.iter().fold(Utf8PathBuf::from(&name), |path, part| path.join(part)),
                file,
            );
        }
        // On Windows the engine looks for a library's DLLs beside it, and no variable makes it look elsewhere.
        let linked_dir = if cfg!(windows) { Utf8Path::new(&name).with_file_name("") } else { LINKED.into() };
        for linked in contents::linked_libraries(project, library)? {
            entries.insert(linked_dir.join(linked.file_name().unwrap_or_default()), linked);
        }
        libraries.insert(library.to_string(), name);
    }
    for file in contents::project_files(project, &godot_dirs, &census, inputs)? {
        if !built.contains(&file) {
            entries.insert(Utf8Path::new(PROJECT).join(project.relative(&file)), file);
        }
    }
    let godot_dir = project.godot_dir.as_ref().map(|dir| project.relative(dir));
    let sources = source_digest::of(project);
    let index = Index { made_by: this_tool(), root: project.root.clone(), godot_dir, libraries, builds, sources };
    fill_atomically(output, |file| write(&index, &entries, file))
}

fn write(index: &Index, entries: &BTreeMap<Utf8PathBuf, Utf8PathBuf>, file: impl std::io::Write) -> Result<()> {
    let mut tar = tar::Builder::new(GzEncoder::new(file, Compression::fast()));
    // Linkers leave holes in their output, and unpacking accepts only plain entries.
    tar.sparse(false);
    let index = serde_json::to_vec(index)?;
    let mut header = tar::Header::new_gnu();
    header.set_size(index.len() as u64);
    header.set_mode(0o644);
    tar.append_data(&mut header, INDEX, index.as_slice())?;
    for (name, file) in entries {
        tar.append_path_with_name(file, name).with_context(|| format!("cannot pack {file}"))?;
    }
    tar.into_inner()?.finish()?;
    Ok(())
}

//! A digest of a project's sources, by which `report` knows that shards tested the same thing.
//!
//! It has to be equal in every checkout, so it does not ask git, and ignores times, line ends and what builds and runs
//! leave behind. A CI job may save any output under any name, so a file of an unknown kind counts only if code names it.

use std::collections::{BTreeSet, HashSet};
use std::fs::File;
use std::io::{self, Read};

use camino::{Utf8Path, Utf8PathBuf};
use rayon::prelude::*;

use crate::host::disk::{files_of, walk_all};
use crate::host::godot::{project_files, res_path};
use crate::host::project::{Project, owned, user_cache_dir};
use crate::model::digest::{self, Digest};
use crate::model::file_kinds::{MEDIA, OBJECT_CODE, SHARED_LIBRARIES, TABLES, has_suffix, is_any_of, is_source};
use crate::model::paths::{file_of, is_snapshot};
use crate::report::files::Kind;

const GAME_DATA: &[&[&str]] = &[&TABLES, &MEDIA, &["yaml", "yml", "po", "glsl", "blend"]];
/// What a compiler, the editor or a run writes.
const PRODUCTS: &[&[&str]] =
    &[&SHARED_LIBRARIES, &OBJECT_CODE, &["exp", "pdb", "import", "uid", "translation", "gdsnap", "log", "tap", "pyc"]];
/// A file is binary if this much of its start has a zero byte.
const HEAD_SIZE: u64 = 4096;

pub fn of(project: &Project) -> Digest {
    let (mut code, others): (BTreeSet<_>, BTreeSet<_>) = candidates(project).partition(|path| is_source(path));
    // The engine runs a script whatever git thinks of it.
    code.extend(project.godot_dir.iter().flat_map(|dir| project_files(dir)).filter(|path| has_suffix(path, &["gd"])));
    code.extend(project.config_files.iter().cloned());

    let entry = |path: &Utf8Path, bytes: &[u8]| (project.relative(path).into_string(), digest::of_bytes(bytes));
    let read_code = |path: &Utf8PathBuf| {
        let bytes = contents(path).unwrap_or_default();
        (entry(path, &bytes), quoted_paths(&String::from_utf8_lossy(&bytes)))
    };
    let (mut entries, quoted): (Vec<_>, Vec<_>) = code.par_iter().map(read_code).unzip();
    let quoted: HashSet<String> = quoted.into_iter().flatten().collect();

    let read_data = |path: &Utf8PathBuf| {
        if !is_any_of(path, GAME_DATA) && !is_named(project, path, &quoted) {
            return None;
        }
        // A shell makes the file for redirected output before the run has printed anything.
        let bytes = contents(path).ok().filter(|bytes| !bytes.is_empty())?;
        if is_binary(&bytes) || Kind::of(path).is_none() { Some(entry(path, &bytes)) } else { None }
    };
    entries.par_extend(others.par_iter().filter_map(read_data));
    entries.sort_unstable();
    digest::name_for(entries)
}

fn candidates(project: &Project) -> impl Iterator<Item = Utf8PathBuf> {
    let mut outputs: Vec<Utf8PathBuf> = user_cache_dir().into_iter().collect();
    outputs.extend(project.coverage_folder());
    outputs.push(project.root.join("compile_commands.json"));
    if let Some(dir) = &project.godot_dir {
        outputs.extend(project.config.test.writable.iter().map(|folder| dir.join(file_of(folder))));
    }
    let is_wanted = move |entry: &ignore::DirEntry| {
        let is_dir = entry.file_type().is_some_and(|kind| kind.is_dir());
        !(outputs.iter().any(|output| output == entry.path()) || is_dir && owned::belongs_to_a_tool(entry.path()))
    };
    // Only the project's own `.gitignore` files are the same on every machine.
    let mut walk = walk_all(&project.root);
    walk.hidden(true).git_ignore(true).require_git(false).filter_entry(is_wanted);
    files_of(&walk).filter(|path| !is_any_of(path, PRODUCTS) && !is_snapshot(&project.relative(path)))
}

/// The file names in the strings of `text`, and the folders of its `res://` paths that name no one file.
fn quoted_paths(text: &str) -> Vec<String> {
    let mut found = Vec::new();
    for piece in text.split(['"', '\'']).filter(|piece| piece.len() < 300 && !piece.contains('\n')) {
        let (folder, name) = piece.rsplit_once('/').unwrap_or(("", piece));
        if name.contains('.') && !name.contains(['%', '{']) {
            found.push(name.to_owned());
        } else if piece.starts_with("res://") {
            let is_pattern = name.is_empty() || name.contains(['%', '{']);
            found.push(if is_pattern { folder } else { piece }.to_owned());
        }
    }
    found
}

fn is_named(project: &Project, path: &Utf8Path, quoted: &HashSet<String>) -> bool {
    let in_engine = |path| res_path(path, project.godot_dir.as_ref()?).filter(|path| path != "res://");
    quoted.contains(path.file_name().unwrap_or_default())
        || path.ancestors().map_while(in_engine).any(|path| quoted.contains(&path))
}

/// Text without its carriage returns, or the start and the digest of anything else, which may be huge.
fn contents(path: &Utf8Path) -> io::Result<Vec<u8>> {
    let mut file = File::open(path)?;
    let mut bytes = Vec::with_capacity(HEAD_SIZE as usize);
    file.by_ref().take(HEAD_SIZE).read_to_end(&mut bytes)?;
    let has_more = bytes.len() as u64 == HEAD_SIZE;
    if !is_binary(&bytes) {
        if has_more {
            file.read_to_end(&mut bytes)?;
        }
        bytes.retain(|byte| *byte != b'\r');
    } else if has_more {
        bytes.extend(digest::of_stream::<sha2::Sha256>(file)?.bytes());
    }
    Ok(bytes)
}

fn is_binary(bytes: &[u8]) -> bool {
    bytes.contains(&0)
}

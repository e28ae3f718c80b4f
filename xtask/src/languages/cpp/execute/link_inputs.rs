//! The files besides objects that a link reads.

use std::collections::BTreeSet;

use camino::{Utf8Path, Utf8PathBuf};
use object::ReadCache;
use object::read::archive::ArchiveFile;

use crate::host::depfile;
use crate::languages::cpp::context::Context;
use crate::languages::cpp::plan::Library;
use crate::languages::cpp::{command_line, paths};

/// Those that the command line names, or that lie in a directory that it names.
pub fn named(context: &Context, library: &Library) -> Vec<Utf8PathBuf> {
    existing(context, command_line::library_candidates(context.root(), library))
}

/// The libraries in the directories that linkers search unasked. A new one may hide the one that the last link read.
pub fn on_search_path(context: &Context, library: &Library) -> Vec<Utf8PathBuf> {
    let variable = |name: &str| library.compiler.environment.get(name).cloned().or(context.ledger.variable(name));
    let mut dirs = vec![Utf8PathBuf::from("/usr/local/lib")];
    for list in ["LIBRARY_PATH", "LIB"].into_iter().filter_map(variable) {
        dirs.extend(std::env::split_paths(&list).filter_map(|dir| dir.try_into().ok()));
    }
    let names = command_line::searched_names(library);
    let files = dirs.iter().flat_map(|dir| names.iter().map(|name| paths::absolute(context.root(), dir.join(name))));
    existing(context, files.collect())
}

fn existing(context: &Context, mut files: Vec<Utf8PathBuf>) -> Vec<Utf8PathBuf> {
    files.retain(|file| context.ledger.is_file(file));
    files
}

/// Those in a linker's dependency file.
pub fn reported(root: &Utf8Path, report: &str) -> Vec<Utf8PathBuf> {
    // Link-time optimisation adds files that are gone by now.
    let mut files: BTreeSet<_> =
        depfile::of_linker(report).map(|name| paths::absolute(root, name)).filter(|file| file.is_file()).collect();
    let members: Vec<_> = files.iter().filter_map(|file| thin_members(file)).flatten().collect();
    files.extend(members);
    files.into_iter().collect()
}

/// The objects that a thin archive names without holding them. Not every linker reports those.
fn thin_members(path: &Utf8Path) -> Option<Vec<Utf8PathBuf>> {
    let data = ReadCache::new(std::fs::File::open(path).ok()?);
    let archive = ArchiveFile::parse(&data).ok().filter(ArchiveFile::is_thin)?;
    let names = archive.members().filter_map(|member| str::from_utf8(member.ok()?.name()).ok());
    Some(names.map(|name| paths::absolute(&path.with_file_name(""), name)).collect())
}

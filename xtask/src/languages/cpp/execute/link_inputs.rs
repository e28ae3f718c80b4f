//! The files besides objects that a link reads.

use std::collections::BTreeSet;

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};
use object::ReadCache;
use object::read::archive::ArchiveFile;

use crate::host::depfile;
use crate::languages::cpp::context::Context;
use crate::languages::cpp::plan::Library;
use crate::languages::cpp::{libraries, paths, symbols};

/// Beginnings of the libraries that every object names. They are large, and change only with the compiler.
const MSVC_RUNTIMES: [&str; 5] = ["libcmt", "libcpmt", "msvcrt", "msvcprt", "oldnames"];

/// Those that the command line names, or that lie in a directory that it names.
pub fn named(context: &Context, library: &Library) -> Vec<Utf8PathBuf> {
    existing(context, libraries::candidates(context.root(), library))
}

/// The libraries in the linker's default directories. A new one may hide the one that the last link read.
pub fn in_default_dirs(context: &Context, library: &Library) -> Vec<Utf8PathBuf> {
    let (dirs, names) = (default_dirs(context, library), libraries::searched_names(library));
    existing(context, dirs.iter().flat_map(|dir| names.iter().map(|name| dir.join(name))).collect())
}

/// Every path at which Microsoft's linker looks for a library that one of `files` names in `#pragma comment(lib, …)`.
pub fn named_by_pragmas<'f>(
    context: &Context,
    library: &Library,
    files: impl Iterator<Item = &'f Utf8PathBuf>,
) -> Result<Vec<Utf8PathBuf>> {
    let mut names = BTreeSet::new();
    for file in files.filter(|_| library.compiler.platform.is_windows()) {
        names.extend(symbols::default_libraries(file)?);
    }
    names.retain(|name| !MSVC_RUNTIMES.iter().any(|runtime| name.to_lowercase().starts_with(runtime)));
    let root = context.root();
    let dirs = [vec![root.to_owned()], libraries::named_dirs(root, library), default_dirs(context, library)].concat();
    Ok(dirs.iter().flat_map(|dir| names.iter().map(|name| paths::absolute(dir, name))).collect())
}

fn default_dirs(context: &Context, library: &Library) -> Vec<Utf8PathBuf> {
    let mut dirs = ["LIBRARY_PATH", "LIB"].map(|name| library.compiler.dirs_in(context, name)).concat();
    dirs.push("/usr/local/lib".into());
    dirs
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

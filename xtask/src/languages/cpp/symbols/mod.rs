//! Finds the symbols that a library lacks before the engine fails to load it, and says where they are defined.

mod advice;
pub mod names;
mod read;

use std::collections::{BTreeSet, HashSet};

use anyhow::{Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};

use self::read::Import;
pub use self::read::default_libraries;
use super::context::Context;
use super::plan::Library;
use crate::host::binary;

/// Each with its name for messages.
type Objects<'a> = [(&'a str, &'a Utf8Path)];

const SYSTEM_LIBRARY_DIRS: [&str; 5] = ["/usr/local/lib", "/usr/lib64", "/lib64", "/usr/lib", "/lib"];
/// A sanitizer's runtime is loaded into the engine before the library.
const PRELOADED: [&str; 4] = ["__asan_", "__ubsan_", "__tsan_", "__sanitizer_"];

/// The classes in namespace `godot` whose members an object or archive uses without defining them.
pub fn wanted_classes(file: &Utf8Path) -> Result<Vec<String>> {
    let undefined = read::undefined_in_objects(file)?;
    let classes: BTreeSet<_> = undefined.iter().filter_map(|symbol| names::godot_class(symbol)).collect();
    Ok(classes.into_iter().map(String::from).collect())
}

/// The names of the libraries that `file` loads.
pub fn dependencies(file: &Utf8Path) -> Result<Vec<String>> {
    Ok(read::linkage(file)?.dependencies)
}

/// Fails unless the linked `file` exports its entry and finds every symbol in the libraries that it names.
pub fn check(
    context: &Context,
    library: &Library,
    file: &Utf8Path,
    objects: &Objects,
    search_dirs: &[Utf8PathBuf],
) -> Result<()> {
    let mut dirs = search_dirs.to_vec();
    let from_environment = std::env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
    dirs.extend(std::env::split_paths(&from_environment).filter_map(|dir| dir.try_into().ok()));
    let arch = std::env::consts::ARCH;
    dirs.extend(["gnu", "musl"].map(|libc| format!("/usr/lib/{arch}-linux-{libc}").into()));
    dirs.extend(SYSTEM_LIBRARY_DIRS.map(Utf8PathBuf::from));

    let missing = unresolved(file, &dirs)?;
    ensure!(
        missing.is_empty(),
        "{} would not load:{}",
        library.file_name,
        advice::describe(context, library, &missing, objects)?
    );
    let (name, entry) = (&library.file_name, &library.entry_symbol);
    ensure!(
        binary::exports(file)?.iter().any(|name| name == entry),
        "{name} does not export its entry symbol `{entry}`; the entry must be an exported `extern \"C\"` function \
         of that name, or `entry_symbol` in [gdextest.host] must name it"
    );
    Ok(())
}

/// Advice on the symbols that a linker complained of in `messages`. Empty if it failed for another reason.
pub fn explain_failed_link(context: &Context, library: &Library, objects: &Objects, messages: &str) -> Result<String> {
    let mut missing = BTreeSet::new();
    for (_, object) in objects {
        missing.extend(read::undefined_in_objects(object)?);
    }
    let complaints: Vec<_> = messages
        .lines()
        .filter(|line| ["undefined", "unresolved", "referenced from"].iter().any(|word| line.contains(word)))
        .collect();
    missing.retain(|symbol| {
        let readable = names::demangle(symbol);
        complaints.iter().any(|line| names::is_named_in(line, symbol) || names::is_named_in(line, &readable))
    });
    advice::describe(context, library, &missing, objects)
}

/// The imports of a library that none of its dependencies, found in `dirs`, exports.
fn unresolved(file: &Utf8Path, dirs: &[Utf8PathBuf]) -> Result<BTreeSet<String>> {
    let library = read::linkage(file)?;
    let mut imports = library.imports;
    imports.retain(|import| !PRELOADED.iter().any(|prefix| import.symbol.starts_with(prefix)));
    let mut pending = library.dependencies;
    let mut visited = HashSet::new();
    while !imports.is_empty()
        && let Some(name) = pending.pop()
    {
        if !visited.insert(name.clone()) {
            continue;
        }
        let could_supply = |import: &Import| import.library.as_ref().is_none_or(|library| *library == name);
        let candidates = library.search_dirs.iter().chain(dirs).map(|dir| dir.join(&name));
        match candidates.filter(|path| path.is_file()).find_map(|path| Some((read::linkage(&path).ok()?, path))) {
            Some((dependency, path)) => {
                let exported: HashSet<String> = binary::exports(&path)?.into_iter().collect();
                imports.retain(|import| !(could_supply(import) && exported.contains(&import.symbol)));
                pending.extend(dependency.dependencies);
            }
            // Only the system's loader knows where it is, so it may hold anything.
            None => imports.retain(|import| !could_supply(import)),
        }
    }
    Ok(imports.into_iter().map(|import| import.symbol).collect())
}

#[cfg(all(test, target_os = "linux"))]
mod tests;

//! Works out from a linker's arguments which files it may read, in the spelling of any platform.

use camino::{Utf8Path, Utf8PathBuf};

use super::paths;
use super::plan::Library;

/// Every path at which the link may read a file, except objects and what the system's directories hold.
pub fn candidates(root: &Utf8Path, library: &Library) -> Vec<Utf8PathBuf> {
    let (words, dirs) = (linker_words(library), named_dirs(root, library));
    let mut files = Vec::new();
    for name in searched_names(library) {
        files.extend(dirs.iter().map(|dir| dir.join(&name)));
    }
    for name in words.windows(2).filter(|pair| ["-framework", "-weak_framework"].contains(&pair[0])).map(|pair| pair[1])
    {
        files
            .extend(values_of("-F", &words).map(|dir| paths::absolute(root, format!("{dir}/{name}.framework/{name}"))));
    }
    for word in words {
        // A flag may hold a file's name, as in `--version-script=exports.map`.
        let name = if word.starts_with('-') { word.split_once('=').unwrap_or_default().1 } else { word };
        if !name.starts_with('$') && (Utf8Path::new(name).extension().is_some() || name.contains(".framework/")) {
            files.push(paths::absolute(root, name));
        }
    }
    files
}

/// The directories in which the linker is told to look for libraries.
pub fn named_dirs(root: &Utf8Path, library: &Library) -> Vec<Utf8PathBuf> {
    let words = linker_words(library);
    let of_msvc = words.iter().filter_map(|word| msvc_option(word, "LIBPATH"));
    of_msvc.chain(values_of("-L", &words)).map(|dir| paths::absolute(root, dir)).collect()
}

/// The file names that the linker looks for in its directories.
pub fn searched_names(library: &Library) -> Vec<String> {
    let names = |word: &str| match word.strip_prefix("-l") {
        Some(name) if name.starts_with(':') => vec![name[1..].to_owned()],
        Some(name) => library.compiler.platform.library_files.iter().map(|file| file.replace('*', name)).collect(),
        None if word.to_lowercase().ends_with(".lib") && !word.contains(['/', '\\']) => vec![word.to_owned()],
        None => Vec::new(),
    };
    linker_words(library).into_iter().flat_map(names).collect()
}

/// The library is not where the project's build puts it, so it must be told where the shared ones among `files` are.
pub fn run_time_dirs(library: &Library, files: &[Utf8PathBuf]) -> Vec<Utf8PathBuf> {
    let is_shared = |name: &str| [".so", ".dylib", ".dll"].iter().any(|suffix| name.contains(suffix));
    let mut dirs = Vec::new();
    for file in files {
        match file.ancestors().find(|dir| dir.extension() == Some("framework")) {
            Some(framework) => dirs.extend(framework.parent()),
            None if file.file_name().is_some_and(is_shared) => dirs.extend(file.parent()),
            None => {}
        }
    }
    if !dirs.is_empty() {
        dirs.push(&library.shipped_dir);
    }
    dirs.dedup();
    dirs.into_iter().map(Utf8Path::to_owned).collect()
}

/// The words as the linker gets them from the compiler. A file's name stands for an option such as `/DEF:a.def`.
fn linker_words(library: &Library) -> Vec<&str> {
    let mut words = Vec::new();
    for word in library.link_flags.iter().chain(&library.libraries).filter(|word| *word != "-Xlinker") {
        match word.strip_prefix("-Wl,") {
            Some(list) => words.extend(list.split(',')),
            None => words.push(word.as_str()),
        }
    }
    for word in &mut words {
        *word = ["WHOLEARCHIVE", "DEFAULTLIB", "DEF"].iter().find_map(|name| msvc_option(word, name)).unwrap_or(word);
    }
    words
}

/// The value of each `flag`, which is the rest of its word or else the next word.
fn values_of<'w>(flag: &str, words: &[&'w str]) -> impl Iterator<Item = &'w str> {
    words.iter().enumerate().filter_map(move |(index, word)| match word.strip_prefix(flag)? {
        "" => words.get(index + 1).copied(),
        value => Some(value),
    })
}

/// The value of `/NAME:value`. Microsoft's linker ignores the case of the name, and takes `-` for `/`.
fn msvc_option<'w>(word: &'w str, name: &str) -> Option<&'w str> {
    let (found, value) = word.strip_prefix(['/', '-'])?.split_once(':')?;
    if found.eq_ignore_ascii_case(name) { Some(value) } else { None }
}

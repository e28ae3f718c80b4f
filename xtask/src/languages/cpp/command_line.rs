//! The arguments of the compiler and the linker, which both executors use.

use camino::{Utf8Path, Utf8PathBuf};

use super::flags::Flags;
use super::paths;
use super::plan::Library;
use super::toolchain::{Compiler, Family};

/// For a compiler that runs in `root`. The source comes last.
pub fn compile(
    root: &Utf8Path,
    compiler: &Compiler,
    flags: &Flags,
    source: &Utf8Path,
    output: &Utf8Path,
) -> Vec<String> {
    let mut words = flags.words(compiler.platform.dialect, root);
    if compiler.is_clang_cl {
        // It would warn of each flag of MSVC's that it has no use for.
        words.push("-Qunused-arguments".into());
    }
    match compiler.family {
        Family::Msvc => words.push(format!("/Fo{output}")),
        Family::Gcc | Family::Clang => words.extend(["-o".into(), output.to_string()]),
    }
    words.extend(["-c".into(), paths::argument(root, source)]);
    words
}

pub fn link(
    library: &Library,
    objects: impl IntoIterator<Item = String>,
    run_time_dirs: &[Utf8PathBuf],
    output: &Utf8Path,
) -> Vec<String> {
    let mut words = Vec::from_iter(objects);
    if library.compiler.is_clang_cl {
        words.push("-fuse-ld=lld".into());
    }
    match library.compiler.family {
        Family::Msvc => words.extend(["/nologo".into(), "/LD".into(), format!("/Fe{output}"), "/link".into()]),
        Family::Gcc | Family::Clang => words.extend(["-o".into(), output.to_string()]),
    }
    words.extend(library.link_flags.iter().chain(&library.libraries).cloned());
    if library.compiler.platform.has_rpath {
        let flags = run_time_dirs.iter().flat_map(|dir| ["-Xlinker", "-rpath", "-Xlinker", dir.as_str()]);
        words.extend(flags.map(String::from));
    }
    words
}

/// The library is not where the project's build puts it, so it must be told where the shared ones among `files` are.
pub fn run_time_dirs(root: &Utf8Path, library: &Library, files: &[Utf8PathBuf]) -> Vec<Utf8PathBuf> {
    let is_shared = |name: &str| [".so", ".dylib", ".dll"].iter().any(|suffix| name.contains(suffix));
    let shared = files.iter().filter(|file| file.file_name().is_some_and(is_shared));
    let mut dirs: Vec<_> = shared.filter_map(|file| Some(file.parent()?.to_owned())).collect();
    // Those of macOS's frameworks.
    let words = library.link_flags.iter().chain(&library.libraries);
    dirs.extend(words.filter_map(|word| word.strip_prefix("-F")).map(|dir| paths::absolute(root, dir)));
    if !dirs.is_empty() {
        dirs.push(library.origin.clone());
    }
    dirs.dedup();
    dirs
}

/// Every path at which the link may read a file, except objects and what the system's directories hold.
pub fn library_candidates(root: &Utf8Path, library: &Library) -> Vec<Utf8PathBuf> {
    let words: Vec<_> = library.link_flags.iter().chain(&library.libraries).map(String::as_str).collect();
    let dir_at = |(index, word): (usize, &&str)| {
        let dir = ["-L", "/LIBPATH:"].iter().find_map(|flag| word.strip_prefix(flag))?;
        Some(paths::absolute(root, if dir.is_empty() { words.get(index + 1)? } else { dir }))
    };
    let dirs: Vec<_> = words.iter().enumerate().filter_map(dir_at).collect();
    let names = searched_names(library);
    let mut files: Vec<_> = names.iter().flat_map(|name| dirs.iter().map(move |dir| dir.join(name))).collect();
    for word in words {
        let parts = if word.starts_with('-') { word.split([',', '=']).skip(1).collect() } else { vec![word] };
        let is_file_name = |part: &&str| !part.starts_with(['-', '$']) && Utf8Path::new(part).extension().is_some();
        files.extend(parts.into_iter().filter(is_file_name).map(|part| paths::absolute(root, part)));
    }
    files
}

/// The file names that the linker looks for in its directories.
pub fn searched_names(library: &Library) -> Vec<String> {
    let names = |word: &String| match word.strip_prefix("-l") {
        Some(name) if name.starts_with(':') => vec![name[1..].to_owned()],
        Some(name) => library.compiler.platform.library_files.iter().map(|file| file.replace('*', name)).collect(),
        None if word.ends_with(".lib") && !word.contains(['/', '\\']) => vec![word.to_owned()],
        None => Vec::new(),
    };
    library.link_flags.iter().chain(&library.libraries).flat_map(names).collect()
}

//! Links a library into a directory that is named after all that went into it.

use anyhow::{Result, bail};
use camino::{Utf8Path, Utf8PathBuf};

use super::schedule::Object;
use crate::cpp::context::Context;
use crate::cpp::ledger::Aspect;
use crate::cpp::plan::Library;
use crate::cpp::store::{self, Store};
use crate::cpp::toolchain::{self, Family};
use crate::cpp::{digest, paths, sources, symbols};
use crate::status;

pub fn link(context: &Context, library: &Library, objects: &[Object], store: &Store) -> Result<Utf8PathBuf> {
    let (root, compiler) = (context.root(), &library.compiler);
    let files = input_files(context, library);
    let search_dirs = run_time_dirs(library, &files);
    let contents: Vec<_> = files.iter().map(|file| context.ledger.contents(file)).collect();
    let digests: Vec<_> = objects.iter().map(|object| &object.digest).collect();
    let names = (&library.file_name, &library.entry_symbol, &search_dirs);
    let key = (&compiler.identity, &library.link_flags, &library.libraries, names, contents, digests);
    let lease = store.lease(&digest::name_for(key))?;
    let (output, seal) = (lease.dir.join(&library.file_name), lease.dir.join("seal"));
    let is_intact = |sealed: String| sealed == context.ledger.observe(Aspect::Product, &output);
    if !std::fs::read_to_string(&seal).is_ok_and(is_intact) {
        if context.args.explain {
            status::note(format_args!("link {}: no library of these objects and flags exists", library.file_name));
        }
        let scratch = context.scratch()?;
        let scratch: &Utf8Path = scratch.path().try_into()?;
        let (partial, list) = (scratch.join("out").join(&library.file_name), scratch.join("objects.rsp"));
        store::create_parent(&partial)?;
        std::fs::write(&list, response_file(objects.iter().map(|object| paths::argument(root, &object.path))))?;
        let mut command = toolchain::command(&compiler.words, &compiler.environment, root);
        if !library.link_flags.iter().any(|flag| flag.starts_with("-fuse-ld")) {
            command.args(compiler.fastest_linker(context));
        }
        let (succeeded, messages) = toolchain::run(command.args(arguments(library, &search_dirs, &list, &partial)))?;
        let named: Vec<_> = objects.iter().map(|object| (object.name.as_str(), object.path.as_path())).collect();
        if !succeeded {
            let undefined = symbols::explain_failed_link(context, library, &named, &messages)?;
            bail!("{} does not link:\n{}{undefined}", library.file_name, messages.trim_end());
        }
        symbols::check(context, library, &partial, &named, &search_dirs)?;
        // Some linkers write debug information beside the library.
        for product in scratch.join("out").read_dir_utf8()? {
            let product = product?;
            std::fs::rename(product.path(), lease.dir.join(product.file_name()))?;
        }
        store::write_atomically(&seal, context.ledger.observe(Aspect::Product, &output))?;
    }
    context.ledger.contents(&output);
    Ok(output)
}

fn arguments(library: &Library, search_dirs: &[Utf8PathBuf], objects: &Utf8Path, output: &Utf8Path) -> Vec<String> {
    let libraries = library.libraries.iter().filter(|word| !is_godot_cpp(word)).cloned();
    let mut words = vec![format!("@{objects}")];
    if library.compiler.family == Family::Msvc {
        words.extend(["/nologo".into(), "/LD".into(), format!("/Fe{output}"), "/link".into()]);
    } else {
        words.extend(["-o".into(), output.to_string()]);
    }
    words.extend(library.link_flags.iter().cloned().chain(libraries));
    for dir in search_dirs.iter().filter(|_| library.compiler.platform.has_rpath) {
        words.extend(["-Xlinker", "-rpath", "-Xlinker", dir.as_str()].map(String::from));
    }
    words
}

/// Whether a word of the linker's names the archive that the bindings' objects replace.
fn is_godot_cpp(word: &str) -> bool {
    let name = word.strip_prefix("-l").or(Utf8Path::new(word).file_name()).unwrap_or_default();
    name.trim_start_matches("lib").starts_with("godot-cpp.") && !word.starts_with("-L")
}

/// Every compiler reads quoted paths with forward slashes alike.
fn response_file(paths: impl Iterator<Item = String>) -> String {
    paths.map(|path| format!("\"{}\"\n", path.replace('\\', "/").replace('"', "\\\""))).collect()
}

/// The library is not where the project's build puts it, so it must be told where its neighbours are.
fn run_time_dirs(library: &Library, files: &[Utf8PathBuf]) -> Vec<Utf8PathBuf> {
    let is_shared = |file: &&Utf8PathBuf| {
        [".so", ".dylib", ".dll"].iter().any(|end| file.file_name().is_some_and(|name| name.contains(end)))
    };
    let mut dirs: Vec<_> = files.iter().filter(is_shared).filter_map(|file| Some(file.parent()?.to_owned())).collect();
    if !dirs.is_empty() {
        dirs.push(library.origin.clone());
    }
    dirs.dedup();
    dirs
}

/// The files besides objects that the link reads, except those that the linker finds in the system's directories.
pub fn input_files(context: &Context, library: &Library) -> Vec<Utf8PathBuf> {
    let words: Vec<_> =
        library.link_flags.iter().chain(&library.libraries).filter(|word| !is_godot_cpp(word)).collect();
    let dir_after = |(index, word): (usize, &&String)| {
        let dir = ["-L", "/LIBPATH:"].iter().find_map(|flag| word.strip_prefix(flag))?;
        Some(paths::absolute(context.root(), if dir.is_empty() { words.get(index + 1)? } else { dir }))
    };
    let dirs: Vec<_> = words.iter().enumerate().filter_map(dir_after).collect();
    let mut files = Vec::new();
    for word in words {
        let names = match word.strip_prefix("-l") {
            Some(name) if name.starts_with(':') => vec![name[1..].to_owned()],
            Some(name) => library.compiler.platform.library_files.iter().map(|file| file.replace('*', name)).collect(),
            None if word.ends_with(".lib") && !word.contains(['/', '\\']) => vec![word.clone()],
            None => Vec::new(),
        };
        let in_dir = |dir: &Utf8PathBuf| {
            names.iter().filter_map(|name| sources::find_in(&context.ledger, dir, name)).collect::<Vec<_>>()
        };
        files.extend(dirs.iter().flat_map(in_dir));
        let mentioned = word.split([',', '=']).filter(|part| !part.is_empty() && !part.starts_with('-'));
        files.extend(
            mentioned.map(|part| paths::absolute(context.root(), part)).filter(|file| context.ledger.is_file(file)),
        );
    }
    files
}

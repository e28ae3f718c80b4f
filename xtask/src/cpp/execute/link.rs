//! Links a library into a directory that is named after all that went into it.

use anyhow::{Context as _, Result, bail};
use camino::{Utf8Path, Utf8PathBuf};

use super::schedule::Object;
use crate::cpp::context::Context;
use crate::cpp::ledger::Aspect;
use crate::cpp::plan::Library;
use crate::cpp::store::{self, Store};
use crate::cpp::toolchain::{self, Family};
use crate::cpp::{command_line, digest, paths, symbols};
use crate::sanitize::{self, Sanitizer};
use crate::status;

pub fn link(context: &Context, library: &Library, objects: &[Object], store: &Store) -> Result<Utf8PathBuf> {
    let (root, compiler) = (context.root(), &library.compiler);
    let files = input_files(context, library);
    let search_dirs = command_line::run_time_dirs(library, &files);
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
        command.args(command_line::link(library, [format!("@{list}")], &search_dirs, &partial));
        let (succeeded, messages) = toolchain::run(&mut command)?;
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

/// The sanitizers' libraries that an engine must have loaded before it loads `library`.
pub fn sanitizer_runtimes(context: &Context, library: &Library) -> Result<Vec<Utf8PathBuf>> {
    let compiler = &library.compiler;
    let locate = |name: &String| {
        let mut command = toolchain::command(&compiler.words, &compiler.environment, context.root());
        let (_, answer) = toolchain::run(command.arg(format!("-print-file-name={name}"))).ok()?;
        Some(Utf8PathBuf::from(answer.trim())).filter(|path| path.is_absolute() && context.ledger.is_file(path))
    };
    let runtimes = sanitize::runtime_names(&Sanitizer::in_flags(&library.link_flags), compiler.family == Family::Clang);
    let find = |names: Vec<String>| {
        let advice = "install its sanitizer runtimes (sanitizers need Linux)";
        names.iter().find_map(locate).with_context(|| format!("{} has no {}; {advice}", compiler.words[0], names[0]))
    };
    runtimes.into_iter().map(find).collect()
}

/// Every compiler reads quoted paths with forward slashes alike.
fn response_file(paths: impl Iterator<Item = String>) -> String {
    paths.map(|path| format!("\"{}\"\n", path.replace('\\', "/").replace('"', "\\\""))).collect()
}

/// The files besides objects that the link reads.
pub fn input_files(context: &Context, library: &Library) -> Vec<Utf8PathBuf> {
    let mut files = command_line::library_candidates(context.root(), library);
    files.retain(|file| context.ledger.is_file(file));
    files
}

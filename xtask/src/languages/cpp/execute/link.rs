//! Links a library into a directory that is named after all that went into it.

use std::collections::HashSet;

use anyhow::{Context as _, Result, bail};
use camino::{Utf8Path, Utf8PathBuf};

use super::schedule::Object;
use super::{dlls, link_inputs};
use crate::host::disk::{self, create_parent, write_atomically};
use crate::host::stamp;
use crate::languages::cpp::context::Context;
use crate::languages::cpp::ledger::Aspect;
use crate::languages::cpp::plan::Library;
use crate::languages::cpp::programs;
use crate::languages::cpp::store::{Lease, Store};
use crate::languages::cpp::toolchain::Family;
use crate::languages::cpp::{command_line, libraries, paths, sanitize, symbols};
use crate::model::options::Sanitizer;
use crate::model::{digest, status};

/// Holds the digest of the library beside it.
const DIGEST_FILE: &str = "seal";
const PRODUCTS: &str = "out";
const REPORT_FLAG: &str = "--dependency-file";

pub fn link(context: &Context, library: &Library, objects: &[Object], store: &Store) -> Result<Utf8PathBuf> {
    let ledger = &context.ledger;
    let files = link_inputs::named(context, library);
    let search_dirs = libraries::run_time_dirs(library, &files);
    let files = [files, link_inputs::in_default_dirs(context, library)].concat();
    let digests: Vec<_> = objects.iter().map(|object| &object.digest).collect();
    let names = (&library.file_name, &library.entry_symbol, &search_dirs);
    let key = (&library.compiler.identity, &library.link_flags, &library.libraries, names, digests);
    let entry_for = |reported: &[Utf8PathBuf]| {
        let contents: Vec<_> = files.iter().chain(reported).map(|file| ledger.contents(file)).collect();
        store.lease(&digest::name_for((&key, reported, contents)))
    };
    let is_intact = |entry: &Lease| {
        let found = ledger.observe(Aspect::Product, entry.dir.join(&library.file_name));
        std::fs::read_to_string(entry.dir.join(DIGEST_FILE)).is_ok_and(|saved| saved == found)
    };

    // Which files a link reads is known only afterwards, so the list from the last link is used.
    let report_file = context.dir.join(format!("{}.inputs.json", library.file_name));
    let mut entry = entry_for(&disk::read_json::<Vec<_>>(&report_file).unwrap_or_default())?;
    if !is_intact(&entry) {
        if context.options.explain {
            status::note(format_args!("link {}: no library of these inputs and flags exists", library.file_name));
        }
        let scratch = context.scratch()?;
        let start = stamp::now(scratch.path())?;
        let scratch: &Utf8Path = scratch.path().try_into()?;
        let reported = run_linker(context, library, objects, &search_dirs, scratch)?;
        let is_steady = |file: &Utf8PathBuf| ledger.observe_as_of(start, Aspect::Contents, file.as_str()).is_some();
        let is_reusable = files.iter().chain(&reported).all(is_steady);
        entry = entry_for(&reported)?;
        // Some linkers write debug information beside the library.
        for product in scratch.join(PRODUCTS).read_dir_utf8()? {
            let product = product?;
            std::fs::rename(product.path(), entry.dir.join(product.file_name()))?;
        }
        let digest = if is_reusable {
            ledger.observe(Aspect::Product, entry.dir.join(&library.file_name))
        } else {
            String::new()
        };
        write_atomically(&entry.dir.join(DIGEST_FILE), digest)?;
        write_atomically(&report_file, serde_json::to_vec(&reported)?)?;
    }
    let output = entry.dir.join(&library.file_name);
    ledger.contents(&output);
    Ok(output)
}

/// Links into `scratch` and checks the result. Returns the files besides `objects` that the result depends on.
fn run_linker(
    context: &Context,
    library: &Library,
    objects: &[Object],
    search_dirs: &[Utf8PathBuf],
    scratch: &Utf8Path,
) -> Result<Vec<Utf8PathBuf>> {
    let (root, compiler) = (context.root(), &library.compiler);
    let (output, list) = (scratch.join(PRODUCTS).join(&library.file_name), scratch.join("objects.rsp"));
    create_parent(&output)?;
    let arguments = objects.iter().map(|object| paths::argument(root, &object.path));
    std::fs::write(&list, response_file(arguments, compiler.family))?;
    let has_own_linker = library.link_flags.iter().any(|flag| flag.starts_with("-fuse-ld"));
    let linker = if has_own_linker { None } else { compiler.fastest_linker(context) };
    let report = scratch.join("inputs.d");
    let attempt = |asks_for_report: bool| {
        let mut command = programs::command(&compiler.words, &compiler.environment, root);
        command.args(&linker).args(command_line::link(library, [format!("@{list}")], search_dirs, &output));
        if asks_for_report {
            command.args(["-Xlinker", &format!("{REPORT_FLAG}={report}")]);
        }
        programs::run(&mut command)
    };
    let (mut succeeded, mut messages) = attempt(compiler.platform.reports_inputs)?;
    // GNU ld before 2.35 does not know that flag.
    if !succeeded && messages.contains(REPORT_FLAG) {
        (succeeded, messages) = attempt(false)?;
    }
    let named: Vec<_> = objects.iter().map(|object| (object.name.as_str(), object.path.as_path())).collect();
    if !succeeded {
        let undefined = symbols::explain_failed_link(context, library, &named, &messages)?;
        bail!("{} does not link:\n{}{undefined}", library.file_name, messages.trim_end());
    }
    let on_command_line = link_inputs::named(context, library);
    let inputs = objects.iter().map(|object| &object.path).chain(&on_command_line);
    let in_pragmas = link_inputs::named_by_pragmas(context, library, inputs)?;
    let linked = on_command_line.iter().chain(&in_pragmas).filter(|file| file.is_file());
    let dll_candidates = dlls::copy_beside(context, library, linked, &output)?;
    symbols::check(context, library, &output, &named, search_dirs)?;
    let objects: HashSet<_> = objects.iter().map(|object| &object.path).collect();
    let mut reported = link_inputs::reported(root, &std::fs::read_to_string(&report).unwrap_or_default());
    reported.retain(|file| !objects.contains(file));
    Ok([reported, in_pragmas, dll_candidates].concat())
}

/// The sanitizers' libraries that an engine must have loaded before it loads `library`.
pub fn sanitizer_runtimes(context: &Context, library: &Library) -> Result<Vec<Utf8PathBuf>> {
    let compiler = &library.compiler;
    let locate = |name: &String| {
        let mut command = programs::command(&compiler.words, &compiler.environment, context.root());
        let (_, answer) = programs::run(command.arg(format!("-print-file-name={name}"))).ok()?;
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
fn response_file(paths: impl Iterator<Item = String>, family: Family) -> Vec<u8> {
    let text: String = paths.map(|path| format!("\"{}\"\n", path.replace('\\', "/").replace('"', "\\\""))).collect();
    if family != Family::Msvc {
        return text.into_bytes();
    }
    // Without a byte order mark, MSVC would read it in the system's code page.
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

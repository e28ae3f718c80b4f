//! Looks at the code that a paused engine has loaded: for runtimes and functions that do not work in a clone.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::Path;

use object::{Object, ObjectSymbol};

use super::Refusal;
use super::audit::Mapping;

/// The start of a library's file name, and what loading it means.
const UNCLONABLE_RUNTIMES: [(&str, &str); 8] = [
    ("libcoreclr.", "C#"),
    ("libhostfxr.", "C#"),
    ("libjvm.", "Java"),
    ("libasan.", "a sanitizer"),
    ("libubsan.", "a sanitizer"),
    ("libtsan.", "a sanitizer"),
    ("liblsan.", "a sanitizer"),
    ("libclang_rt.", "a sanitizer"),
];

/// These hand glibc's record of a thread's id to the kernel, and in a clone that record is still the original's.
const THREAD_ID_USERS: [&str; 9] = [
    "pthread_kill",
    "pthread_sigqueue",
    "pthread_cancel",
    "pthread_getcpuclockid",
    "pthread_setaffinity_np",
    "pthread_setschedparam",
    "pthread_setschedprio",
    "pthread_mutexattr_setrobust",
    "pthread_mutexattr_setprotocol",
];

/// Returns whether the engine has any library besides the system's and our own.
pub fn inspect(process: &Path, mappings: &[Mapping]) -> Result<bool, Refusal> {
    let code: BTreeSet<_> =
        mappings.iter().filter(|mapping| mapping.is_executable).map(|mapping| mapping.path).collect();
    for path in &code {
        if let Some((_, runtime)) = UNCLONABLE_RUNTIMES.iter().find(|(name, _)| file_name(path).starts_with(name)) {
            return Err(uses(runtime));
        }
    }
    let engine = std::fs::read_link(process.join("exe"))?;
    let system_dir =
        code.iter().find(|path| file_name(path).starts_with("libc.")).and_then(|libc| Path::new(libc).parent());
    let mut has_extensions = false;
    for &path in &code {
        let is_system = system_dir.is_some_and(|dir| Path::new(path).starts_with(dir));
        if is_system || !path.starts_with('/') {
            continue;
        }
        let Ok(file) = File::open(path) else { continue };
        // SAFETY: the engine has mapped this file too, so whatever changed it now would also crash the engine.
        let data = unsafe { memmap2::Mmap::map(&file) }?;
        let Ok(binary) = object::File::parse(&*data) else { continue };
        inspect_symbols(&binary, file_name(path), Path::new(path) == engine)?;
        has_extensions |= Path::new(path) != engine && !file_name(path).contains("gdextest_snapshot");
    }
    Ok(has_extensions)
}

fn inspect_symbols(binary: &object::File, name: &str, is_engine: bool) -> Result<(), Refusal> {
    for symbol in binary.dynamic_symbols() {
        match symbol.name().unwrap_or_default() {
            // A sanitizer's runtime that is linked into the binary.
            "__asan_init" | "__tsan_init" | "__msan_init" | "__hwasan_init" => return Err(uses("a sanitizer")),
            function
                if !is_engine && symbol.is_undefined() && !symbol.is_weak() && THREAD_ID_USERS.contains(&function) =>
            {
                return Err(Refusal::because(format!("{name} uses {function}, which does not work in a clone")));
            }
            _ => {}
        }
    }
    Ok(())
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn uses(runtime: &str) -> Refusal {
    Refusal::because(format!("the engine runs with {runtime}"))
}

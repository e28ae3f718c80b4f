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

//! The files that a compiler reads and leaves out of its list of headers.

use std::sync::LazyLock;

use camino::{Utf8Path, Utf8PathBuf};
use regex::Regex;

use super::Step;
use crate::languages::cpp::context::Context;
use crate::languages::cpp::paths;
use crate::model::text::pattern;

/// Captures the file in the assembler's `.incbin "file"`, or in a macro around it such as `INCBIN(name, "file")`.
static EMBEDDED_FILE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?:\.incbin[ \t]*\\?|INC(?:BIN|TXT)[[:word:]]*[ \t]*\([^"()]*)"([^"\\\n]+)"#));

/// Every path at which `step` may have read such a file. `own_files` are the project's among its source and headers.
pub fn of(context: &Context, step: &Step, own_files: &[&Utf8PathBuf]) -> Vec<Utf8PathBuf> {
    let root = context.root();
    let flag_files = step.flags.other.iter().filter_map(|flag| flag.strip_prefix('@'));
    let mut files: Vec<_> = flag_files.map(|file| paths::absolute(root, file)).collect();
    let dirs: Vec<&Utf8Path> = step.flags.own_dirs().map(AsRef::as_ref).chain([root]).collect();
    for file in own_files {
        for found in EMBEDDED_FILE.captures_iter(&context.ledger.text(file)) {
            files.extend(dirs.iter().map(|dir| paths::absolute(dir, &found[1])));
        }
    }
    files
}

//! Tells whether two sets of flags differ only in defines and include directories that a file does not use.
//!
//! That spares the extension's sources when a define or a directory is added for the tests.

use std::collections::HashSet;

use camino::Utf8Path;
use regex::bytes::Regex;

use crate::languages::cpp::flags::{Flags, macro_name};
use crate::model::text::words;

/// What a compiler read: the source and every header.
pub struct Inputs<'a> {
    pub all: Vec<&'a Utf8Path>,
    /// Those that are the project's.
    pub own: Vec<&'a Utf8Path>,
}

/// A new directory may hide a header that was read. The record's `include_candidates` show that, and this does not.
pub fn mean_the_same(old: &Flags, new: &Flags, inputs: &Inputs) -> bool {
    let is_changed = |define: &&String| !old.defines.contains(define) || !new.defines.contains(define);
    let changed: Vec<&String> = old.defines.iter().chain(&new.defines).filter(is_changed).collect();
    let without_changes = |flags: &Flags| {
        let mut flags = flags.clone();
        flags.defines.retain(|define| !changed.contains(&define));
        flags.include_dirs.retain(|dir| inputs.all.iter().any(|input| input.starts_with(dir)));
        flags
    };
    let kept = without_changes(new);
    if without_changes(old) != kept {
        return false;
    }
    let names: Vec<_> = changed.iter().map(|define| macro_name(define)).collect();
    names.is_empty() || !is_named(&names, &kept, inputs) && !can_be_pasted(&names, &kept, inputs)
}

/// A file that cannot be read may hold anything.
fn is_named(names: &[&str], flags: &Flags, inputs: &Inputs) -> bool {
    let escaped: Vec<_> = names.iter().map(|name| regex::escape(name)).collect();
    let any_name = Regex::new(&format!(r"(?-u:\b)(?:{})(?-u:\b)", escaped.join("|"))).expect("names are escaped");
    flags.defines.iter().any(|define| any_name.is_match(define.as_bytes()))
        || inputs.all.iter().any(|input| std::fs::read(input).map_or(true, |text| any_name.is_match(&text)))
}

/// Whether `##` could make one of the names out of the project's words, as in `FEATURE_##name`.
fn can_be_pasted(names: &[&str], flags: &Flags, inputs: &Inputs) -> bool {
    let read = |input: &&Utf8Path| String::from_utf8_lossy(&std::fs::read(input).unwrap_or_default()).into_owned();
    let texts: Vec<String> = inputs.own.iter().map(read).chain(flags.defines.clone()).collect();
    let words: HashSet<&str> = texts.iter().flat_map(|text| words(text)).collect();
    names.iter().any(|name| is_made_of(name, &words))
}

fn is_made_of(name: &str, words: &HashSet<&str>) -> bool {
    // The positions in the name up to which it can be put together from the words.
    let mut ends = vec![0];
    for end in (1..=name.len()).filter(|end| name.is_char_boundary(*end)) {
        if ends.iter().any(|start| words.contains(&name[*start..end])) {
            ends.push(end);
        }
    }
    ends.last() == Some(&name.len())
}

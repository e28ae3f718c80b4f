//! Records what a step was made from, and says why it must run again.

use std::collections::BTreeSet;
use std::sync::LazyLock;
use std::time::SystemTime;

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};
use regex::Regex;
use serde::{Deserialize, Serialize};

use super::schedule::Header;
use super::unused_flags::{self, Inputs};
use super::{Kind, Step, unlisted_inputs};
use crate::host::disk::{self, write_atomically};
use crate::languages::cpp::context::Context;
use crate::languages::cpp::flags::Flags;
use crate::languages::cpp::ledger::Aspect;
use crate::languages::cpp::{sources, symbols};
use crate::model::digest::{self, Digest};
use crate::model::text::pattern;

#[derive(Serialize, Deserialize)]
pub struct Record {
    compiler: Digest,
    flags: Vec<String>,
    header: Option<Digest>,
    /// Files in the shared cache have no digest: their path holds one.
    inputs: Vec<(Utf8PathBuf, Option<Digest>)>,
    /// The names that `__has_include` asked about.
    optional_headers: BTreeSet<String>,
    /// Every file that one of the step's includes could mean. A new one may hide the one that was read.
    include_candidates: BTreeSet<Utf8PathBuf>,
    pub output: Digest,
    pub wanted_classes: Vec<String>,
}

impl Record {
    /// Identifies a precompiled header, whose bytes differ each time that it is compiled.
    pub fn signature(&self) -> Digest {
        digest::of_value((&self.compiler, &self.flags, &self.inputs))
    }
}

/// The step's record if its output is up to date, or else the reason.
pub fn check(context: &Context, step: &Step, header: Option<&Header>) -> Result<Record, String> {
    let mut record: Record = disk::read_json(&record_path(&step.output)).ok_or("it was not built before")?;
    let flags = flag_words(context, step);
    if record.compiler != step.compiler.identity {
        return Err("the compiler changed".into());
    }
    if record.flags != flags && (step.is_shared || !means_the_same(context, step, header, &record)) {
        let added = flags.iter().filter(|flag| !record.flags.contains(flag)).map(|flag| format!(", added {flag}"));
        let removed = record.flags.iter().filter(|flag| !flags.contains(flag)).map(|flag| format!(", removed {flag}"));
        return Err(format!("the flags changed{}", added.chain(removed).collect::<String>()));
    }
    if record.header.as_ref() != header.map(|header| &header.signature) {
        return Err("the precompiled header changed".into());
    }
    for (input, digest) in &record.inputs {
        if digest.as_ref().is_some_and(|digest| *digest != context.ledger.contents(input)) {
            return Err(format!("{} changed", context.project.relative(input)));
        }
    }
    let include_candidates = include_candidates(context, step, header, &record);
    if let Some(file) = include_candidates.symmetric_difference(&record.include_candidates).next() {
        return Err(format!("{} was added or removed", context.project.relative(file)));
    }
    if context.ledger.observe(Aspect::Product, &step.output) != record.output {
        return Err("its output is missing or damaged".into());
    }
    if record.flags != flags {
        record.flags = flags;
        save(step, &record).map_err(|error| format!("{error:#}"))?;
    }
    Ok(record)
}

/// Whether the step's flags would give the output that those of its record gave.
fn means_the_same(context: &Context, step: &Step, header: Option<&Header>, record: &Record) -> bool {
    let parse = |words: &[String]| Flags::parse(words, step.compiler.platform.dialect, context.root());
    let read = record.inputs.iter().chain(header.iter().flat_map(|header| &header.record.inputs));
    let all: Vec<_> = read.map(|(input, _)| input.as_path()).collect();
    let own = all.iter().copied().filter(|input| is_own(context, step, input)).collect();
    unused_flags::mean_the_same(&parse(&record.flags), &parse(&flag_words(context, step)), &Inputs { all, own })
}

fn save(step: &Step, record: &Record) -> Result<()> {
    write_atomically(&record_path(&step.output), serde_json::to_vec(record)?)
}

/// For a step that has just succeeded, whose compiler began at `start`.
pub fn record(
    context: &Context,
    step: &Step,
    header: Option<&Header>,
    inputs: BTreeSet<Utf8PathBuf>,
    start: SystemTime,
) -> Result<Record> {
    let ledger = &context.ledger;
    let with_digest = |input: Utf8PathBuf| {
        let observe = || ledger.observe_as_of(start, Aspect::Contents, input.as_str()).unwrap_or("unsteady".into());
        let digest = if is_in_cache(context, &input) { None } else { Some(observe()) };
        (input, digest)
    };
    let own_inputs: Vec<_> = inputs.iter().filter(|input| is_own(context, step, input)).collect();
    let unlisted = unlisted_inputs::of(context, step, &own_inputs);
    let mut record = Record {
        compiler: step.compiler.identity.clone(),
        flags: flag_words(context, step),
        header: header.map(|header| header.signature.clone()),
        optional_headers: own_inputs.iter().flat_map(|input| optional_headers(&ledger.text(input))).collect(),
        inputs: inputs.into_iter().chain(unlisted).map(with_digest).collect(),
        include_candidates: BTreeSet::new(),
        output: ledger.observe(Aspect::Product, &step.output),
        wanted_classes: if step.kind == Kind::Header { Vec::new() } else { symbols::wanted_classes(&step.output)? },
    };
    record.include_candidates = include_candidates(context, step, header, &record);
    save(step, &record)?;
    Ok(record)
}

/// The files that `object` was compiled from.
pub fn inputs_of(object: &Utf8Path) -> Option<Vec<Utf8PathBuf>> {
    Some(disk::read_json::<Record>(&record_path(object))?.inputs.into_iter().map(|(input, _)| input).collect())
}

fn record_path(output: &Utf8Path) -> Utf8PathBuf {
    format!("{output}.json").into()
}

fn flag_words(context: &Context, step: &Step) -> Vec<String> {
    step.flags.words(step.compiler.platform.dialect, if step.is_shared { &context.shared.dir } else { context.root() })
}

fn is_in_cache(context: &Context, path: &Utf8Path) -> bool {
    is_below(path, &context.shared.dir)
}

/// Like `Path::starts_with` for paths that are spelled alike, and much faster.
fn is_below(path: &Utf8Path, dir: &Utf8Path) -> bool {
    let rest = path.as_str().strip_prefix(dir.as_str().trim_end_matches(std::path::is_separator));
    rest.is_some_and(|rest| rest.chars().next().is_none_or(std::path::is_separator))
}

/// Whether a file is the project's, rather than the system's or a cached one.
fn is_own(context: &Context, step: &Step, file: &Utf8Path) -> bool {
    let mut dirs = step.flags.own_dirs().map(Utf8PathBuf::as_path).chain(step.source.parent()).chain([context.root()]);
    !is_in_cache(context, file) && dirs.any(|dir| is_below(file, dir))
}

fn optional_headers(text: &str) -> Vec<String> {
    static QUESTION: LazyLock<Regex> = LazyLock::new(|| pattern(r#"__has_include *\( *["<]([^">]+)"#));
    if !text.contains("__has_include") {
        return Vec::new();
    }
    QUESTION.captures_iter(text).map(|found| found[1].to_owned()).collect()
}

/// Compilers do not say how an include was spelled, so every ending of each header's path counts as a spelling.
fn include_candidates(
    context: &Context,
    step: &Step,
    header: Option<&Header>,
    record: &Record,
) -> BTreeSet<Utf8PathBuf> {
    let includers = record.inputs.iter().filter(|(input, _)| is_own(context, step, input));
    let searched = step.flags.search_dirs().map(Utf8PathBuf::as_path).filter(|dir| !is_in_cache(context, dir));
    let dirs: BTreeSet<_> = includers.filter_map(|(input, _)| input.parent()).chain(searched).collect();
    let listings: Vec<_> = dirs.into_iter().map(|dir| (dir, context.ledger.listing(dir))).collect();
    let mut found = BTreeSet::new();
    for (input, _) in record.inputs.iter().chain(header.iter().flat_map(|header| &header.record.inputs)) {
        let mut spelling = input.as_str();
        while let Some(separator) = spelling.bytes().position(|byte| byte == b'/' || byte == b'\\') {
            spelling = &spelling[separator + 1..];
            let first_name = spelling.bytes().position(|byte| byte == b'/' || byte == b'\\');
            let first_name = &spelling[..first_name.unwrap_or(spelling.len())];
            let likely = listings.iter().filter(|(_, listing)| listing.has(first_name));
            found.extend(likely.filter_map(|(dir, _)| sources::find_in(&context.ledger, dir, spelling)));
        }
    }
    for name in &record.optional_headers {
        found.extend(listings.iter().filter_map(|(dir, _)| sources::find_in(&context.ledger, dir, name)));
    }
    found
}

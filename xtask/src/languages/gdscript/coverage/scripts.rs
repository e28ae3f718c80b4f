//! GDScript coverage: instruments the scripts in a run's overlay, and reads back what the engines counted.

use std::collections::BTreeMap;

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};
use rayon::prelude::*;

use super::instrument::probes;
use super::structure::Structure;
use crate::host::godot::syntax::Script;
use crate::host::scratch::Scratch;
use crate::host::stage::Overlay;
use crate::languages::gdscript::rewrite::tripwire;
use crate::languages::gdscript::staged_source;
use crate::model::coverage::{FileCoverage, Function};
use crate::model::host::Observer;
use crate::model::mutants::CountedStep;
use crate::model::paths::in_addon;
use crate::model::{embedded, status};

const COUNTERS: &str = concat!("res://", in_addon!("coverage_counters.gd"));
const OBSERVER: &str = concat!("res://", in_addon!("coverage_observer.gd"));
/// A counter's number is its file's index times this, plus its number within the file.
const COUNTERS_PER_FILE: usize = 1 << 20;

pub struct Instrumented {
    files: Vec<CountedScript>,
    hits_dir: Utf8PathBuf,
}

struct CountedScript {
    /// Its path in the Godot project.
    file: String,
    lines: Vec<u32>,
    structure: Structure,
}

impl Instrumented {
    /// `files` are relative to `godot_dir`.
    pub fn new(godot_dir: &Utf8Path, files: Vec<String>, overlay: &mut Overlay, scratch: &Scratch) -> Result<Self> {
        let instrument = |(index, file): (usize, String)| {
            let path = format!("res://{file}");
            let source = staged_source(overlay, godot_dir, &path).unwrap_or_default();
            let script = Script::parse(&source);
            let counted = probes(script.nodes());
            let lines = counted.keys().copied().chain(unreadable_lines(&script)).collect();
            if let Some(line) = script.first_error_line() {
                status::warning(format_args!("cannot parse {path}:{line}, so the function there counts as never run"));
            }
            let counters =
                counted.iter().flat_map(|(line, probe)| probe.edits(index * COUNTERS_PER_FILE + *line as usize));
            let (structure, conditions) = Structure::of(&script, index * COUNTERS_PER_FILE);
            let edits: Vec<_> = counters.chain(conditions).chain(tripwire(&script, &path)).collect();
            let text = if edits.is_empty() { None } else { Some((path, script.edited(edits))) };
            (CountedScript { file, lines, structure }, text)
        };
        let (files, texts): (Vec<_>, Vec<_>) = files.into_par_iter().enumerate().map(instrument).unzip();
        overlay.extend(texts.into_iter().flatten());
        overlay.insert(COUNTERS.into(), embedded::text("templates/coverage/counters.gd").into());
        overlay.insert(OBSERVER.into(), embedded::text("templates/coverage/observer.gd").into());
        Ok(Instrumented { files, hits_dir: scratch.directory("hits")? })
    }

    /// Makes the engines of a host that was staged with the overlay write their counts.
    pub fn observer(&self) -> Observer {
        Observer { script: OBSERVER, argument: self.hits_dir.to_string() }
    }

    /// The counts of each script, under its path in the Godot project. Every engine boots in the same way, so the boot
    /// counts once.
    pub fn totals(&self) -> Result<impl Iterator<Item = FileCoverage>> {
        let (mut boot, mut rest) = (BTreeMap::<usize, u64>::new(), BTreeMap::<usize, u64>::new());
        for step in self.steps()? {
            for (counter, count) in step.hits {
                if step.suite.is_empty() {
                    boot.entry(counter).and_modify(|most| *most = count.max(*most)).or_insert(count);
                } else {
                    *rest.entry(counter).or_default() += count;
                }
            }
        }
        Ok(self.files.iter().enumerate().map(move |(index, CountedScript { file, lines, structure })| {
            let count = |counter: usize| -> u64 {
                [&boot, &rest].iter().filter_map(|hits| hits.get(&(index * COUNTERS_PER_FILE + counter))).sum()
            };
            let mut counted = FileCoverage::new(file);
            counted.lines.extend(lines.iter().map(|&line| (line, count(line as usize))));
            for (line, counters) in &structure.decisions {
                counted.branches.entry(*line).or_default().extend(counters.iter().copied().map(count));
            }
            for (line, name, counter) in &structure.functions {
                counted.add_function(*line, Function { name: name.clone(), calls: count(*counter) });
            }
            counted
        }))
    }

    pub fn steps(&self) -> Result<Vec<CountedStep>> {
        let mut steps = Vec::new();
        for entry in self.hits_dir.read_dir_utf8()? {
            // An engine that was killed may have left half a line.
            let bytes = std::fs::read(entry?.path())?;
            steps.extend(
                bytes.split(|byte| *byte == b'\n').filter_map(|line| serde_json::from_slice::<CountedStep>(line).ok()),
            );
        }
        Ok(steps)
    }
}

/// The lines of code in what could not be parsed. Leaving them out would raise the percentage.
fn unreadable_lines(script: &Script) -> Vec<u32> {
    let mut lines = Vec::new();
    for error in script.errors() {
        let first = script.source[..error.start_byte()].matches('\n').count() as u32 + 1;
        let numbered = (first..).zip(script.text(error).lines().map(str::trim));
        lines.extend(numbered.filter(|(_, text)| !text.is_empty() && !text.starts_with('#')).map(|(line, _)| line));
    }
    lines
}

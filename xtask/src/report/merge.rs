//! Joins result files into one run, and refuses a set of shards that is not whole.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use camino::{Utf8Path, Utf8PathBuf};

use super::stored::ResultsFile;
use super::{json, junit};
use crate::model::results::{RunRecord, Shard, TestResult};

pub fn merge(paths: &[Utf8PathBuf]) -> Result<RunRecord> {
    let mut merged = RunRecord::default();
    let mut shards = Vec::new();
    let mut first_sources = BTreeMap::new();
    for path in paths {
        let mut record = read(path).with_context(|| format!("cannot read the results in {path}"))?;
        if let Some(shard) = &record.shard
            && !record.sources.is_empty()
        {
            let set = (shard.scheme.clone(), shard.count);
            let (sources, first) = first_sources.entry(set).or_insert((record.sources.clone(), path));
            ensure!(
                *sources == record.sources,
                "{first} and {path} were made from different sources, so they cannot be merged; run \
                 every shard again, on one commit or from one archive"
            );
        }
        shards.extend(record.shard.map(|shard| (shard, path.as_path())));
        merged.results.append(&mut record.results);
        // Most shards have the same things to say.
        record.messages.retain(|message| !merged.messages.contains(message));
        merged.messages.append(&mut record.messages);
        merged.duration += record.duration;
        merged.not_run += record.not_run;
        merged.interrupted |= record.interrupted;
    }
    shards.sort_by(|(a, _), (b, _)| a.engine.cmp(&b.engine));
    shards.chunk_by(|(a, _), (b, _)| a.engine == b.engine).try_for_each(check_shards)?;
    Ok(merged)
}

pub fn read(path: &Utf8Path) -> Result<RunRecord> {
    let text = std::fs::read_to_string(path)?;
    let text = text.trim_start_matches('\u{feff}').trim_start();
    let ResultsFile { mut record, declared_red } = match text.chars().next() {
        Some('{') => json::read(text)?,
        Some('<') => junit::read(text)?,
        _ => bail!("it is neither a --json file nor JUnit XML"),
    };
    if declared_red > 0 && !record.results.iter().any(TestResult::is_red) {
        let message = format!("the totals of {path} count failures that it does not list");
        record.results.push(TestResult::own_failure("unlisted_failures", message));
    }
    Ok(record)
}

fn check_shards(shards: &[(Shard, &Utf8Path)]) -> Result<()> {
    let mut sets: BTreeMap<_, BTreeMap<u32, &Utf8Path>> = BTreeMap::new();
    for (shard, path) in shards {
        let name = spelled(&shard.scheme, shard.index, shard.count);
        ensure!(shard.index < shard.count, "{path} claims to be {name}, which cannot exist");
        if let Some(first) = sets.entry((&shard.scheme, shard.count)).or_default().insert(shard.index, path) {
            bail!("{name} is given twice: as {first} and as {path}; pass each shard once");
        }
    }
    for ((scheme, count), present) in sets {
        let missing = (0..count).filter(|index| !present.contains_key(index));
        let names: Vec<_> = missing.take(20).map(|index| spelled(scheme, index, count)).collect();
        ensure!(
            names.is_empty(),
            "the results of {} are missing, so the run is not complete; pass the files of all {count} shards",
            names.join(", ")
        );
    }
    let mut firsts = BTreeMap::new();
    for (shard, path) in shards.iter().filter(|(shard, _)| !shard.division.is_empty()) {
        let (division, first) = firsts.entry((&shard.scheme, shard.count)).or_insert((&shard.division, path));
        ensure!(
            **division == shard.division,
            "{first} and {path} come from runs that selected or divided the tests differently, so some may never have \
             run; give every shard the same sources, filters and --balance file"
        );
    }
    Ok(())
}

/// As the flag that ran it was typed.
fn spelled(scheme: &str, index: u32, count: u32) -> String {
    match scheme {
        "shard" => format!("--shard {index}/{count}"),
        _ => format!("--partition {scheme}:{}/{count}", u64::from(index) + 1),
    }
}

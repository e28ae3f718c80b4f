//! Compiles only those of godot-cpp's thousand engine classes that some object needs.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use camino::Utf8PathBuf;

use super::link_inputs;
use super::schedule::{Object, Scheduler};
use super::shared::Shared;
use crate::host::disk::{self, write_atomically};
use crate::host::process::cores;
use crate::languages::cpp::plan::Library;
use crate::languages::cpp::shared_sources::cpp_files_in;
use crate::languages::cpp::symbols;
use crate::model::digest;

/// Less source than this compiles faster than a compiler starts.
const SMALLEST_BATCH_BYTES: u64 = 100_000;

/// Source files of classes that are compiled as one.
type Batch = BTreeSet<Utf8PathBuf>;

/// Adds batches to `objects` until none lacks an engine class.
pub fn add_needed(shared: &Shared, scheduler: &Scheduler, library: &Library, objects: &mut Vec<Object>) -> Result<()> {
    let Some(bindings) = shared.bindings else { return Ok(()) };
    let files = cpp_files_in(&bindings.tree.join("gen/src/classes"))?;
    let mut unbuilt: BTreeMap<_, _> =
        files.into_iter().map(|file| (file.file_stem().unwrap_or_default().replace('_', ""), file)).collect();
    let mut take = |classes: &[String]| -> Batch {
        classes.iter().filter_map(|class| unbuilt.remove(&class.to_lowercase().replace('_', ""))).collect()
    };
    let mut from_archives = Vec::new();
    for archive in link_inputs::named(shared.context, library)
        .iter()
        .filter(|file| matches!(file.extension(), Some("a" | "lib" | "o" | "os")))
    {
        from_archives.extend(symbols::wanted_classes(archive)?);
    }
    let batches_dir = shared.dir.join("batches");
    let entries = batches_dir.read_dir_utf8().into_iter().flatten().flatten();
    let mut known: Vec<Batch> = entries.filter_map(|entry| disk::read_json(entry.path())).collect();
    known.sort_by(|a, b| b.len().cmp(&a.len()).then(a.cmp(b)));

    let mut examined = 0;
    loop {
        // What godot-cpp and the framework need is the same in every project, so it gets batches of its own.
        let wanted_by = |is_shared: bool| -> Vec<String> {
            let objects = objects[examined..].iter().filter(|object| object.is_shared == is_shared);
            objects.flat_map(|object| object.wanted_classes.clone()).collect()
        };
        let common = take(&wanted_by(true));
        let own = take(&[wanted_by(false), std::mem::take(&mut from_archives)].concat());
        let parts = if common.is_empty() || own.is_empty() { cores() } else { cores().max(2) - 1 };
        let batches = [into_batches(common, &known, parts), into_batches(own, &known, cores())].concat();
        if batches.is_empty() {
            return Ok(());
        }
        let step = |batch: &Batch| {
            let names: Vec<_> = batch.iter().filter_map(|file| file.file_stem()).collect();
            shared.unity(&format!("the bindings of {}", names.join(", ")), &Vec::from_iter(batch.iter().cloned()))
        };
        examined = objects.len();
        objects.extend(scheduler.run(batches.iter().map(step).collect::<Result<_>>()?)?);
        for batch in batches.iter().filter(|batch| !known.contains(batch)) {
            let file = batches_dir.join(format!("{}.json", digest::name_for(batch)));
            write_atomically(&file, serde_json::to_vec(batch)?)?;
        }
    }
}

/// Exactly the `wanted` files: in batches that were built before where they fit, the rest in up to `parts` new ones.
fn into_batches(mut wanted: Batch, known: &[Batch], parts: usize) -> Vec<Batch> {
    let mut batches = Vec::new();
    for batch in known {
        if !batch.is_empty() && batch.is_subset(&wanted) {
            wanted.retain(|file| !batch.contains(file));
            batches.push(batch.clone());
        }
    }
    let mut sized: Vec<_> =
        wanted.into_iter().map(|file| (file.metadata().map_or(0, |found| found.len()), file)).collect();
    sized.sort_by(|a, b| b.cmp(a));
    let total: u64 = sized.iter().map(|(size, _)| size).sum();
    let mut new = vec![(0, Batch::new()); ((total / SMALLEST_BATCH_BYTES) as usize).clamp(1, parts)];
    for (size, file) in sized {
        let lightest = new.iter_mut().min_by_key(|(weight, _)| *weight).expect("there is at least one");
        lightest.0 += size;
        lightest.1.insert(file);
    }
    batches.extend(new.into_iter().map(|(_, batch)| batch).filter(|batch| !batch.is_empty()));
    batches
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_batches_are_reused_only_when_all_their_classes_are_wanted() {
        let batch = |names: &[&str]| names.iter().map(Utf8PathBuf::from).collect::<Batch>();
        let known = [batch(&["node", "timer"]), batch(&["node", "object"]), batch(&["object"])];
        let batches = into_batches(batch(&["node", "object", "image"]), &known, 2);
        assert_eq!(batches, [batch(&["node", "object"]), batch(&["image"])]);
    }
}

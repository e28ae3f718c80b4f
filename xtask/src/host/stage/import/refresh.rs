//! Brings the records in line with the project, as far as that takes no importer.

use std::collections::{BTreeSet, HashSet};

use rayon::prelude::*;

use super::Update;
use super::assets::{Sidecar, digest, sidecar_of};
use super::editor::Proof;
use super::ledger::{Fingerprint, Record, State};
use super::reads::Read;
use crate::host::stamp;

impl Update<'_, '_> {
    /// Gives each of the sorted `assets` a record. False if the ledger is as it was.
    pub(super) fn refresh(&mut self, assets: &[&str]) -> bool {
        let (changed_reads, has_new_fingerprints) = self.refresh_fingerprints();
        let records = &self.imports.ledger.assets;
        let gone: Vec<_> = records.keys().filter(|it| assets.binary_search(&it.as_str()).is_err()).cloned().collect();
        let mut changed: Vec<_> =
            assets.par_iter().filter_map(|asset| Some((*asset, self.examine(asset, &changed_reads)?))).collect();
        let mut has_changed = has_new_fingerprints || !gone.is_empty() || !changed.is_empty();

        let outdated = changed.iter().filter(|(_, record)| record.state != State::Imported).map(|(asset, _)| *asset);
        let mut overwritten = BTreeSet::new();
        for asset in outdated.chain(gone.iter().map(String::as_str)) {
            overwritten.extend(self.discard(asset));
        }
        // Such as a texture that a model's import had extracted anew.
        for asset in overwritten.iter().filter_map(|file| Some(assets[assets.binary_search(&file.as_str()).ok()?])) {
            self.discard(asset);
            changed.retain(|(other, _)| *other != asset);
            changed.extend(self.examine(asset, &changed_reads).map(|record| (asset, record)));
        }
        self.imports.ledger.assets.extend(changed.into_iter().map(|(asset, record)| (asset.to_owned(), record)));

        // The editor may have been at work since the last run.
        let waiting = self.imports.ledger.assets.par_iter().filter(|(_, record)| record.state != State::Imported);
        let take = |(asset, record): (&String, &Record)| {
            let taken = self.take_from_editor(asset, self.users_sidecar(asset)?, record, Proof::required_for(asset))?;
            Some((asset.clone(), taken))
        };
        let taken: Vec<_> = waiting.filter_map(take).collect();
        has_changed |= !taken.is_empty();
        for output in taken.iter().flat_map(|(_, record)| &record.outputs) {
            self.imports.ledger.products.remove(output);
        }
        self.imports.ledger.assets.extend(taken);
        if has_changed {
            self.drop_unclaimed_products();
        }
        has_changed
    }

    /// Gives each read of a record a fingerprint, and drops the other fingerprints.
    pub(super) fn track_reads(&mut self) {
        let ledger = &mut self.imports.ledger;
        let mut untracked: BTreeSet<_> = ledger.assets.values().flat_map(|record| &record.reads).collect();
        ledger.reads.retain(|(read, _)| untracked.remove(read));
        let fingerprint = |read| Fingerprint::of(self.imports.tree.dir, &self.finder.files(read), None);
        ledger.reads.par_extend(untracked.into_par_iter().map(|read| (read.clone(), fingerprint(read))));
    }

    pub(super) fn users_sidecar(&self, asset: &str) -> Option<Sidecar> {
        Sidecar::read(&self.imports.tree.dir.join(sidecar_of(asset)))
    }

    /// The reads whose contents have changed, and whether any fingerprint has.
    fn refresh_fingerprints(&mut self) -> (HashSet<Read>, bool) {
        let dir = self.imports.tree.dir;
        let refresh = |(read, known): &mut (Read, Fingerprint)| {
            let now = Fingerprint::of(dir, &self.finder.files(read), Some(known));
            let earlier = std::mem::replace(known, now);
            if earlier == *known { None } else { Some((read.clone(), earlier.contents != known.contents)) }
        };
        let touched: Vec<_> = self.imports.ledger.reads.par_iter_mut().filter_map(refresh).collect();
        let is_any_touched = !touched.is_empty();
        (touched.into_iter().filter(|(_, has_changed)| *has_changed).map(|(read, _)| read).collect(), is_any_touched)
    }

    /// The asset's new record, unless the one that it has still holds.
    fn examine(&self, asset: &str, changed_reads: &HashSet<Read>) -> Option<Record> {
        let dir = self.imports.tree.dir;
        let inputs = [dir.join(asset), dir.join(sidecar_of(asset))];
        let stamp = stamp::of_assets(&inputs);
        let is_untouched = |record: &Record| stamp.is_some() && record.stamp == stamp;
        let earlier = self.imports.ledger.assets.get(asset);
        let is_intact = |record: &Record| {
            // Outputs that were imported without the extensions may be wrong, so they serve one run only.
            let is_makeshift = record.state != State::Imported && !record.outputs.is_empty();
            !is_makeshift
                && !record.reads.iter().any(|read| changed_reads.contains(read))
                && self.imports.has_outputs(record)
        };
        let digests = match earlier {
            Some(earlier) if is_untouched(earlier) && is_intact(earlier) => return None,
            Some(earlier) if is_untouched(earlier) => earlier.digests.clone(),
            _ => inputs.each_ref().map(|path| digest(path)),
        };
        if let Some(same) = earlier.filter(|earlier| earlier.digests == digests && is_intact(earlier)) {
            return Some(Record { stamp, ..same.clone() });
        }
        let record = Record { stamp, digests, ..Record::default() };
        Some(match self.users_sidecar(asset) {
            Some(sidecar) if sidecar.is_exempt() => Record { state: State::Imported, uid: sidecar.uid, ..record },
            sidecar => Record { reads: self.finder.reads_of(asset, sidecar.as_ref()), ..record },
        })
    }

    /// Removes the asset's record and results, so that no test can load them. Returns the files that it had replaced.
    fn discard(&mut self, asset: &str) -> Vec<String> {
        let imports = &mut *self.imports;
        let Record { mut outputs, digests: [_, earlier_sidecar], .. } =
            imports.ledger.assets.remove(asset).unwrap_or_default();
        for name in outputs.iter().filter_map(|output| imports.imported_name(output)) {
            imports.remove_imported(name);
        }
        // Where the user never had an `.import` file, ours stays, so that the asset keeps its uid.
        if earlier_sidecar.is_some() || imports.tree.has(&sidecar_of(asset)) {
            imports.ledger.products.remove(&sidecar_of(asset));
        }
        outputs.retain(|output| imports.ledger.products.contains(output));
        outputs
    }

    fn drop_unclaimed_products(&mut self) {
        let ledger = &mut self.imports.ledger;
        let claimed: HashSet<_> = ledger.assets.values().flat_map(|record| &record.outputs).collect();
        let is_sidecar =
            |product: &str| product.strip_suffix(".import").is_some_and(|it| ledger.assets.contains_key(it));
        ledger.products.retain(|product| claimed.contains(product) || is_sidecar(product));
    }
}

//! Runs the engine's importer, and takes its results into the cache.

use std::collections::BTreeMap;
use std::fs;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, bail, ensure};
use camino::Utf8Path;

use super::assets::{self, Sidecar, checksum_file, sidecar_of};
use super::ledger::State;
use super::mirror::Company;
use super::reads::Read;
use super::{IMPORTED, Update};
use crate::host::disk::write_atomically;
use crate::host::engine::Engine;
use crate::host::godot::{Scope, walk};
use crate::host::interrupt;
use crate::host::scratch::Scratch;
use crate::host::stage::separate_dlls;
use crate::host::stage::view::View;
use crate::model::exit::Interrupted;
use crate::model::status;

const TIMEOUT_VARIABLE: &str = "GDEXTEST_IMPORT_TIMEOUT";
const BASE_TIMEOUT: Duration = Duration::from_secs(180);
const TIMEOUT_PER_ASSET: Duration = Duration::from_secs(5);
/// The editor may save such a file of its own accord, which is no result of an import.
const NEVER_PRODUCTS: [&str; 4] = [".uid", ".gd", ".godot", ".gdextension"];

/// The size and modification time of each file, which show what the importer wrote.
type Versions = BTreeMap<String, (u64, Option<SystemTime>)>;

impl Update<'_, '_> {
    pub(super) fn run_importer(&mut self, engine: &Engine, view: &View, stale: &[&str]) -> Result<()> {
        let is_new = |asset: &&&str| self.imports.ledger.assets[**asset].state != State::Refused;
        match Vec::from_iter(stale.iter().filter(is_new))[..] {
            [] => status::note("importing again what the engine could not import last time"),
            [only] => status::note(format_args!("importing res://{only}")),
            ref new => status::note(format_args!("importing {} assets", new.len())),
        }
        let room = self.imports.cache.join("mirror");
        let outcome = self.import_in(&room, engine, view, stale);
        let _ = fs::remove_dir_all(&room);
        outcome
    }

    fn import_in(&mut self, room: &Utf8Path, engine: &Engine, view: &View, stale: &[&str]) -> Result<()> {
        // Both attempts write to it.
        let log = &self.imports.cache.join("import.log");
        let output = fs::File::create(log).with_context(|| format!("cannot write {log}"))?;
        for company in [Company::Everyone, Company::ImportersOnly] {
            let mirror = self.create_mirror(room, view, stale, company)?;
            let before = versions(&mirror);
            let mishap = launch(engine, &mirror, &output, timeout(stale.len())?)?;
            ensure!(!interrupt::requested(), Interrupted);
            let results: Vec<_> = stale.iter().map(|asset| self.result(&mirror, asset)).collect();
            // The editor may crash or hang on its way out, after its work is done.
            match mishap {
                Some(mishap) if results.iter().any(Option::is_none) && company == Company::Everyone => {
                    status::warning(format_args!(
                        "the engine's importer {mishap}, so it starts again without extensions and autoloads; its \
                         output is in {log}"
                    ));
                }
                Some(mishap) if results.iter().any(Option::is_none) => bail!(
                    "the engine's importer {mishap}; its output is in {log}. --no-auto-import runs the tests without it"
                ),
                _ => {
                    let mut imported = Vec::new();
                    for (asset, result) in stale.iter().zip(results) {
                        if self.record_result(asset, result, company) {
                            imported.push(*asset);
                        } else if !self.fall_back_on_editor(asset) {
                            status::warning(format_args!(
                                "the engine could not import res://{asset}; its output is in {log}"
                            ));
                        }
                    }
                    return self.keep_products(&mirror, &before, &imported);
                }
            }
        }
        Ok(())
    }

    /// None if the importer did not get to the end of the asset.
    fn result(&self, mirror: &Utf8Path, asset: &str) -> Option<Sidecar> {
        let sidecar = Sidecar::read(&mirror.join(sidecar_of(asset)))?;
        let has_checksums = self.imports.cache.join(IMPORTED).join(checksum_file(asset)).exists();
        let is_done = has_checksums && sidecar.outputs.iter().all(|file| mirror.join(file).exists());
        // A bitmap font's importer exempts the font's pages.
        if is_done || sidecar.is_invalid || sidecar.is_exempt() { Some(sidecar) } else { None }
    }

    /// False if the import failed.
    fn record_result(&mut self, asset: &str, result: Option<Sidecar>, company: Company) -> bool {
        let is_own_kind = assets::is_built_in_kind(asset) || self.imports.tree.has(&sidecar_of(asset));
        let runs_code = self.runs_code(asset);
        let record = self.imports.ledger.assets.get_mut(asset).expect("every asset has a record");
        let is_reliable = company == Company::Everyone || !(runs_code || assets::is_model(asset));
        let (state, has_succeeded) = match result {
            Some(sidecar) if sidecar.is_invalid => (if runs_code { State::Pending } else { State::Refused }, false),
            Some(Sidecar { uid, outputs, .. }) => {
                (record.uid, record.outputs) = (uid, outputs);
                (State::Imported, true)
            }
            None if is_own_kind => (State::Pending, false),
            // No importer takes this file after all.
            None => (State::Imported, true),
        };
        record.state = if is_reliable { state } else { State::Pending };
        has_succeeded
    }

    /// Keeps what the importer wrote beside the assets.
    fn keep_products(&mut self, mirror: &Utf8Path, before: &Versions, imported: &[&str]) -> Result<()> {
        let tree = self.imports.tree;
        for (file, now) in versions(mirror) {
            if before.get(&file) == Some(&now) || NEVER_PRODUCTS.iter().any(|suffix| file.ends_with(suffix)) {
                continue;
            }
            let path = mirror.join(&file);
            let is_sidecar = file.strip_suffix(".import").is_some_and(|asset| tree.has(asset));
            let makers = if is_sidecar { Vec::new() } else { self.makers_of(&file, imported) };
            let is_wanted =
                if is_sidecar { Sidecar::read(&path).is_some_and(|it| !it.is_invalid) } else { !makers.is_empty() };
            for maker in makers {
                let record = self.imports.ledger.assets.get_mut(maker).expect("every asset has a record");
                if !record.outputs.contains(&file) {
                    record.outputs.push(file.clone());
                }
                // Ours must not hide a file that the user puts there later.
                record.reads.insert(Read::File(file.clone()));
            }
            let contents = fs::read(&path).with_context(|| format!("cannot read {path}"))?;
            if is_wanted && fs::read(tree.dir.join(&file)).ok().as_ref() != Some(&contents) {
                write_atomically(&self.imports.product_path(&file), &contents)?;
                self.imports.ledger.products.insert(file);
            } else {
                self.imports.ledger.products.remove(&file);
            }
        }
        Ok(())
    }

    /// The assets whose import may have written `file`.
    fn makers_of<'s>(&self, file: &str, imported: &[&'s str]) -> Vec<&'s str> {
        let read = Read::File(file.trim_end_matches(".import").into());
        let leads_to_it = |asset: &&str| {
            let record = &self.imports.ledger.assets[*asset];
            // The engine names an extracted texture after its model.
            let is_extracted = file.starts_with(assets::without_suffix(asset)) && assets::is_model(asset);
            is_extracted || record.reads.contains(&read) || record.outputs.iter().any(|output| output == file)
        };
        let makers: Vec<_> = imported.iter().copied().filter(leads_to_it).collect();
        if makers.is_empty() {
            imported.iter().copied().filter(|asset| self.runs_code(asset)).collect()
        } else {
            makers
        }
    }
}

fn versions(dir: &Utf8Path) -> Versions {
    let describe =
        |file: String| dir.join(&file).metadata().ok().map(|found| (file, (found.len(), found.modified().ok())));
    walk(dir, Scope::Everything).into_iter().filter_map(describe).collect()
}

fn timeout(asset_count: usize) -> Result<Duration> {
    let Ok(text) = std::env::var(TIMEOUT_VARIABLE) else {
        return Ok(BASE_TIMEOUT + TIMEOUT_PER_ASSET * asset_count as u32);
    };
    let seconds = text.parse().with_context(|| format!("{TIMEOUT_VARIABLE} is `{text}`, not a number of seconds"))?;
    Ok(Duration::from_secs(seconds))
}

/// Says what went wrong if the engine did not end normally.
fn launch(engine: &Engine, project: &Utf8Path, output: &fs::File, limit: Duration) -> Result<Option<String>> {
    // Port 0 is any free one, which leaves the usual ports to an open editor.
    let arguments = ["--import", "--lsp-port", "0", "--dap-port", "0", "--path", project.as_str()];
    // An engine whose environment names a scratch directory ends with the tool, however that ends.
    let scratch = Scratch::create()?;
    if cfg!(windows) {
        separate_dlls(project, &engine.features(), &scratch.directory("libraries")?)?;
    }
    let status = engine.run_headless(&arguments, &scratch.directory("import")?, output, limit)?;
    Ok(match status {
        Some(status) if status.success() => None,
        Some(status) => Some(format!("failed ({status})")),
        None => Some(format!("timed out after {} s ({TIMEOUT_VARIABLE} sets the limit)", limit.as_secs())),
    })
}

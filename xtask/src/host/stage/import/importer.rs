//! Runs the engine's importer, and takes its results into the cache.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use camino::Utf8Path;

use super::assets::{self, Sidecar, checksum_file, sidecar_of};
use super::ledger::State;
use super::mirror::LoadedCode;
use super::reads::Read;
use super::{IMPORTED, Update};
use crate::host::disk::{self, write_atomically};
use crate::host::engine::Engine;
use crate::host::godot::{Scope, walk};
use crate::host::interrupt;
use crate::host::scratch::Scratch;
use crate::host::stage::separate_dlls;
use crate::host::stage::view::{View, hard_link_or_copy};
use crate::model::exit::Interrupted;
use crate::model::status;

const TIMEOUT_VARIABLE: &str = "GDEXTEST_IMPORT_TIMEOUT";
const BASE_TIMEOUT: Duration = Duration::from_secs(180);
const TIMEOUT_PER_ASSET: Duration = Duration::from_secs(5);
/// The editor may save such a file of its own accord, which is no result of an import.
const NEVER_PRODUCTS: [&str; 4] = [".uid", ".gd", ".godot", ".gdextension"];

/// The size and modification time of each file, which show what the importer wrote.
type Versions = BTreeMap<String, Option<disk::Stamp>>;

impl Update<'_, '_> {
    pub(super) fn run_importer(&mut self, engine: &Engine, view: &View, stale: Vec<&str>) -> Result<()> {
        // Otherwise Ctrl-C would end the tool before it has saved what is finished.
        interrupt::listen();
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

    fn import_in(&mut self, room: &Utf8Path, engine: &Engine, view: &View, mut stale: Vec<&str>) -> Result<()> {
        // Both attempts write to it.
        let log = &self.imports.cache.join("import.log");
        let output = fs::File::create(log).with_context(|| format!("cannot write {log}"))?;
        let mut loaded = LoadedCode::All;
        loop {
            let mirror = self.create_mirror(room, view, &stale, loaded)?;
            let before = versions(&mirror);
            let mishap = launch(engine, &mirror, &output, timeout(stale.len())?)?;
            self.collect_outputs(&mirror)?;
            let written = written_since(&before, &mirror);

            // The editor may crash or hang on its way out, after its work is done.
            let is_done = || stale.iter().all(|asset| self.result(&mirror, asset).is_some());
            let mishap = match mishap {
                Some(mishap) if interrupt::requested() || !is_done() => mishap,
                _ => return self.keep_all(&mirror, written, &stale, loaded, log),
            };
            self.keep_finished(&mirror, written, &stale, loaded)?;
            ensure!(!interrupt::requested(), Interrupted);
            ensure!(
                loaded == LoadedCode::All,
                "the engine's importer {mishap}; its output is in {log}. --no-auto-import runs the tests without it"
            );
            status::warning(format_args!(
                "the engine's importer {mishap}, so it goes on without extensions and autoloads; its output is in {log}"
            ));
            stale.retain(|asset| self.imports.ledger.assets[*asset].state != State::Imported);
            loaded = LoadedCode::ImportersOnly;
        }
    }

    /// The importer normally writes into the cache through a link. On a drive without junctions it got a copy instead.
    fn collect_outputs(&self, mirror: &Utf8Path) -> Result<()> {
        let outputs = mirror.join(self.imports.tree.data_folder()).join(IMPORTED);
        let cached = self.imports.cache.join(IMPORTED);
        if disk::is_same_file(&outputs, &cached) {
            return Ok(());
        }
        for file in outputs.read_dir().into_iter().flatten().flatten() {
            hard_link_or_copy(&file.path(), &cached.as_std_path().join(file.file_name()))
                .with_context(|| format!("cannot copy {} to {cached}", file.path().display()))?;
        }
        Ok(())
    }

    fn keep_all(
        &mut self,
        mirror: &Utf8Path,
        written: Vec<String>,
        stale: &[&str],
        loaded: LoadedCode,
        log: &Utf8Path,
    ) -> Result<()> {
        let mut imported = Vec::new();
        for &asset in stale {
            if self.record_result(asset, self.result(mirror, asset), loaded) {
                imported.push(asset);
            } else if !self.fall_back_on_editor(asset) {
                status::warning(format_args!("the engine could not import res://{asset}; its output is in {log}"));
            }
        }
        self.keep_products(mirror, written, &imported)
    }

    /// Saves the work of an importer that was cut short. Any file that it wrote beside the assets may be incomplete, so
    /// an asset is kept only if it has nothing to do with those.
    fn keep_finished(
        &mut self,
        mirror: &Utf8Path,
        written: Vec<String>,
        stale: &[&str],
        loaded: LoadedCode,
    ) -> Result<()> {
        let (mut sidecars, in_doubt): (Vec<_>, Vec<_>) = written.into_iter().partition(|it| it.ends_with(".import"));
        let mut finished = HashSet::new();
        for &asset in stale.iter().filter(|asset| !in_doubt.iter().any(|file| file == *asset)) {
            let Some(sidecar) = self.result(mirror, asset) else { continue };
            finished.insert(sidecar_of(asset));
            let is_involved = |file: &String| sidecar.outputs.contains(file) || self.may_have_written(asset, file);
            if !self.runs_code(asset) && !in_doubt.iter().any(is_involved) {
                self.record_result(asset, Some(sidecar), loaded);
            }
        }
        // Also those of the assets that will be imported again, because the kept ones may name their uids.
        sidecars.retain(|sidecar| finished.contains(sidecar));
        self.keep_products(mirror, sidecars, &[])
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
    fn record_result(&mut self, asset: &str, result: Option<Sidecar>, loaded: LoadedCode) -> bool {
        let is_own_kind = assets::is_built_in_kind(asset) || self.imports.tree.has(&sidecar_of(asset));
        let runs_code = self.runs_code(asset);
        let record = self.imports.ledger.assets.get_mut(asset).expect("every asset has a record");
        let is_reliable = loaded == LoadedCode::All || !(runs_code || assets::is_model(asset));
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

    /// Keeps those of the `written` files that belong to an asset, and saves the ledger.
    fn keep_products(&mut self, mirror: &Utf8Path, written: Vec<String>, imported: &[&str]) -> Result<()> {
        let tree = self.imports.tree;
        for file in written {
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
        self.save()
    }

    /// The assets whose import may have written `file`.
    fn makers_of<'s>(&self, file: &str, imported: &[&'s str]) -> Vec<&'s str> {
        let makers: Vec<_> = imported.iter().copied().filter(|asset| self.may_have_written(asset, file)).collect();
        if makers.is_empty() {
            imported.iter().copied().filter(|asset| self.runs_code(asset)).collect()
        } else {
            makers
        }
    }

    fn may_have_written(&self, asset: &str, file: &str) -> bool {
        let record = &self.imports.ledger.assets[asset];
        // The engine names an extracted texture after its model.
        let is_extracted = file.starts_with(assets::without_suffix(asset)) && assets::is_model(asset);
        is_extracted
            || record.reads.contains(&Read::File(file.trim_end_matches(".import").into()))
            || record.outputs.iter().any(|output| output == file)
    }
}

fn written_since(before: &Versions, mirror: &Utf8Path) -> Vec<String> {
    let mut files = versions(mirror);
    files.retain(|file, now| before.get(file) != Some(now) && !NEVER_PRODUCTS.iter().any(|end| file.ends_with(end)));
    files.into_keys().collect()
}

fn versions(dir: &Utf8Path) -> Versions {
    walk(dir, Scope::Everything).into_iter().map(|file| (file.clone(), disk::stamp_of(&dir.join(file)))).collect()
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

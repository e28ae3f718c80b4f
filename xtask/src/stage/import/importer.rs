//! Runs the engine's importer in a mirror of the project, so that it writes nothing among the user's files.

use std::fs;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use camino::Utf8Path;

use super::assets::{Sidecar, checksum_file, sidecar_of};
use super::ledger::Record;
use super::{IMPORTED, Imports};
use crate::disk::write_atomically;
use crate::engine::Engine;
use crate::godot::{Scope, Value, walk};
use crate::run::{Scratch, hermetic_environment, interrupt, run_with_timeout};
use crate::stage::tree::SETTINGS_FILE;
use crate::stage::view::{Content, View};
use crate::status;

const ATTEMPTS: usize = 2;
const TIMEOUT_VARIABLE: &str = "GDEXTEST_IMPORT_TIMEOUT";
const BASE_TIMEOUT: Duration = Duration::from_secs(180);
const TIMEOUT_PER_ASSET: Duration = Duration::from_secs(5);

/// Whether the importer may write over such a file, which therefore cannot be a link.
pub fn rewrites(file: &str) -> bool {
    [".import", ".uid", ".translation"].iter().any(|suffix| file.ends_with(suffix))
}

impl Imports<'_> {
    pub(super) fn run_importer(&mut self, engine: &Engine, view: &View, stale: Vec<(&str, Record)>) -> Result<()> {
        match &stale[..] {
            [(only, _)] => status::note(format_args!("importing res://{only}")),
            _ => status::note(format_args!("importing {} assets", stale.len())),
        }
        // Beside the project, where hard links work. A killed run may have left the last one.
        let mirror = self.cache.join("mirror");
        let _ = fs::remove_dir_all(&mirror);
        self.mirror(view)?.create(Some(self.tree.dir), &mirror)?;
        let checksums = |asset: &str| self.cache.join(IMPORTED).join(checksum_file(asset));
        for (asset, _) in &stale {
            // Without them the engine imports the asset, even if only its options have changed.
            let _ = fs::remove_file(checksums(asset));
        }
        let before = walk(&mirror, Scope::Everything);

        let log = self.cache.join("import.log");
        let outcome = |asset: &str| {
            let sidecar = Sidecar::read(&mirror.join(sidecar_of(asset)))?;
            let is_done = checksums(asset).exists() && sidecar.outputs.iter().all(|file| mirror.join(file).exists());
            Some(sidecar).filter(|sidecar| is_done || sidecar.is_invalid)
        };
        for attempt in 1..=ATTEMPTS {
            let mishap = launch(engine, &mirror, &log, timeout(stale.len())?)?;
            ensure!(!interrupt::requested(), "interrupted");
            // The editor may crash or hang on its way out, after its work is done.
            if stale.iter().all(|(asset, _)| outcome(asset).is_some()) {
                break;
            }
            if let (ATTEMPTS, Some(mishap)) = (attempt, mishap) {
                bail!(
                    "the engine's importer {mishap}; its output is in {log}. --no-auto-import runs the tests without it"
                );
            }
        }

        let mut records = Vec::new();
        for (asset, record) in stale {
            let sidecar = outcome(asset).filter(|sidecar| !sidecar.is_invalid);
            if sidecar.is_none() {
                status::warning(format_args!("the engine could not import res://{asset}; its output is in {log}"));
            }
            let (uid, outputs) = sidecar.map(|sidecar| (sidecar.uid, sidecar.outputs)).unwrap_or_default();
            records.push((asset.to_owned(), Record { uid, outputs, ..record }));
        }
        self.ledger.assets.extend(records);
        self.keep_products(&mirror, &before)?;
        fs::remove_dir_all(&mirror).with_context(|| format!("cannot remove {mirror}"))
    }

    /// Unlike a run's view, this has a real folder wherever the importer may write.
    fn mirror(&self, view: &View) -> Result<View> {
        let copy = |path: &Utf8Path| fs::read(path).map(Content::Bytes).with_context(|| format!("cannot read {path}"));
        let mut mirror = view.clone();
        for file in &self.tree.files {
            // Naming a file is what makes its folder real.
            if mirror.at(file.as_ref()).is_original() && rewrites(file) {
                mirror.set(file, copy(&self.tree.dir.join(file))?);
            }
        }
        for product in self.products().filter(|product| self.product_path(product).exists()) {
            mirror.set(product, copy(&self.product_path(product))?);
        }
        mirror.set(self.tree.data_folder().join(IMPORTED), Content::Link(self.cache.join(IMPORTED)));

        // Other plugins stay, since they may bring importers.
        let mut settings = self.tree.settings.clone();
        let mut plugins = self.tree.settings.strings("editor_plugins", "enabled");
        plugins.retain(|plugin| !["/gdextest/", "/gdtest_editor/"].iter().any(|folder| plugin.contains(folder)));
        settings.set("editor_plugins", "enabled", Value::string_array(plugins));
        mirror.set(SETTINGS_FILE, Content::text(settings.to_string()));
        Ok(mirror)
    }

    fn keep_products(&mut self, mirror: &Utf8Path, before: &[String]) -> Result<()> {
        let earlier = std::mem::take(&mut self.ledger.products);
        for file in walk(mirror, Scope::Everything).into_iter().filter(|file| !file.ends_with(".uid")) {
            if rewrites(&file) || earlier.contains(&file) || before.binary_search(&file).is_err() {
                let contents = fs::read(mirror.join(&file))?;
                if fs::read(self.tree.dir.join(&file)).ok().as_ref() != Some(&contents) {
                    write_atomically(&self.product_path(&file), &contents)?;
                    self.ledger.products.insert(file);
                }
            }
        }
        Ok(())
    }
}

fn timeout(asset_count: usize) -> Result<Duration> {
    let Ok(text) = std::env::var(TIMEOUT_VARIABLE) else {
        return Ok(BASE_TIMEOUT + TIMEOUT_PER_ASSET * asset_count as u32);
    };
    let seconds = text.parse().with_context(|| format!("{TIMEOUT_VARIABLE} is `{text}`, not a number of seconds"))?;
    Ok(Duration::from_secs(seconds))
}

/// Says what went wrong if the engine did not end normally.
fn launch(engine: &Engine, project: &Utf8Path, log: &Utf8Path, limit: Duration) -> Result<Option<String>> {
    let mut command = Command::new(&engine.path);
    command.envs(engine.environment.iter().cloned());
    // Port 0 is any free one, which leaves the usual ports to an open editor.
    command.args(["--headless", "--import", "--lsp-port", "0", "--dap-port", "0", "--path", project.as_str()]);
    let output = fs::File::create(log)?;
    // An engine whose environment names a scratch directory ends with the tool, however that ends.
    let scratch = Scratch::create()?;
    command.envs(hermetic_environment(&scratch.directory("import")?)).stdout(output.try_clone()?).stderr(output);
    let status = run_with_timeout(&mut command, limit)?;
    Ok(match status {
        Some(status) => (!status.success()).then(|| format!("failed ({status})")),
        None => Some(format!("timed out after {} s ({TIMEOUT_VARIABLE} sets the limit)", limit.as_secs())),
    })
}

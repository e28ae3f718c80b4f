//! Keeps imported assets in the build directory, and runs the importer only for what neither it nor the editor has.

mod assets;
mod importer;
mod ledger;

use std::fs::{self, File};

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
use rayon::prelude::*;

use self::assets::{Sidecar, checksum_file, digest, sidecar_of};
use self::ledger::{Ledger, Record, stamp};
use super::tree::Tree;
use super::view::{Content, View, hard_link_or_copy};
use crate::engine::Engine;
use crate::godot::ConfigFile;

const IMPORTED: &str = "imported";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Demand {
    /// Take what is there.
    Nothing,
    /// What scripts and scenes may load.
    ForScripts,
    Everything,
}

pub struct Imports<'a> {
    tree: &'a Tree<'a>,
    cache: Utf8PathBuf,
    ledger: Ledger,
}

impl<'a> Imports<'a> {
    /// Brings the directory `cache` up to date. `view` holds the changes that the importer needs to see.
    pub fn update(tree: &'a Tree, cache: Utf8PathBuf, engine: &Engine, view: &View, demand: Demand) -> Result<Self> {
        let mut imports = Imports { tree, cache, ledger: Ledger::default() };
        let assets = assets::find(tree);
        if assets.is_empty() {
            return Ok(imports);
        }
        imports.load(engine);
        if assets.par_iter().all(|asset| imports.is_fresh(asset)) {
            return Ok(imports);
        }

        let _lock = imports.lock()?;
        // Another run may have done the work meanwhile.
        imports.load(engine);
        imports.ledger.assets.retain(|asset, _| tree.has(asset));
        let stale = imports.refresh(&assets);
        imports.ledger.save(&imports.ledger_path())?;
        let is_needed = match (demand, &stale[..]) {
            (Demand::Nothing, _) | (_, []) => false,
            (Demand::ForScripts, [(only, _)]) => !assets::is_unused_icon(tree, only),
            _ => true,
        };
        if is_needed {
            imports.run_importer(engine, view, stale)?;
            imports.ledger.save(&imports.ledger_path())?;
        }
        Ok(imports)
    }

    pub fn add_to(&self, view: &mut View) {
        if !self.ledger.assets.is_empty() {
            view.set(self.tree.data_folder().join(IMPORTED), Content::Link(self.cache.join(IMPORTED)));
        }
        for product in self.products() {
            view.set(product, Content::Link(self.product_path(product)));
        }
    }

    /// The uid and path of each asset, and of each file that the importer has drawn from one.
    pub fn uids(&self) -> impl Iterator<Item = (String, String)> {
        let assets = self.ledger.assets.iter().filter(|(asset, _)| self.tree.has(asset));
        let drawn = self.products().filter_map(|product| {
            let asset = product.strip_suffix(".import").filter(|asset| !self.tree.has(asset))?;
            Some((Sidecar::read(&self.product_path(product))?.uid?, asset.to_owned()))
        });
        assets.filter_map(|(asset, record)| Some((record.uid.clone()?, asset.clone()))).chain(drawn)
    }

    /// Those that still apply.
    fn products(&self) -> impl Iterator<Item = &String> {
        self.ledger.products.iter().filter(|product| match product.strip_suffix(".import") {
            Some(asset) => self.tree.has(asset) || self.ledger.products.contains(asset),
            None => importer::rewrites(product) || !self.tree.has(product),
        })
    }

    fn load(&mut self, engine: &Engine) {
        let settings = &self.tree.settings;
        let compression = settings.section("rendering").filter(|(key, _)| key.starts_with("textures/"));
        let steering: Vec<_> = settings.section("importer_defaults").chain(compression).collect();
        let conditions = format!("{}.{} {steering:?}", engine.version.major, engine.version.minor);
        self.ledger = Ledger::load(&self.ledger_path());
        if self.ledger.conditions != conditions {
            self.ledger = Ledger { conditions, ..Ledger::default() };
        }
    }

    fn lock(&self) -> Result<File> {
        let lock = || {
            fs::create_dir_all(self.cache.join(IMPORTED))?;
            let file = File::create(self.cache.join("lock"))?;
            file.lock().map(|()| file)
        };
        lock().with_context(|| format!("cannot lock {}", self.cache))
    }

    fn is_fresh(&self, asset: &str) -> bool {
        let stamps = self.inputs(asset).map(|path| stamp(&path));
        self.ledger.assets.get(asset).is_some_and(|record| record.stamps == stamps && self.has_outputs(record))
    }

    fn has_outputs(&self, record: &Record) -> bool {
        record.outputs.iter().all(|output| match self.imported_name(output) {
            Some(name) => self.cache.join(IMPORTED).join(name).exists(),
            None => self.ledger.products.contains(output) || self.tree.dir.join(output).exists(),
        })
    }

    /// Settles what it can without the importer, and returns the rest with the start of their records.
    fn refresh(&mut self, assets: &[&'a str]) -> Vec<(&'a str, Record)> {
        let examine = |asset: &&'a str| {
            let inputs = self.inputs(asset);
            let stamps = inputs.each_ref().map(|path| stamp(path));
            (*asset, Record { stamps, digests: inputs.each_ref().map(|path| digest(path)), ..Record::default() })
        };
        let changed: Vec<_> = assets.par_iter().filter(|asset| !self.is_fresh(asset)).map(examine).collect();
        let mut stale = Vec::new();
        for (asset, now) in changed {
            let earlier = self.ledger.assets.remove(asset);
            if let Some(same) = earlier.filter(|earlier| earlier.digests == now.digests && self.has_outputs(earlier)) {
                self.ledger.assets.insert(asset.into(), Record { stamps: now.stamps, ..same });
                continue;
            }
            // Where the user has no `.import` file, ours stays, so that the asset keeps its uid.
            if self.tree.has(&sidecar_of(asset)) {
                self.ledger.products.remove(&sidecar_of(asset));
            }
            match self.take_from_editor(asset, &now) {
                Some(Sidecar { uid, outputs, .. }) => {
                    self.ledger.products.retain(|product| !outputs.contains(product));
                    self.ledger.assets.insert(asset.into(), Record { uid, outputs, ..now });
                }
                None => stale.push((asset, now)),
            }
        }
        stale
    }

    /// Copies the asset's outputs from the user's own data folder, if they are up to date.
    fn take_from_editor(&self, asset: &str, now: &Record) -> Option<Sidecar> {
        let sidecar = Sidecar::read(&self.tree.dir.join(sidecar_of(asset)))?;
        if sidecar.is_exempt {
            return Some(sidecar);
        }
        let theirs = self.tree.dir.join(self.tree.data_folder()).join(IMPORTED);
        let checksums = checksum_file(asset);
        let is_same_source =
            ConfigFile::read(&theirs.join(&checksums)).ok()?.string("", "source_md5") == now.digests[0].as_deref();
        // The editor writes the checksums last, so a newer `.import` file has options that it has yet to apply.
        let has_same_options = stamp(&theirs.join(&checksums))?.1 >= now.stamps[1]?.1;
        if !(is_same_source && has_same_options && sidecar.outputs.iter().all(|file| self.tree.dir.join(file).exists()))
        {
            return None;
        }
        for name in sidecar.outputs.iter().filter_map(|output| self.imported_name(output)).chain([checksums.as_str()]) {
            hard_link_or_copy(theirs.join(name).as_ref(), self.cache.join(IMPORTED).join(name).as_ref()).ok()?;
        }
        Some(sidecar)
    }

    fn inputs(&self, asset: &str) -> [Utf8PathBuf; 2] {
        [self.tree.dir.join(asset), self.tree.dir.join(sidecar_of(asset))]
    }

    /// The file name of an output that lies in `.godot/imported`.
    fn imported_name<'o>(&self, output: &'o str) -> Option<&'o str> {
        let output = Utf8Path::new(output);
        output.file_name().filter(|_| output.parent() == Some(&self.tree.data_folder().join(IMPORTED)))
    }

    fn product_path(&self, product: &str) -> Utf8PathBuf {
        self.cache.join("products").join(product)
    }

    fn ledger_path(&self) -> Utf8PathBuf {
        self.cache.join("ledger.json")
    }
}

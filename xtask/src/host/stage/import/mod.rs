//! Keeps imported assets in the build directory, and runs the importer only for what neither it nor the editor has.

mod assets;
mod editor;
mod importer;
mod ledger;
mod mentions;
mod mirror;
mod plugins;
mod reads;
mod refresh;

use std::fs;

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};

use self::assets::Sidecar;
use self::ledger::{Ledger, Record, State};
use self::plugins::Plugins;
pub use self::reads::Known;
use self::reads::{Finder, Read};
use super::tree::Tree;
use super::view::{Content, View};
use crate::host::disk;
use crate::host::engine::Engine;
use crate::model::{status, wording};

const IMPORTED: &str = "imported";
/// The project settings that steer importers: a section, and how its keys start.
const STEERING_SETTINGS: [(&str, &str); 5] = [
    ("importer_defaults", ""),
    ("rendering", "textures/"),
    ("editor", "import/"),
    ("filesystem", "import/"),
    ("collada", ""),
];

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

/// One update of the cache, under its lock.
struct Update<'u, 'a> {
    imports: &'u mut Imports<'a>,
    finder: &'u Finder<'u>,
    plugins: &'u Plugins<'u>,
    libraries: &'u [String],
}

impl<'a> Imports<'a> {
    /// Brings the directory `cache` up to date. `view` holds the changes that the importer needs to see.
    pub fn update(
        tree: &'a Tree,
        known: &Known,
        cache: Utf8PathBuf,
        engine: &Engine,
        view: &View,
        demand: Demand,
    ) -> Result<Self> {
        let mut imports = Imports { tree, cache, ledger: Ledger::default() };
        let plugins = &Plugins::find(tree, known);
        let assets = assets::find(tree, &plugins.kinds);
        if assets.is_empty() {
            return Ok(imports);
        }
        let _lock = disk::lock(&imports.cache.join("lock"))?;
        imports.load(engine, plugins)?;
        let finder = &Finder::new(tree, known, plugins);
        let mut update = Update { imports: &mut imports, finder, plugins, libraries: &known.libraries };
        if update.refresh(&assets) {
            update.save()?;
        }
        let stale = update.worth_importing(assets, demand);
        if !stale.is_empty() {
            update.run_importer(engine, view, stale)?;
        }
        Ok(imports)
    }

    pub fn add_to(&self, view: &mut View) {
        if !self.ledger.assets.is_empty() {
            view.set(self.tree.data_folder().join(IMPORTED), Content::Link(self.cache.join(IMPORTED)));
        }
        for product in &self.ledger.products {
            view.set(product, Content::Link(self.product_path(product)));
        }
    }

    /// The uid and path of each asset, and of each file that the importer extracted from one, such as a texture.
    pub fn uids(&self) -> impl Iterator<Item = (String, String)> {
        let extracted = self.ledger.products.iter().filter_map(|product| {
            let asset = product.strip_suffix(".import").filter(|asset| !self.tree.has(asset))?;
            Some((Sidecar::read(&self.product_path(product))?.uid?, asset.to_owned()))
        });
        self.ledger
            .assets
            .iter()
            .filter_map(|(asset, record)| Some((record.uid.clone()?, asset.clone())))
            .chain(extracted)
    }

    fn load(&mut self, engine: &Engine, plugins: &Plugins) -> Result<()> {
        let steering = STEERING_SETTINGS.map(|(section, start)| {
            Vec::from_iter(self.tree.settings.section(section).filter(|(key, _)| key.starts_with(start)))
        });
        let conditions =
            format!("{}.{} {steering:?} {}", engine.version.major, engine.version.minor, plugins.summary());
        self.ledger = disk::read_json(&self.ledger_path()).unwrap_or_default();
        let imported = self.cache.join(IMPORTED);
        if self.ledger.conditions != conditions {
            self.ledger = Ledger { conditions, ..Ledger::default() };
            let _ = fs::remove_dir_all(&imported);
        }
        fs::create_dir_all(&imported).with_context(|| format!("cannot create {imported}"))
    }

    fn has_outputs(&self, record: &Record) -> bool {
        record.outputs.iter().all(|output| match self.imported_name(output) {
            Some(name) => self.cache.join(IMPORTED).join(name).exists(),
            None if self.ledger.products.contains(output) => self.product_path(output).exists(),
            None => self.tree.dir.join(output).exists(),
        })
    }

    /// The file name of an output that lies in `.godot/imported`.
    fn imported_name<'o>(&self, output: &'o str) -> Option<&'o str> {
        let (folder, name) = output.rsplit_once('/')?;
        if folder.split_once('/')? == (self.tree.data_folder().as_str(), IMPORTED) { Some(name) } else { None }
    }

    fn remove_imported(&self, name: &str) {
        let _ = fs::remove_file(self.cache.join(IMPORTED).join(name));
    }

    fn product_path(&self, product: impl AsRef<Utf8Path>) -> Utf8PathBuf {
        self.cache.join("products").join(product)
    }

    fn ledger_path(&self) -> Utf8PathBuf {
        self.cache.join("ledger.json")
    }
}

impl Update<'_, '_> {
    /// The assets to start the importer for. That takes seconds, so it is not done for files that nothing seems to load.
    fn worth_importing<'s>(&self, mut stale: Vec<&'s str>, demand: Demand) -> Vec<&'s str> {
        let tree = self.imports.tree;
        let state = |asset: &str| self.imports.ledger.assets[asset].state;
        stale.retain(|asset| demand != Demand::Nothing && state(asset) != State::Imported);
        let blends: Vec<_> = stale.extract_if(.., |asset| assets::needs_blender(asset)).collect();
        if !blends.is_empty() {
            let names = wording::first_few(&blends, 1);
            status::warning(format_args!("no test can load res://{names} until the editor has imported it"));
        }
        let (refused, pending): (Vec<&str>, Vec<&str>) = stale.iter().partition(|asset| state(asset) == State::Refused);
        let is_import_due = match pending[..] {
            [] => false,
            [only] if demand == Demand::ForScripts => !assets::is_unused_icon(tree, only),
            _ => true,
        };
        let signs: Vec<_> = refused.iter().flat_map(|asset| assets::signs_of(tree, asset)).collect();
        if is_import_due || (!refused.is_empty() && assets::is_any_mentioned(tree, &signs)) {
            return stale;
        }
        for asset in refused {
            status::warning(format_args!("the engine could not import res://{asset}, which no script or scene names"));
        }
        Vec::new()
    }

    /// Whether a script or an extension of the project takes part in the asset's import.
    fn runs_code(&self, asset: &str) -> bool {
        let reads = &self.imports.ledger.assets[asset].reads;
        let is_code = |file: &String| file.ends_with(".gd") || self.libraries.contains(file);
        reads.iter().any(|read| matches!(read, Read::File(file) if is_code(file)))
    }

    fn save(&mut self) -> Result<()> {
        self.track_reads();
        disk::write_atomically(&self.imports.ledger_path(), serde_json::to_vec(&self.imports.ledger)?)
    }
}

//! The copy of the project that the importer works in.
//!
//! It holds no link to a file of the user's, because importers and plugins write wherever they like.

use std::collections::BTreeSet;
use std::fs;

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
use rayon::prelude::*;

use super::assets::{self, sidecar_of};
use super::{IMPORTED, Update, plugins};
use crate::host::disk::create_parent;
use crate::host::godot::Value;
use crate::host::stage::tree::SETTINGS_FILE;
use crate::host::stage::view::{Content, View};
use crate::host::stage::{extensions, with_captured_output};
use crate::model::paths::ADDON_FOLDER;

/// Larger files are copied only if an import is known to read them.
const SMALL_FILE: u64 = 64 << 10;
/// The same where scripts take part, since less is known of what they read.
const SMALL_FILE_FOR_SCRIPTS: u64 = 16 << 20;

/// How much of the project's code the importer loads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LoadedCode {
    All,
    /// The editor makes an object of each class of an extension, so a fault that one test would show can kill it.
    ImportersOnly,
}

impl Update<'_, '_> {
    /// Empties `room`, and returns the project's folder in it. `view` holds the changes that the importer needs to see.
    pub(super) fn create_mirror(
        &self,
        room: &Utf8Path,
        view: &View,
        stale: &[&str],
        loaded: LoadedCode,
    ) -> Result<Utf8PathBuf> {
        let (imports, tree) = (&*self.imports, self.imports.tree);
        let reads: BTreeSet<_> = stale.iter().flat_map(|asset| &imports.ledger.assets[*asset].reads).collect();
        let mut needed: BTreeSet<_> = reads.into_iter().flat_map(|read| self.finder.files(read)).collect();
        // The tool itself puts these two folders into the mirror.
        let is_provided = |file: &Utf8Path| file.starts_with(tree.data_folder()) || file.starts_with(ADDON_FOLDER);
        needed.retain(|file| !Utf8Path::new(file).has_root() && !is_provided(file.as_ref()));
        needed.retain(|file| tree.dir.join(file).is_file());
        needed.extend(stale);

        // Nested so deeply that even a needed file such as `../../art/a.png` is copied to a place inside `room`.
        let depth = needed.iter().map(|file| file.matches("../").count()).max().unwrap_or(0);
        let mirror = room.join("project/".repeat(depth + 1).trim_end_matches('/'));
        let _ = fs::remove_dir_all(room);
        let mut changes = self.changes(view, loaded);
        changes.create(None, &mirror)?;

        let mut files: BTreeSet<String> = tree.files.iter().cloned().collect();
        for unseen in needed.iter().filter(|file| !tree.has(file)) {
            let markers = Utf8Path::new(unseen).ancestors().skip(1).map(|folder| folder.join(".gdignore"));
            files.extend(markers.filter(|marker| tree.dir.join(marker).is_file()).map(String::from));
            files.insert(unseen.to_string());
        }
        files.extend(imports.ledger.products.iter().cloned());
        files.retain(|file| changes.at(file.as_ref()).is_original() && !assets::needs_blender(file));

        let limit = if stale.iter().any(|asset| self.runs_code(asset)) { SMALL_FILE_FOR_SCRIPTS } else { SMALL_FILE };
        files.par_iter().try_for_each(|file| {
            let is_product = imports.ledger.products.contains(file);
            let source = if is_product { imports.product_path(file) } else { tree.dir.join(file) };
            let is_wanted = needed.contains(file.as_str()) || assets::is_loadable(file) || file.ends_with(".import");
            // An imported asset loads without its source, and the editor would read all of it to see if it changed.
            let is_settled = limit == SMALL_FILE && imports.ledger.assets.contains_key(file);
            if is_wanted || (!is_settled && source.metadata().is_ok_and(|found| found.len() < limit)) {
                copy(&source, &mirror.join(file))?;
            }
            anyhow::Ok(())
        })?;
        for asset in stale {
            // Without its checksums the engine imports the asset, unless its `.import` file tells of a failure.
            imports.remove_imported(&assets::checksum_file(asset));
            let sidecar = mirror.join(sidecar_of(asset));
            if let Some(text) = fs::read_to_string(&sidecar).ok().filter(|text| text.contains("\nvalid=false")) {
                fs::write(&sidecar, text.replace("\nvalid=false", ""))
                    .with_context(|| format!("cannot write {sidecar}"))?;
            }
        }
        Ok(mirror)
    }

    fn changes(&self, view: &View, loaded: LoadedCode) -> View {
        let tree = self.imports.tree;
        let mut changes = view.clone();
        changes.set(tree.data_folder().join(IMPORTED), Content::Link(self.imports.cache.join(IMPORTED)));
        let mut settings = with_captured_output(tree.settings.clone());
        // Otherwise the editor asks where Blender is, and imports nothing.
        settings.set("filesystem", "import/blender/enabled", false);
        let mut enabled = tree.settings.strings("editor_plugins", "enabled");
        enabled.retain(|plugin| !plugins::is_runner(plugin));
        if loaded == LoadedCode::ImportersOnly {
            let list = tree.data_folder().join(extensions::FILE);
            for manifest in tree.files.iter().map(String::as_str).filter(|file| file.ends_with(".gdextension")) {
                changes.set(manifest, Content::Hidden);
            }
            for index in 0..self.libraries.len() {
                changes.set(extensions::generated_manifest(index), Content::Hidden);
            }
            changes.set(list, Content::Hidden);
            settings.remove_section("autoload");
            if self.plugins.entry_scripts.is_empty() {
                enabled.clear();
            }
        }
        settings.set("editor_plugins", "enabled", Value::string_array(enabled));
        changes.set(SETTINGS_FILE, Content::text(settings.to_string()));
        changes
    }
}

/// Unlike `fs::copy`, this makes a writable file from a read-only one.
fn copy(source: &Utf8Path, destination: &Utf8Path) -> Result<()> {
    // An unreadable file is one that the engine could not use either.
    let Ok(mut reader) = fs::File::open(source) else { return Ok(()) };
    create_parent(destination)?;
    let mut copy = || {
        let mut options = fs::File::options();
        // A plugin may bring a program.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o755);
        std::io::copy(&mut reader, &mut options.write(true).create(true).truncate(true).open(destination)?)
    };
    copy().map(drop).with_context(|| format!("cannot copy {source} to {destination}"))
}

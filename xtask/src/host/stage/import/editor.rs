//! Takes over what the user's own editor has imported, where that is still current.

use std::fs::File;
use std::io::Read as _;
use std::time::SystemTime;

use camino::Utf8Path;
use md5::Md5;

use super::assets::{self, Sidecar, checksum_file};
use super::ledger::{Record, State};
use super::reads::Read;
use super::{IMPORTED, Update};
use crate::host::godot::ConfigFile;
use crate::host::stage::view::hard_link_or_copy;
use crate::model::digest;

/// The editor imports again only when the asset or its options change, and keeps no trace of what else it read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Proof {
    /// The import read nothing else.
    Checksums,
    /// The other files that it read are older than the import. A copied project has false times, so this comes last.
    Times,
}

impl Update<'_, '_> {
    /// For an asset whose plugin may need a program that only the user's editor settings name.
    pub(super) fn fall_back_on_editor(&mut self, asset: &str) -> bool {
        let sidecar = self.users_sidecar(asset).filter(|sidecar| !sidecar.is_built_in());
        let record = &self.imports.ledger.assets[asset];
        let Some(taken) = sidecar.and_then(|sidecar| self.take_from_editor(asset, sidecar, record, Proof::Times))
        else {
            return false;
        };
        self.imports.ledger.assets.insert(asset.into(), taken);
        true
    }

    /// Copies the asset's outputs from the user's data folder, and returns the completed record.
    pub(super) fn take_from_editor(&self, asset: &str, sidecar: Sidecar, now: &Record, proof: Proof) -> Option<Record> {
        let tree = self.imports.tree;
        let theirs = tree.dir.join(tree.data_folder()).join(IMPORTED);
        let name = checksum_file(asset);
        let checksums = ConfigFile::read(&theirs.join(&name)).ok()?;
        let imported_at = modified(&theirs.join(&name))?;
        let (inside, beside): (Vec<_>, Vec<_>) =
            sidecar.outputs.iter().partition(|output| self.imports.imported_name(output).is_some());
        let is_current = !sidecar.is_invalid
            && !sidecar.importer.is_empty()
            && checksums.string("", "source_md5") == now.digests[0].as_deref()
            // The editor writes the checksums last, so a newer `.import` file has options that it has yet to apply.
            && imported_at >= modified(&tree.dir.join(assets::sidecar_of(asset)))?
            && self.has_required_formats(&sidecar)
            && match proof {
                Proof::Checksums => now.reads.is_empty(),
                Proof::Times => now.reads.iter().all(|read| self.is_older(read, imported_at)),
            }
            // Version control may have put another revision of such an output there.
            && (beside.is_empty() || checksums.string("", "dest_md5") == Some(&self.joint_digest(&sidecar.outputs)?));
        if !is_current {
            return None;
        }
        let ours = self.imports.cache.join(IMPORTED);
        for name in inside.into_iter().filter_map(|output| self.imports.imported_name(output)).chain([name.as_str()]) {
            hard_link_or_copy(theirs.join(name).as_ref(), ours.join(name).as_ref()).ok()?;
        }
        let reads = now.reads.iter().cloned().chain(beside.into_iter().cloned().map(Read::File)).collect();
        Some(Record { state: State::Imported, reads, uid: sidecar.uid, outputs: sidecar.outputs, ..now.clone() })
    }

    fn is_older(&self, read: &Read, time: SystemTime) -> bool {
        self.finder.files(read).into_iter().all(|file| {
            // Deleting a file leaves its time on the folder.
            let path = self.imports.tree.dir.join(file);
            path.ancestors().find_map(modified).is_some_and(|changed| changed <= time)
        })
    }

    /// Whether a compressed texture has each format that the project's settings ask for.
    fn has_required_formats(&self, sidecar: &Sidecar) -> bool {
        let is_lacking = |format: &&str| {
            let key = format!("textures/vram_compression/import_{format}");
            self.imports.tree.settings.get("rendering", &key) == Some(&true.into())
                && !sidecar.metadata.contains(format)
        };
        !sidecar.metadata.contains("\"vram_texture\": true") || !["s3tc_bptc", "etc2_astc"].iter().any(is_lacking)
    }

    fn joint_digest(&self, files: &[String]) -> Option<String> {
        let mut joint = Vec::new();
        for file in files {
            File::open(self.imports.tree.dir.join(file)).ok()?.read_to_end(&mut joint).ok()?;
        }
        digest::of_stream::<Md5>(&joint[..]).ok()
    }
}

impl Proof {
    /// What is asked of the editor's import while ours has not been tried. Ours can never take a `.blend` file.
    pub fn required_for(asset: &str) -> Proof {
        if assets::needs_blender(asset) { Proof::Times } else { Proof::Checksums }
    }
}

fn modified(path: &Utf8Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}

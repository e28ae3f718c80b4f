//! Installs and updates `addons/gdextest/`, so that the editor knows `GdTest`.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use camino::{Utf8Path, Utf8PathBuf};

use super::files;
use crate::cli::commands::print;
use crate::host::godot::{ConfigFile, GlobalClass, Scope, global_classes, quote, walk};
use crate::host::project::Project;
use crate::model::paths::{ADDON_FOLDER, GDTEST_ADDON_FOLDER, in_addon};
use crate::model::{digest, embedded};

const PANEL: &str = in_addon!("editor/");
/// The hash of each file as it was installed, which tells an outdated file from an edited one.
const RECORD: &str = in_addon!(".installed.json");

/// Paths are relative to the Godot project.
pub struct Installation {
    dir: Utf8PathBuf,
    /// The addon's files that the user has changed.
    pub edited: Vec<String>,
    /// The scripts of gdtest that declare one of our classes.
    rivals: Vec<String>,
    remove: Vec<String>,
    write: Vec<(String, Vec<u8>)>,
    has_panel: bool,
}

/// Decides everything before anything is written.
pub fn plan(dir: &Utf8Path, wants_panel: bool) -> Result<Installation> {
    // A panel that is already there has to keep step with the rest.
    let has_panel = wants_panel || dir.join(PANEL).is_dir();
    let embedded = embedded::FILES
        .iter()
        .filter_map(|(path, bytes)| Some((format!("{ADDON_FOLDER}{}", path.strip_prefix("src/addon/")?), *bytes)));
    let wanted: BTreeMap<String, &[u8]> = embedded.filter(|(file, _)| has_panel || !file.starts_with(PANEL)).collect();
    let old_record = files::read(&dir.join(RECORD))?.unwrap_or_default();
    let installed: BTreeMap<String, String> = serde_json::from_slice(&old_record).unwrap_or_default();
    let is_untouched = |file: &str, bytes: &[u8]| installed.get(file) == Some(&digest::short(bytes));

    let mut plan = Installation {
        dir: dir.into(),
        edited: Vec::new(),
        rivals: Vec::new(),
        remove: Vec::new(),
        write: Vec::new(),
        has_panel,
    };
    for (file, bytes) in &wanted {
        match files::read(&dir.join(file))? {
            // The project's scenes and scripts may refer to the uid that the editor chose.
            Some(existing) if existing == *bytes || file.ends_with(".uid") => continue,
            Some(existing) if !is_untouched(file, &existing) => plan.edited.push(file.clone()),
            _ => {}
        }
        plan.write.push((file.clone(), bytes.to_vec()));
    }

    let mut others = walk(dir, Scope::Everything);
    others.retain(|file| !wanted.contains_key(file));
    let is_outdated = |file: &mut String| {
        file.starts_with(ADDON_FOLDER)
            && files::read(&dir.join(&file)).ok().flatten().is_some_and(|bytes| is_untouched(file, &bytes))
    };
    plan.remove = others.extract_if(.., is_outdated).collect();
    plan.displace_rivals(&wanted, global_classes(dir, &others))?;

    let hashes: BTreeMap<_, _> = wanted.iter().map(|(file, bytes)| (file, digest::short(bytes))).collect();
    let record = (serde_json::to_string_pretty(&hashes)? + "\n").into_bytes();
    if record != old_record {
        plan.write.push((RECORD.into(), record));
    }
    Ok(plan)
}

impl Installation {
    /// Godot allows each global class once. gdtest's scripts become aliases, because suites may extend them by path.
    fn displace_rivals(&mut self, wanted: &BTreeMap<String, &[u8]>, classes: Vec<GlobalClass>) -> Result<()> {
        let scripts = wanted.iter().filter(|(file, _)| file.ends_with(".gd"));
        for ours in scripts.filter_map(|(file, bytes)| GlobalClass::declared_by(file, str::from_utf8(bytes).ok()?)) {
            for GlobalClass { file, name, .. } in classes.iter().filter(|class| class.name == ours.name) {
                if !file.starts_with(GDTEST_ADDON_FOLDER) {
                    bail!(
                        "nothing was written: res://{file} declares the class {name}, which the addon needs; rename it"
                    );
                }
                self.rivals.push(file.clone());
                self.write.push((file.clone(), format!("extends {}\n", quote(&format!("res://{}", ours.file))).into()));
            }
        }
        Ok(())
    }

    pub fn apply(&self, project: &Project) -> Result<()> {
        for file in self.edited.iter().chain(&self.rivals) {
            files::set_aside(project, &self.dir.join(file))?;
        }
        for file in &self.remove {
            std::fs::remove_file(self.dir.join(file)).with_context(|| format!("cannot delete res://{file}"))?;
        }
        for (file, bytes) in &self.write {
            files::write(&self.dir.join(file), bytes)?;
        }
        let action = if self.write.is_empty() { "keeping existing" } else { "wrote" };
        files::announce(project, action, &self.dir.join(ADDON_FOLDER))?;

        let settings = ConfigFile::read(&self.dir.join("project.godot")).unwrap_or_default();
        let is_enabled =
            settings.strings("editor_plugins", "enabled").iter().any(|plugin| plugin.contains(ADDON_FOLDER));
        if self.has_panel && !is_enabled {
            print("gdextest: for the editor panel, enable gdextest under Project > Project Settings > Plugins\n")?;
        }
        Ok(())
    }
}

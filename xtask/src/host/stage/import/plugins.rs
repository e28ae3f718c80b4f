//! The project's own code that takes part in importing, as far as its sources tell.

use rayon::prelude::*;

use super::assets::{self, Sidecar, kind_of};
use super::mentions::{Token, in_script};
use super::reads::Known;
use crate::host::godot::{ConfigFile, resolve_path};
use crate::host::stage::tree::Tree;
use crate::model::paths::{addon_of, file_of};

const IMPORTER_BASES: [&str; 2] = ["EditorImportPlugin", "EditorSceneFormatImporter"];
const SCENE_HOOK_BASES: [&str; 3] = ["EditorScenePostImportPlugin", "GLTFDocumentExtension", IMPORTER_BASES[1]];

#[derive(Default)]
pub struct Plugins<'a> {
    /// The main script of each enabled plugin. Empty if the project has no importer and no hook.
    pub entry_scripts: Vec<String>,
    /// The scripts that may change any imported scene.
    pub scene_hooks: Vec<&'a str>,
    /// The suffixes that the importers say they take.
    pub kinds: Vec<String>,
    /// The path and source of each script that is an importer.
    importers: Vec<(&'a str, String)>,
}

impl<'a> Plugins<'a> {
    pub fn find(tree: &'a Tree, known: &Known) -> Plugins<'a> {
        let mut plugins = Plugins::default();
        let enabled = tree.settings.strings("editor_plugins", "enabled");
        let enabled: Vec<_> = enabled.into_iter().filter(|plugin| !is_runner(plugin)).map(file_of).collect();
        if enabled.is_empty() {
            return plugins;
        }
        let is_in_use = |script: &&String| {
            addon_of(script).is_none_or(|addon| enabled.iter().any(|plugin| plugin.starts_with(addon)))
        };
        let read = |script: &'a String| {
            let source = String::from_utf8_lossy(&std::fs::read(tree.dir.join(script)).ok()?).into_owned();
            let takes_part = has_any(&source, &IMPORTER_BASES) || has_any(&source, &SCENE_HOOK_BASES);
            if takes_part { Some((script.as_str(), source)) } else { None }
        };
        let scripts = tree.files.par_iter().filter(|file| file.ends_with(".gd")).filter(is_in_use);
        for (script, source) in scripts.filter_map(read).collect::<Vec<_>>() {
            if has_any(&source, &SCENE_HOOK_BASES) {
                plugins.scene_hooks.push(script);
            }
            if has_any(&source, &IMPORTER_BASES) {
                plugins.kinds.extend(claimed_kinds(&source));
                plugins.importers.push((script, source));
            }
        }
        if !plugins.importers.is_empty() || !plugins.scene_hooks.is_empty() {
            let entry_script = |plugin: &str| {
                let script = ConfigFile::read(&tree.dir.join(plugin)).ok()?.string("plugin", "script")?.to_owned();
                let by_uid = known.names.get(script.as_str()).map(ToString::to_string);
                Some(by_uid.unwrap_or_else(|| resolve_path(&script, plugin)))
            };
            plugins.entry_scripts = enabled.into_iter().filter_map(entry_script).collect();
        }
        plugins
    }

    /// Whether the asset's importer may be another than the engine's own.
    pub fn imports(&self, asset: &str, sidecar: Option<&Sidecar>) -> bool {
        match sidecar {
            Some(sidecar) if !sidecar.importer.is_empty() && !sidecar.is_scene() => !sidecar.is_built_in(),
            _ => !assets::is_built_in_kind(asset) || self.kinds.contains(&kind_of(asset)),
        }
    }

    /// The scripts that hold the importer's name, or else all.
    pub fn importers_for(&self, sidecar: Option<&Sidecar>) -> Vec<&'a str> {
        let name = sidecar.map(|sidecar| format!("\"{}\"", sidecar.importer));
        let is_named = |source: &str| name.as_ref().is_some_and(|name| source.contains(name));
        let has_named = self.importers.iter().any(|(_, source)| is_named(source));
        self.importers.iter().filter(|(_, source)| !has_named || is_named(source)).map(|(script, _)| *script).collect()
    }

    /// Changes whenever an importer or a hook comes or goes.
    pub fn summary(&self) -> String {
        format!("{:?} {:?} {:?} {:?}", self.entry_scripts, self.scene_hooks, self.importers_for(None), self.kinds)
    }
}

/// Whether an enabled plugin is the panel of a test runner.
pub fn is_runner(plugin: &str) -> bool {
    has_any(plugin, &["/gdextest/", "/gdtest_editor/"])
}

fn has_any(text: &str, signs: &[&str]) -> bool {
    signs.iter().any(|sign| text.contains(sign))
}

/// The strings in the function that lists them, or those of the constants that it names.
fn claimed_kinds(source: &str) -> Vec<String> {
    let after = |start: &str| source.split_once(start).map(|(_, rest)| rest);
    let Some(rest) = after("func _get_recognized_extensions").or_else(|| after("func _get_extensions")) else {
        return Vec::new();
    };
    let body = || in_script(rest).take_while(|token| *token != Token::Name("func"));
    let constants = body().filter_map(|token| match token {
        Token::Name(name) => after(&format!("const {name}"))?.lines().next(),
        Token::Text(_) => None,
    });
    let kind = |token| if let Token::Text(kind) = token { Some(kind_of(&format!("file.{kind}"))) } else { None };
    body().chain(constants.flat_map(in_script)).filter_map(kind).collect()
}

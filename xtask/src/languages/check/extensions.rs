//! The items for the project's own extensions: their manifests, classes, API and class reference.

use std::sync::Arc;

use anyhow::{Context, Result};
use camino::Utf8PathBuf;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::api::{self, ApiSnapshot};
use super::findings::Findings;
use super::manifest::{Examined, Manifests};
use super::{docs, overlay};
use crate::host::engine::Engine;
use crate::host::language::Staging;
use crate::host::stage::{Demand, StageRequest, stage_without};
use crate::model::facts::Fact;
use crate::model::host::{Host, Provider};
use crate::model::paths::in_addon;
use crate::model::test_case::{HostId, LanguageId, TestCase};
use crate::model::verdict::{Reviewer, Step};

const MANIFEST: &str = "manifest";
const API: &str = "api";
const DOCS: &str = "docs";

/// It loads no one else's extension, because the engine does not say which one a class is from.
pub fn host(staging: &Staging, engine: &Engine, manifests: Manifests) -> Result<Host> {
    let Staging { project, extensions, .. } = *staging;
    let snapshot = ApiSnapshot::of(project);
    let mut items = Vec::new();
    for manifest in manifests.own.iter().filter(|manifest| !manifest.is_excluded) {
        // Only a `res://` path can be part of an id.
        let file = &manifest.file;
        let suite = if file.starts_with("res://") { file } else { file.rsplit('/').next().unwrap_or(file) };
        items.push(listed("", suite, MANIFEST, file));
    }
    // Otherwise every class of an extension would seem to be gone.
    let lacks_classes = |it: &Examined| it.is_unloadable && !it.is_built && !it.findings.faults.is_empty();
    let has_classes = !extensions.is_empty() || manifests.own.iter().any(|manifest| !manifest.is_unloadable);
    if has_classes && !manifests.own.iter().any(lacks_classes) {
        items.push(listed("describe_all", "extension", API, &snapshot.shown));
        for (class, file) in docs::find(project)? {
            items.push(listed(&format!("describe {class}"), &class, DOCS, &file));
        }
    }
    let request = StageRequest {
        id: HostId { language: LanguageId::CHECK, number: 1 },
        provider: Provider {
            name: concat!("res://", in_addon!("check/extension.gd")),
            options: json!({ "holds_autoloads": true, "items": items }),
            lists_tests: true,
            ..Provider::default()
        },
        godot_dir: project.godot_dir.as_deref(),
        extensions,
        overlay: &overlay(),
        // The other host has imported what there is, if this run has one.
        demand: Demand::Nothing,
    };
    let hidden = [manifests.unloadable(), manifests.foreign].concat();
    let mut host = stage_without(&hidden, project, engine, &request, &staging.scratch.directory("check")?)?;
    let reviewer = ExtensionReviewer { root: project.root.clone(), manifests: manifests.own, snapshot };
    host.provider.reviewer = Some(Arc::new(reviewer));
    Ok(host)
}

/// An item as a provider lists it.
fn listed(key: &str, suite: &str, name: &str, file: &str) -> Value {
    json!({ "key": key, "suite": suite, "name": name, "file": file, "isolation": "none" })
}

#[derive(Debug)]
struct ExtensionReviewer {
    root: Utf8PathBuf,
    manifests: Vec<Examined>,
    snapshot: ApiSnapshot,
}

impl Reviewer for ExtensionReviewer {
    fn review(&self, item: &TestCase, step: &mut Step) {
        let findings = match item.name.as_str() {
            _ if step.mishap.is_some() => Ok(Findings::default()),
            MANIFEST => {
                let manifest = self.manifests.iter().find(|manifest| manifest.file == item.file);
                Ok(manifest.map(|manifest| manifest.findings.clone()).unwrap_or_default())
            }
            API => observed(step).and_then(|classes: Vec<api::Bound>| self.snapshot.examine(&classes)),
            DOCS => {
                observed(step).and_then(|class: Option<_>| docs::examine(&self.root.join(&item.file), class.as_ref()))
            }
            _ => Ok(Findings::default()),
        };
        findings.unwrap_or_else(|error| Findings::of_error(&error)).add_to(step, &item.file);
    }
}

fn observed<T: DeserializeOwned>(step: &Step) -> Result<T> {
    let data = step.facts.iter().find_map(|fact| if let Fact::Observation { data } = fact { Some(data) } else { None });
    T::deserialize(data.context("the engine did not describe the classes")?).context("cannot read the bindings")
}

//! Finds the files that hosted tests open by a relative path. Their own program would run somewhere in the checkout.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use camino::{Utf8Path, Utf8PathBuf};
use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::host::project::{Project, is_in_test_folder};
use crate::languages::cpp::context::Context;
use crate::languages::cpp::paths;
use crate::model::text::pattern;

/// Captures the start and the rest of a string that could be a path. The other alternatives pass over includes and other strings.
static PATH: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"#[ \t]*include.*|'\\?"'|"(res://|/)?([^"\\\n:*?<>|]{1,200})"|"(?:[^"\\\n]|\\.)*""#));

/// A file or folder that the engine's working directory gets a copy of. Both paths are relative.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TestData {
    pub in_project: Utf8PathBuf,
    pub in_fixture: Utf8PathBuf,
    /// It is named by a `res://` path, so the engine may load it.
    pub is_resource: bool,
}

impl TestData {
    /// `path` is what follows `res://`. None unless the Godot project has it.
    pub fn resource(project: &Project, path: &str) -> Option<TestData> {
        let godot_dir = project.godot_dir.as_ref()?;
        let file = paths::absolute(godot_dir, path);
        let (in_project, in_fixture) = (file.strip_prefix(&project.root).ok()?, file.strip_prefix(godot_dir).ok()?);
        if !file.exists() || in_fixture == "" {
            return None;
        }
        Some(TestData { in_project: in_project.into(), in_fixture: in_fixture.into(), is_resource: true })
    }
}

/// What the strings in `file` name, starting at the root, at its own folder or at `res://`.
pub fn data_named_in(context: &Context, file: &Utf8Path) -> BTreeSet<TestData> {
    let (root, ledger) = (context.root(), &context.ledger);
    let text = ledger.text(file);
    let mut data = BTreeSet::new();
    for found in PATH.captures_iter(&text) {
        let Some(named) = found.get(2).map(|named| named.as_str()) else { continue };
        if let (Some("res://"), Some(godot_dir)) =
            (found.get(1).map(|start| start.as_str()), &context.project.godot_dir)
        {
            // The next run must notice if it appears.
            ledger.is_file(&godot_dir.join(named));
            data.extend(TestData::resource(context.project, named));
            continue;
        }
        for start in [root, file.parent().unwrap_or(root)] {
            let path = paths::absolute(start, named);
            let Ok(relative) = path.strip_prefix(root) else { continue };
            // The listing costs a later run one look at the folder, however many strings there are.
            let first = Utf8Path::new(named).iter().find(|part| *part != ".").unwrap_or_default();
            if first != ".." && !ledger.listing(start).has(first) || start.starts_with(&path) {
                continue;
            }
            // A word such as "docs" seldom means the folder.
            let may_be_folder = named.contains('/') || is_in_test_folder(relative);
            if ledger.is_file(&path) || may_be_folder && ledger.is_dir(&path) {
                let places = [Some(relative), path.strip_prefix(start).ok()].into_iter().flatten();
                data.extend(places.map(|place| TestData {
                    in_project: relative.into(),
                    in_fixture: place.into(),
                    is_resource: false,
                }));
            }
        }
    }
    data
}

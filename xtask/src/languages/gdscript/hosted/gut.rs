//! GUT's rules: which scripts it collects, and which of their functions are tests.

mod addon;
mod settings;

use anyhow::Result;
use camino::Utf8PathBuf;
use serde_json::{Map, Value};

pub use self::settings::Settings;
use super::{Found, Reading, Rules};
use crate::host::project::Project;
use crate::languages::gdscript::candidates::Place;
use crate::languages::gdscript::framework::Lineage;
use crate::model::census::{Framework, Obstacle};
use crate::model::paths::file_of;
use crate::model::settings::Isolation;
use crate::model::test_case::TestCase;

const TEST_PREFIX: &str = "test_";
const CLASS_PREFIX: &str = "Test";
const HOOKS: [&str; 2] = ["before_each", "after_each"];

pub struct Gut {
    addon_dir: Utf8PathBuf,
    settings: Settings,
    shares_engine: bool,
}

impl Gut {
    pub fn of(project: &Project) -> Result<Gut> {
        Ok(Gut {
            addon_dir: project.require_godot_dir()?.join(addon::FOLDER),
            settings: Settings::read(project)?,
            shares_engine: project.config.test.isolation == Isolation::None,
        })
    }

    fn tests_of(&self, script: &Found, class: &Lineage) -> Vec<TestCase> {
        let class_name = &class.own[0].class().name;
        let functions = script.functions(&class.own);
        let hook_awaits = functions.iter().any(|(body, _)| HOOKS.contains(&&*body.name) && body.text.contains("await"));
        let mut tests = Vec::new();
        for (body, line) in functions.into_iter().filter(|(body, _)| body.name.starts_with(TEST_PREFIX)) {
            let key = if class_name.is_empty() { body.name.clone() } else { format!("{class_name}/{}", body.name) };
            tests.push(TestCase {
                is_async: hook_awaits || body.text.contains("await"),
                skip: self.settings.reason_to_skip(&script.candidate.file, class_name, &body.name),
                ..script.test(key, body, line)
            });
        }
        tests
    }
}

/// The script itself, or an inner class directly in it that has GUT's prefix.
fn is_test_class(class: &Lineage) -> bool {
    let located = &class.own[0];
    let is_named = located.nesting.len() == 1 && located.class().name.starts_with(CLASS_PREFIX);
    (located.nesting.is_empty() || is_named) && class.framework == Some(Framework::Gut) && !located.class().is_abstract
}

impl Rules for Gut {
    fn adapter(&self) -> &'static str {
        "gut"
    }

    fn read(&self, script: &Found) -> Result<Reading> {
        let (candidate, top) = (script.candidate, &script.lineages[0]);
        let is_named = candidate.place == Place::NamedFile;
        let is_collected = self.settings.collects(&candidate.file, candidate.is_targeted);
        // Without settings, only its name says that a base is also run by itself.
        if !is_named && script.is_base && !is_collected.unwrap_or(candidate.has_test_file_name()) {
            return Ok(Reading::NoTest);
        }
        if !is_named && is_collected == Some(false) {
            return Ok(Reading::PassedOver);
        }
        if top.own[0].class().is_abstract {
            return Ok(Reading::LeftOut(Obstacle::NoHeir));
        }
        if top.framework != Some(Framework::Gut) {
            return Ok(Reading::LeftOut(Obstacle::OnlyInnerClassesExtend));
        }
        let classes = script.lineages.iter().filter(|class| is_test_class(class));
        let tests: Vec<_> = classes.flat_map(|class| self.tests_of(script, class)).collect();
        // The engine has the last word on a file that may be too broken to read.
        let may_have_tests = candidate.mentions_tests() || candidate.has_test_file_name() && !script.is_base;
        Ok(if tests.is_empty() && !may_have_tests { Reading::NoTest } else { Reading::Tests(tests) })
    }

    fn shared_files(&self) -> Vec<String> {
        let files = self.settings.hook_scripts().map(|(_, path)| path).chain([self.settings.file]);
        files.filter(|file| !file.is_empty()).map(|file| format!("res://{}", file_of(file))).collect()
    }

    fn options(&self) -> Result<Map<String, Value>> {
        Ok(Map::from_iter([
            ("title".into(), addon::check(&self.addon_dir)?.into()),
            ("settings".into(), self.settings.all.clone().into()),
            ("shares_engine".into(), self.shares_engine.into()),
        ]))
    }
}

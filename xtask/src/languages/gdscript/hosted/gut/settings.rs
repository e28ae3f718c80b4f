//! `.gutconfig.json`.

use std::sync::LazyLock;

use anyhow::{Context, Result};
use camino::Utf8Path;
use regex::Regex;
use serde_json::{Map, Value};

use crate::host::godot::resolve_path;
use crate::host::godot::syntax::read_source;
use crate::host::project::Project;

const HOOK_KEYS: [&str; 2] = ["pre_run_script", "post_run_script"];
/// Godot's parser allows a comma before a closing bracket. Strings are matched so that those in them stay.
static STRING_OR_LAST_COMMA: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"("(?:[^"\\]|\\.)*")|,(\s*[\]}])"#).expect("a valid pattern"));

#[derive(Default)]
pub struct Settings {
    /// Relative to the Godot project. Empty if there is none.
    pub file: &'static str,
    pub all: Map<String, Value>,
}

impl Settings {
    /// The file that GUT reads by itself, then those that projects commonly name with `-gconfig`.
    pub const FILES: [&str; 7] = [
        ".gutconfig.json",
        "test/.gutconfig.json",
        "tests/.gutconfig.json",
        "gutconfig.json",
        "gut_config.json",
        "test/gut_config.json",
        "tests/gut_config.json",
    ];

    pub fn read(project: &Project) -> Result<Settings> {
        let Some(dir) = &project.godot_dir else { return Ok(Settings::default()) };
        let Some(file) = Self::FILES.into_iter().find(|file| dir.join(file).is_file()) else {
            return Ok(Settings::default());
        };
        Settings::parse(file, &read_source(&dir.join(file))?)
    }

    fn parse(file: &'static str, text: &str) -> Result<Settings> {
        let all = serde_json::from_str(&STRING_OR_LAST_COMMA.replace_all(text, "$1$2"));
        Ok(Settings { file, all: all.with_context(|| format!("cannot read GUT's settings in res://{file}"))? })
    }

    fn text(&self, key: &str) -> Option<&str> {
        self.all.get(key)?.as_str()
    }

    /// Relative to the Godot project.
    fn paths(&self, key: &str) -> Vec<String> {
        let written = self.all.get(key).and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str);
        written.filter(|path| !path.is_empty()).map(|path| resolve_path(path, "")).collect()
    }

    /// The folders and files that it names as holding tests.
    pub fn places(&self) -> Vec<String> {
        [self.paths("dirs"), self.paths("tests")].concat()
    }

    /// Each key that names a hook script, with the path as it is written.
    pub fn hook_scripts(&self) -> impl Iterator<Item = (&str, &str)> {
        HOOK_KEYS.into_iter().filter_map(|key| Some((key, self.text(key)?))).filter(|(_, path)| !path.is_empty())
    }

    /// A file that GUT does not read by itself may be one of several, each for a part of the tests.
    fn may_narrow(&self) -> bool {
        self.file == Self::FILES[0]
    }

    /// Whether GUT takes a script, or None if that is left to its command line. A folder that the user targets counts
    /// as one of `dirs`.
    pub fn collects(&self, file: &str, is_targeted: bool) -> Option<bool> {
        if self.paths("tests").iter().any(|test| test == file) {
            return Some(true);
        }
        if !self.may_narrow() {
            return None;
        }
        let (path, dirs) = (Utf8Path::new(file), self.paths("dirs"));
        let name = path.file_name().unwrap_or_default();
        let (prefix, suffix) = (self.text("prefix"), self.text("suffix"));
        if !name.starts_with(prefix.unwrap_or_default()) || !name.ends_with(suffix.unwrap_or_default()) {
            return Some(false);
        }
        if dirs.is_empty() {
            return None;
        }
        // Where the key is absent, `-ginclude_subdirs` is too common to leave those tests unrun.
        let goes_deeper = self.all.get("include_subdirs") != Some(&Value::Bool(false));
        let holds =
            |dir: &String| if goes_deeper { path.starts_with(dir) } else { path.parent() == Some(dir.as_ref()) };
        Some(name.starts_with(prefix.unwrap_or("test_")) && (is_targeted || dirs.iter().any(holds)))
    }

    /// Three keys narrow a run to the names that hold their text. `class` is empty for the script itself.
    pub fn reason_to_skip(&self, file: &str, class: &str, test: &str) -> Option<String> {
        if !self.may_narrow() {
            return None;
        }
        let file_name = Utf8Path::new(file).file_name().unwrap_or_default();
        let excludes = |(key, name): &(&str, &str)| match (*key, self.text(key)) {
            (_, None) => false,
            ("inner_class", Some(wanted)) => !name.to_lowercase().contains(&wanted.to_lowercase()),
            (_, Some(wanted)) => !name.contains(wanted),
        };
        let filters = [("selected", file_name), ("inner_class", class), ("unit_test_name", test)];
        filters.into_iter().find(excludes).map(|(key, _)| format!("`{key}` in {} deselects it", self.file))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settings(text: &str) -> Settings {
        Settings::parse(Settings::FILES[0], text).unwrap()
    }

    #[test]
    fn folders_prefix_and_suffix_decide_what_is_collected() {
        let cases = [
            (r#"{"dirs": ["res://test/",],}"#, "test/deep/test_a.gd", Some(true)),
            (r#"{"dirs": ["res://"]}"#, "game/test_a.gd", Some(true)),
            (r#"{"dirs": ["test"], "include_subdirs": false}"#, "test/test_a.gd", Some(true)),
            (r#"{"dirs": ["test"], "include_subdirs": false}"#, "test/deep/test_a.gd", Some(false)),
            (r#"{"dirs": ["res://test"]}"#, "tests/test_a.gd", Some(false)),
            (r#"{"dirs": ["res://test"]}"#, "test/a.gd", Some(false)),
            (r#"{"dirs": ["res://test"], "prefix": "", "suffix": "_spec.gd"}"#, "test/a_spec.gd", Some(true)),
            (r#"{"dirs": ["res://test"], "tests": ["res://a, ].gd"]}"#, "a, ].gd", Some(true)),
            (r#"{"suffix": "_spec.gd"}"#, "test/test_a.gd", Some(false)),
            (r#"{"log_level": 1}"#, "anywhere/a.gd", None),
        ];
        for (text, file, expected) in cases {
            assert_eq!(settings(text).collects(file, false), expected, "{file} with {text}");
        }
    }

    #[test]
    fn filters_skip_the_names_that_lack_their_text() {
        let settings = settings(r#"{"selected": "door", "inner_class": "open", "unit_test_name": ""}"#);
        assert_eq!(settings.reason_to_skip("test/test_door.gd", "TestOpening", "test_it"), None);
        assert!(settings.reason_to_skip("door/test_key.gd", "TestOpening", "test_it").unwrap().contains("`selected`"));
        assert!(settings.reason_to_skip("test/test_door.gd", "", "test_it").unwrap().contains("`inner_class`"));
    }
}

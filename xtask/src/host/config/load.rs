//! Stacks the settings: defaults, `gdtest.toml`, `.gdextest.toml`, the profile, the environment, then flags.

use anyhow::{Result, bail, ensure};
use camino::Utf8Path;
use serde_json::{Value, json};

use super::document::Document;
use super::environment;
use crate::model::settings::{Config, TestConfig};

pub const FILE_NAME: &str = ".gdextest.toml";
pub const GDTEST_FILE_NAME: &str = "gdtest.toml";

#[derive(Debug, Default)]
pub struct Layers {
    gdtest: Document,
    main: Document,
    environment: Vec<Value>,
}

impl Layers {
    pub fn read(root: &Utf8Path) -> Result<Layers> {
        let path = root.join(FILE_NAME);
        let without_dot = root.join(&FILE_NAME[1..]);
        ensure!(path.exists() || !without_dot.exists(), "{without_dot} is not read; rename it to {FILE_NAME}");
        let is_present = path.symlink_metadata().is_ok();
        let main = if is_present { Document::read::<Config>(&path, "gdextest")? } else { Document::default() };
        Ok(Layers { gdtest: Document::default(), main, environment: environment::overlays()? })
    }

    /// Comes second because the file lies in the Godot project, which the other layers may name.
    pub fn add_gdtest_file(&mut self, path: &Utf8Path) -> Result<()> {
        self.gdtest = Document::read::<TestConfig>(path, "gdextest.test")?;
        Ok(())
    }

    pub fn without_profile(&self) -> Result<Config> {
        self.stack(&[])
    }

    /// The final settings. `flags` is a `[gdextest]` table that holds what the command line says.
    pub fn resolve(mut self, profile: Option<&str>, flags: &Value) -> Result<Config> {
        self.environment.push(flags.clone());
        let Some(name) = profile.map(String::from).or_else(|| environment::variable("PROFILE")) else {
            return self.without_profile();
        };
        let documents = [&self.gdtest, &self.main];
        let profiles: Vec<_> = documents.iter().filter_map(|document| document.profiles.get(&name)).collect();
        if profiles.is_empty() {
            let known: Vec<_> = documents.iter().flat_map(|document| document.profiles.keys().cloned()).collect();
            let known = if known.is_empty() { "none".into() } else { known.join(", ") };
            bail!("unknown profile `{name}`: add [profile.{name}] to {FILE_NAME} (known profiles: {known})");
        }
        self.stack(&profiles)
    }

    fn stack(&self, profiles: &[&Value]) -> Result<Config> {
        let test_table = |settings: &Value| json!({ "test": settings });
        let layers = [test_table(&self.gdtest.settings), self.main.settings.clone()].into_iter();
        let layers = layers.chain(profiles.iter().copied().map(test_table)).chain(self.environment.iter().cloned());
        let mut merged = json!({ "test": {} });
        for (name, value) in layers.flat_map(entries) {
            if name != "test" {
                merged[name] = value;
                continue;
            }
            for (name, value) in entries(value) {
                merged["test"][if name == "patterns" { "include" } else { &name }] = value;
            }
        }
        let config: Config = serde_json::from_value(merged)?;
        if config.build_dir.starts_with(&config.fixture.directory) {
            bail!("{FILE_NAME}: `directory` under [gdextest.fixture] must not be `build_dir` or hold it");
        }
        let has_both = config.godot_version.is_some() && !config.godot_versions.is_empty();
        ensure!(!has_both, "{FILE_NAME}: set `godot_version` or `godot_versions`, not both");
        Ok(config)
    }
}

fn entries(table: Value) -> serde_json::Map<String, Value> {
    if let Value::Object(entries) = table { entries } else { Default::default() }
}

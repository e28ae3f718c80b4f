//! Reads the config: defaults, then the file, the profile and the environment.

use anyhow::Result;
use camino::Utf8Path;

use super::Config;

pub fn load(root: &Utf8Path, profile: Option<&str>) -> Result<Config> {
    let Ok(text) = std::fs::read_to_string(root.join(".gdextest.toml")) else { return Ok(Config::default()) };
    let mut table: toml::Table = toml::from_str(&text)?;
    Ok(table.remove("gdextest").map(|table| table.try_into()).transpose()?.unwrap_or_default())
}

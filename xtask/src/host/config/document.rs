//! One config file, checked so that every error points at its line.

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::{Context, Result, anyhow};
use camino::Utf8Path;
use serde::de::DeserializeOwned;
use serde_json::Value;
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

use crate::model::settings::{TestConfig, keys};

#[derive(Clone, Debug, Default)]
pub struct Document {
    pub settings: Value,
    pub profiles: BTreeMap<String, Value>,
}

impl Document {
    /// The settings are a `T` in `table`: `gdextest` in a `.gdextest.toml`, `gdextest.test` in a `gdtest.toml`.
    pub fn read<T: DeserializeOwned>(path: &Utf8Path, table: &str) -> Result<Document> {
        let text = &std::fs::read_to_string(path).with_context(|| format!("cannot read {path}"))?;
        ConfigText { path, text }.document::<T>(table)
    }
}

struct ConfigText<'a> {
    path: &'a Utf8Path,
    text: &'a str,
}

impl<'a> ConfigText<'a> {
    /// Without a table called `table`, the top level is that table.
    fn document<T: DeserializeOwned>(&self, table: &str) -> Result<Document> {
        let mut top =
            DeTable::parse(self.text).map_err(|error| self.error(error.span(), error.message()))?.into_inner();
        let mut profiles = BTreeMap::new();
        if let Some(all) = top.remove("profile") {
            self.checked::<BTreeMap<String, TestConfig>>(&all, "gdextest.test")?;
            profiles = self.checked(&all, "")?;
        }
        let settings = match top.remove(table) {
            Some(settings) => {
                if let Some(stray) = top.keys().next() {
                    return Err(self.unknown_key(Some(stray.span()), "", stray.get_ref()));
                }
                settings
            }
            None => Spanned::new(0..0, DeValue::Table(top)),
        };
        self.checked::<T>(&settings, table)?;
        Ok(Document { settings: self.checked(&settings, "")?, profiles })
    }

    fn checked<T: DeserializeOwned>(&self, value: &Spanned<DeValue<'a>>, table: &str) -> Result<T> {
        T::deserialize(ValueDeserializer::from(value.clone())).map_err(|error| {
            let Some((name, _)) = error.message().strip_prefix("unknown field `").and_then(|rest| rest.split_once('`'))
            else {
                return self.error(error.span(), error.message());
            };
            let holds_key = |inner: &DeValue| {
                inner.as_table().is_some_and(|inner| inner.keys().any(|key| Some(key.span()) == error.span()))
            };
            let mut children = value.get_ref().as_table().into_iter().flatten();
            match children.find(|(_, inner)| table == "gdextest" && holds_key(inner.get_ref())) {
                Some((child, _)) => self.unknown_key(error.span(), &format!("{table}.{}", child.get_ref()), name),
                None => self.unknown_key(error.span(), table, name),
            }
        })
    }

    fn unknown_key(&self, span: Option<Range<usize>>, table: &str, name: &str) -> anyhow::Error {
        let hint = keys::suggest(table, name).unwrap_or_else(|| "`gdextest schema` lists the keys".into());
        self.error(span, &format!("unknown key `{name}`; {hint}"))
    }

    fn error(&self, span: Option<Range<usize>>, message: &str) -> anyhow::Error {
        let Some(before) = span.and_then(|span| self.text.get(..span.start)) else {
            return anyhow!("{}: {message}", self.path);
        };
        let index = before.matches('\n').count();
        let line = self.text.lines().nth(index).unwrap_or_default().trim_start_matches('\u{feff}');
        anyhow!("{}:{number}: {message}\n  {number} | {line}", self.path, number = index + 1)
    }
}

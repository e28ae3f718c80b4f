//! Edits of Cargo manifests and Rust sources that keep their formatting.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
use toml_edit::{Array, DocumentMut, Item, Table, TableLike, value};

use crate::model::text::pattern;

/// The files as they will be, so that several steps can edit one.
#[derive(Default)]
pub struct Files(BTreeMap<Utf8PathBuf, String>);

impl Files {
    /// The text with LF line endings and no byte order mark. A missing file is empty.
    pub fn read(&self, path: &Utf8Path) -> Result<String> {
        match self.0.get(path) {
            Some(text) => Ok(text.clone()),
            None if !path.exists() => Ok(String::new()),
            None => {
                let text = std::fs::read_to_string(path).with_context(|| format!("cannot read {path}"))?;
                Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n"))
            }
        }
    }

    pub fn set(&mut self, path: Utf8PathBuf, text: String) {
        self.0.insert(path, text);
    }

    pub fn edit_toml(&mut self, path: &Utf8Path, edit: impl FnOnce(&mut DocumentMut) -> Result<()>) -> Result<()> {
        let mut document: DocumentMut = self.read(path)?.parse().with_context(|| format!("cannot read {path}"))?;
        let before = document.to_string();
        edit(&mut document).with_context(|| format!("cannot edit {path}"))?;
        let after = document.to_string();
        if after != before {
            self.set(path.into(), after);
        }
        Ok(())
    }

    pub fn into_changes(self) -> Vec<(Utf8PathBuf, String)> {
        self.0.into_iter().collect()
    }
}

/// The table `name`, created if it is missing.
pub fn table<'a>(parent: &'a mut dyn TableLike, name: &str) -> Result<&'a mut dyn TableLike> {
    let mut new = Table::new();
    new.set_implicit(true);
    parent
        .entry(name)
        .or_insert(Item::Table(new))
        .as_table_like_mut()
        .with_context(|| format!("`{name}` is not a table"))
}

/// Appends to the array `key` in the style of its last element.
pub fn push_once(parent: &mut dyn TableLike, key: &str, text: &str) -> Result<()> {
    let item = parent.entry(key).or_insert(value(Array::new()));
    let array = item.as_array_mut().with_context(|| format!("`{key}` is not an array"))?;
    if array.iter().any(|element| element.as_str() == Some(text)) {
        return Ok(());
    }
    let raw = |raw: Option<&toml_edit::RawString>| raw.and_then(|raw| raw.as_str()).unwrap_or_default().to_owned();
    let Some(last) = array.iter_mut().last() else {
        array.push(text);
        return Ok(());
    };
    // What stands between the last element and the bracket: a line break, perhaps after that element's comment.
    let (prefix, suffix) = (raw(last.decor().prefix()), raw(last.decor().suffix()));
    last.decor_mut().set_suffix("");
    let closing = suffix + &raw(Some(array.trailing()));
    let (comment, closing) = closing.split_at(closing.rfind('\n').unwrap_or(0));
    let indent = prefix.rfind('\n').map_or(if comment.is_empty() { " " } else { "\n" }, |at| &prefix[at..]);
    array.push_formatted(toml_edit::Value::from(text).decorated(format!("{comment}{indent}"), ""));
    array.set_trailing(closing);
    Ok(())
}

/// Adds `declaration` after the file's last `mod name;`, or else before its first `use` or at its end.
pub fn declare_module(text: &str, declaration: &str) -> String {
    let modules = pattern(r"(?m)^(pub(\([a-z]+\))? )?mod \w+;.*\n");
    // After a blank line, so that no attribute or doc comment belongs to it.
    let imports = pattern(r"(\A|\n\n)use ");
    let is_in_comment = |at: usize| text[..at].rfind("/*") > text[..at].rfind("*/");
    let after_modules = modules.find_iter(text).map(|found| found.end()).filter(|at| !is_in_comment(*at)).last();
    let before_imports = imports.find_iter(text).map(|found| found.end() - "use ".len()).find(|at| !is_in_comment(*at));
    match (after_modules, before_imports) {
        (Some(at), _) => format!("{}\n{declaration}{}", &text[..at], &text[at..]),
        (None, Some(at)) => format!("{}{declaration}\n{}", &text[..at], &text[at..]),
        (None, None) => format!("{}\n\n{declaration}", text.trim_end()),
    }
}

/// The way from the folder `from` to `to`, with `/` on every platform.
pub fn relative_path(from: &Utf8Path, to: &Utf8Path) -> String {
    let shared = from.iter().zip(to).take_while(|(left, right)| left == right).count();
    let steps: Vec<_> = from.iter().skip(shared).map(|_| "..").chain(to.iter().skip(shared)).collect();
    steps.join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arrays_keep_their_style() {
        for (before, after) in [
            ("m = []\n", "m = [\"x\"]\n"),
            ("m = [\"x\"]\n", "m = [\"x\"]\n"),
            ("m = [ \"a\" ]\n", "m = [ \"a\", \"x\" ]\n"),
            ("m = [\n  \"a\"\n]\n", "m = [\n  \"a\",\n  \"x\"\n]\n"),
            ("m = [\n  \"a\", # why\n]\n", "m = [\n  \"a\", # why\n  \"x\",\n]\n"),
            ("m = [\n  \"a\" # why\n]\n", "m = [\n  \"a\", # why\n  \"x\"\n]\n"),
        ] {
            let mut document: DocumentMut = before.parse().unwrap();
            push_once(document.as_table_mut(), "m", "x").unwrap();
            assert_eq!(document.to_string(), after);
        }
    }

    #[test]
    fn modules_go_where_no_attribute_or_comment_takes_them() {
        for (before, after) in [
            ("mod a;\n\nuse b;\n", "mod a;\n\nmod x;\n\nuse b;\n"),
            ("#![a]\n\nuse b;\n", "#![a]\n\nmod x;\n\nuse b;\n"),
            ("#[cfg(a)]\nuse b;", "#[cfg(a)]\nuse b;\n\nmod x;\n"),
            ("/*\nmod a;\n*/\n", "/*\nmod a;\n*/\n\nmod x;\n"),
        ] {
            assert_eq!(declare_module(before, "mod x;\n"), after);
        }
    }
}

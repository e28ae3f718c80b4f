//! `project.godot`, `.import`, `.gdextension` and the engine's other `ConfigFile`s.

use std::fmt::{self, Display};

use anyhow::{Context, Result};
use camino::Utf8Path;
use indexmap::IndexMap;

use super::parser::{Item, Parser};
use super::value::{Value, quote};

/// Keys above the first header are in the section `""`. Displaying gives the file's text, without comments.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ConfigFile {
    sections: IndexMap<String, IndexMap<String, Entry>>,
}

#[derive(Clone, Debug, PartialEq)]
struct Entry {
    value: Value,
    /// The value as it was written, so that a copy loses nothing.
    source: String,
}

impl ConfigFile {
    pub fn read(path: &Utf8Path) -> Result<ConfigFile> {
        let bytes = std::fs::read(path).with_context(|| format!("cannot read {path}"))?;
        ConfigFile::parse(&String::from_utf8_lossy(&bytes)).with_context(|| format!("cannot parse {path}"))
    }

    pub fn parse(text: &str) -> Result<ConfigFile> {
        let lines = text.trim_start_matches('\u{feff}').split('\n');
        let text = Vec::from_iter(lines.map(|line| line.trim_end_matches('\r'))).join("\n");
        let mut parser = Parser::new(&text);
        let mut file = ConfigFile::default();
        let mut section = String::new();
        while let Some(item) = parser.next_item()? {
            match item {
                Item::Section(name) => section = name,
                Item::Entry { key, value, source } => {
                    file.insert(&section, key, Entry { value, source: source.into() })
                }
            }
        }
        Ok(file)
    }

    /// The keys and values of a section, in file order.
    pub fn section<'a>(&'a self, name: &str) -> impl Iterator<Item = (&'a str, &'a Value)> + use<'a> {
        self.sections.get(name).into_iter().flatten().map(|(key, entry)| (key.as_str(), &entry.value))
    }

    pub fn get(&self, section: &str, key: &str) -> Option<&Value> {
        Some(&self.sections.get(section)?.get(key)?.value)
    }

    pub fn string(&self, section: &str, key: &str) -> Option<&str> {
        self.get(section, key)?.as_str()
    }

    /// The strings of an array; none where the key is missing.
    pub fn strings(&self, section: &str, key: &str) -> Vec<&str> {
        self.get(section, key).map_or(&[][..], Value::items).iter().filter_map(Value::as_str).collect()
    }

    pub fn set(&mut self, section: &str, key: &str, value: impl Into<Value>) {
        let value = value.into();
        self.insert(section, key.into(), Entry { source: value.to_string(), value });
    }

    pub fn remove(&mut self, section: &str, key: &str) {
        if let Some(entries) = self.sections.get_mut(section) {
            entries.shift_remove(key);
        }
    }

    pub fn remove_section(&mut self, section: &str) {
        self.sections.shift_remove(section);
    }

    /// A key that starts with what its author meant as a `#` comment.
    pub fn key_with_hash(&self) -> Option<&str> {
        self.sections.values().flat_map(IndexMap::keys).map(String::as_str).find(|key| key.contains('#'))
    }

    fn insert(&mut self, section: &str, key: String, entry: Entry) {
        if section.is_empty() && !self.sections.contains_key(section) {
            self.sections.shift_insert(0, String::new(), IndexMap::new());
        }
        self.sections.entry(section.into()).or_default().insert(key, entry);
    }
}

impl Display for ConfigFile {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (section, entries) in self.sections.iter().filter(|(_, entries)| !entries.is_empty()) {
            if !section.is_empty() {
                // A backslash just before the bracket would escape it.
                let padding = if section.ends_with('\\') { " " } else { "" };
                writeln!(f, "[{}{padding}]\n", section.replace(']', r"\]"))?;
            }
            for (key, Entry { source, .. }) in entries {
                let is_plain = key.chars().all(|c| c.is_ascii_graphic() && !"=\";[]".contains(c));
                writeln!(f, "{}={source}", if is_plain { key.clone() } else { quote(key) })?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PROJECT: &str = r#"; A comment with = and "
config_version=5

[application]
config/name="Caf\u00e9 \"1\" \ud83d\ude00" ; trailing
config/features=PackedStringArray("4.5", "Forward Plus")
"odd key"=&"name"

[input]
jump={
"deadzone": 0.5,
"events": [Object(InputEventKey,"device":-1,"position":Vector2(0, 1e-05),"script":null)
]
}
typed=Array[String](["a", "b",])
map=Dictionary[String, int]({"a": 1})
"#;

    #[test]
    fn reads_a_project_however_it_was_saved() {
        for text in [PROJECT.to_owned(), format!("\u{feff}{}", PROJECT.replace('\n', "\r\n"))] {
            let file = ConfigFile::parse(&text).unwrap();
            assert_eq!(file.string("", "config_version"), Some("5"));
            assert_eq!(file.string("application", "config/name"), Some("Café \"1\" 😀"));
            assert_eq!(file.strings("application", "config/features"), ["4.5", "Forward Plus"]);
            assert_eq!(file.string("application", "odd key"), Some("name"));
            assert_eq!(file.strings("input", "typed"), ["a", "b"]);
            assert!(file.to_string().contains("\"odd key\"=&\"name\"\n"));
            assert_eq!(file.to_string(), ConfigFile::parse(PROJECT).unwrap().to_string());
        }
    }

    #[test]
    fn a_hash_line_swallows_the_next_header() {
        let file = ConfigFile::parse("[a]\n# my note\n[b]\nkey = 1").unwrap();
        assert_eq!(file.get("b", "key"), None);
        assert_eq!(file.key_with_hash(), Some("#mynote[b]key"));
    }

    #[test]
    fn errors_name_the_line() {
        for (text, message) in [
            ("a=1\nb=\"open\n\n", "line 2: the string is never closed"),
            ("a=[1\n2]", "line 2: expected `,` or `]`"),
            ("[open", "line 1: `[` is never closed"),
            (&format!("a={}", "[".repeat(100_000)), "line 1: the value is nested too deeply"),
        ] {
            assert_eq!(ConfigFile::parse(text).unwrap_err().to_string(), message);
        }
    }

    #[test]
    fn damaged_files_are_refused_or_copied_whole() {
        let mut random = fastrand::Rng::with_seed(1);
        let alphabet: Vec<char> = "[]{}()\"\\,:;=&#uU\r\n é😀".chars().collect();
        for _ in 0..1000 {
            let mut text: Vec<char> = PROJECT.chars().collect();
            for _ in 0..random.usize(1..4) {
                let at = random.usize(..text.len());
                text[at] = alphabet[random.usize(..alphabet.len())];
            }
            text.truncate(random.usize(..text.len() * 2));
            crate::host::godot::fuzz::config_file(String::from_iter(text).as_bytes());
        }
    }

    #[test]
    fn any_key_and_text_survive_writing() {
        let mut random = fastrand::Rng::with_seed(2);
        let alphabet: Vec<char> = "a[]\"\\;=#u\r\n\t é😀".chars().collect();
        let mut text = || String::from_iter((0..6).map(|_| alphabet[random.usize(..alphabet.len())]));
        for _ in 0..1000 {
            let (key, value) = (text(), text());
            let mut file = ConfigFile::default();
            file.set("section", &key, value.as_str());
            assert_eq!(ConfigFile::parse(&file.to_string()).unwrap().string("section", &key), Some(value.as_str()));
        }
    }
}

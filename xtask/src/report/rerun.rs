//! The command that reruns one test, ready to paste.

use std::borrow::Cow;

use crate::model::results::{OWN_SUITE, TestResult};

/// The words that go before a test's id. There are none when the results come from files.
#[derive(Clone, Default)]
pub struct Rerun(pub Vec<String>);

impl Rerun {
    pub fn command(&self, result: &TestResult) -> Option<String> {
        if self.0.is_empty() || result.suite == OWN_SUITE || result.is_mutant() {
            return None;
        }
        let (mut words, id) = (Vec::from_iter(self.0.iter().map(String::as_str)), result.id());
        if !result.engine.is_empty() && !words.contains(&"--godot") {
            words.extend(["--godot", &result.engine]);
        }
        Some(Shell::HOST.join(words.into_iter().chain([&*id])))
    }
}

#[derive(Clone, Copy)]
pub enum Shell {
    Posix,
    /// PowerShell, whose single quotes keep every character.
    Windows,
}

impl Shell {
    pub const HOST: Shell = if cfg!(windows) { Shell::Windows } else { Shell::Posix };

    pub fn join<'a>(self, words: impl IntoIterator<Item = &'a str>) -> String {
        words.into_iter().map(|word| self.quote(word)).collect::<Vec<_>>().join(" ")
    }

    fn quote(self, word: &str) -> Cow<'_, str> {
        let is_plain = |character: char| character.is_alphanumeric() || r"-_./:=\".contains(character);
        match self {
            Shell::Posix => shlex::try_quote(word).unwrap_or(word.into()),
            Shell::Windows if !word.is_empty() && word.chars().all(is_plain) => word.into(),
            Shell::Windows => format!("'{}'", word.replace('\'', "''")).into(),
        }
    }
}

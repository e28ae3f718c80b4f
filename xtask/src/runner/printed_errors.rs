//! Reads errors from an engine's output, where no Logger hears them: before the worker, after it, or without one.

use crate::model::facts::{EngineError, Fact};

/// An error from here is about the machine or the project's settings, which a headless engine may well dislike.
const ENGINE_FOLDERS: [&str; 8] =
    ["core/", "drivers/", "editor/", "main/", "modules/", "platform/", "scene/", "servers/"];
const PUSH_ERROR: &str = "core/variant/variant_utility";
const ON_BEHALF_OF_EXTENSIONS: [&str; 3] = ["core/extension/", "core/object/class_db", PUSH_ERROR];

/// Adds the errors that extensions caused while initialising, unless the worker has reported them.
pub fn add_from_extensions(output: &str, facts: &mut Vec<Fact>) {
    let reported = |facts: &[Fact], printed: &EngineError| {
        let is_same = |error: &EngineError| error.line == printed.line && error.file.ends_with(&printed.file);
        facts.iter().any(|fact| matches!(fact, Fact::Error(error) if is_same(error)))
    };
    for error in read(output, "ERROR") {
        let is_in = |folders: &[&str]| folders.iter().any(|folder| error.file.starts_with(folder));
        let is_engines_own = is_in(&ENGINE_FOLDERS) && !is_in(&ON_BEHALF_OF_EXTENSIONS);
        if !is_engines_own && !reported(facts, &error) {
            facts.push(Fact::Error(error));
        }
    }
}

/// Cuts the engine's complaints about an extension that it could not load off the start of `output`, and returns the
/// first, which is the cause.
pub fn take_load_failure(output: &mut String, manifest: &str) -> Option<String> {
    let last = output.find(&format!("Error loading extension: '{manifest}'"))?;
    // The message and its place are a line each.
    let length: usize = output[last..].split_inclusive('\n').take(2).map(str::len).sum();
    let complaints: String = output.drain(..last + length).collect();
    let is_telling = |error: &EngineError| !error.message.starts_with("Condition ");
    read(&complaints, "ERROR").into_iter().find(is_telling).map(|error| error.message.replace('\n', " "))
}

/// Script errors, and calls of `push_error`.
pub fn from_scripts(output: &str) -> Vec<EngineError> {
    let pushed = read(output, "ERROR").into_iter().filter(|error| error.file.starts_with(PUSH_ERROR));
    read(output, "SCRIPT ERROR").into_iter().chain(pushed).collect()
}

fn read(output: &str, label: &str) -> Vec<EngineError> {
    // Some builds for macOS colour their errors even in a pipe.
    format!("\n{}", anstream::adapter::strip_str(output))
        .split(&format!("\n{label}: "))
        .skip(1)
        .filter_map(parse)
        .collect()
}

/// The engine prints the message, then `at: function (file:line)` on a line of its own.
fn parse(text: &str) -> Option<EngineError> {
    let (message, rest) = text.split_once("   at: ")?;
    let (_, place) = rest.lines().next()?.strip_suffix(')')?.rsplit_once(" (")?;
    let (file, line) = place.rsplit_once(':')?;
    // An engine that MSVC compiled names its files with backslashes.
    let (message, file) = (message.trim_end().into(), file.replace('\\', "/").trim_start_matches("./").into());
    // With this index, no test can declare it as expected.
    Some(EngineError { message, file, line: line.parse().ok()?, index: f64::MAX, ..EngineError::default() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colours_and_backslashes_hide_no_error() {
        let output = "\x1b[1;35mSCRIPT ERROR:\x1b[0;95m bad call\n\x1b[0;90m          at: _init (res://a.gd:3)\x1b[0m\n\
                      ERROR: pushed\r\n   at: push_error (core\\variant\\variant_utility.cpp:9)\r\n";
        assert_eq!(Vec::from_iter(from_scripts(output).into_iter().map(|error| error.message)), ["bad call", "pushed"]);
    }

    #[test]
    fn only_what_extensions_cause_counts() {
        let output = "ERROR: no sound\n   at: init (drivers/alsa/audio.cpp:9)\n\
                      ERROR: two\nlines\r\n   at: setup (src/lib.rs:4)\r\n\
                      WARNING: mild\n   at: setup (src/lib.rs:5)\n\
                      ERROR: already exists\n   at: _register (./core/extension/gdextension.cpp:7)\n";
        let mut facts = Vec::new();
        add_from_extensions(output, &mut facts);
        add_from_extensions(output, &mut facts);
        let message = |fact: &Fact| if let Fact::Error(error) = fact { error.message.clone() } else { String::new() };
        assert_eq!(facts.iter().map(message).collect::<Vec<_>>(), ["two\nlines", "already exists"]);
    }
}

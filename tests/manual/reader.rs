//! Follows the code blocks of one example, as a reader would. CONTRIBUTING.md lists the kinds of block.

use std::path::Path;
use std::process::Command;

use regex::Regex;

use super::examples::Example;
use crate::debugging::converse;
use crate::support::{Run, Sandbox, checkout};
use crate::verdicts::watch::Watching;

/// What follows one of these on a line of a `console` block is typed into a debugger.
const PROMPTS: [&str; 2] = ["debug> ", "(gdb) "];

/// Durations, changes of a duration, and the engine's version.
const VARYING: &str = r"\d[\d.]* (ns|µs|ms|s)\b|\([+-][\d.]+%\)|Godot 4(\.\d+)+";

pub struct Reader<'a> {
    example: &'a Example,
    folder: &'a Sandbox,
    adjust: &'a dyn Fn(&mut Command),
    /// A `--watch` that an earlier block has started.
    watch: Option<Watching>,
}

impl<'a> Reader<'a> {
    pub fn new(example: &'a Example, folder: &'a Sandbox, adjust: &'a dyn Fn(&mut Command)) -> Self {
        Reader { example, folder, adjust, watch: None }
    }

    pub fn follow(mut self) {
        let Example { page, text, .. } = self.example;
        let block = Regex::new(r"(?s)(?:\b(as|to|in|from)\s`([^`\n]+)`:\n\n)?```(\w*)\n(.*?)```").unwrap();
        for found in block.captures_iter(text) {
            let [preposition, path, language, body] = [1, 2, 3, 4].map(|n| found.get(n).map_or("", |m| m.as_str()));
            match (preposition, language) {
                (_, "sh") => {
                    let run = Run::of(&mut self.shell(body));
                    assert_eq!(run.code, 0, "{page}: {body}{run}");
                }
                (_, "console") => self.console(body),
                ("in", "diff") => self.edit(path, body),
                ("as", _) => _ = self.folder.write(path, body),
                ("to", _) => _ = self.folder.write(path, format!("{}\n{body}", self.folder.read(path))),
                ("from", _) => assert!(self.folder.read(path).contains(body), "{page}: {path} lacks\n{body}"),
                _ => panic!("{page}: the sentence before this block does not say what to do with it:\n{body}"),
            }
        }
    }

    fn shell(&self, script: &str) -> Command {
        let tools = Path::new(env!("CARGO_BIN_EXE_gdextest")).parent().unwrap();
        let mut bash = self.folder.program("bash");
        bash.env("PATH", format!("{}:{}", tools.display(), std::env::var("PATH").unwrap()));
        // The pages show the pixels that Xvfb draws.
        bash.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        (self.adjust)(bash.env("GDEXTEST", checkout()).args(["-ec", script]));
        bash
    }

    fn console(&mut self, body: &str) {
        let body = format!("\n{body}");
        let mut exchanges = body.split("\n$ ");
        let before_any_command = exchanges.next().unwrap();
        if !before_any_command.is_empty() {
            self.next_round(before_any_command);
        }
        for exchange in exchanges {
            let (command, shown) = exchange.split_once('\n').unwrap_or((exchange, ""));
            if command.contains("--watch") {
                self.watch = Some(Watching::of(&mut self.shell(&format!("exec {command}"))));
                self.next_round(shown);
            } else {
                self.run(command, shown);
            }
        }
    }

    fn next_round(&mut self, shown: &str) {
        let Some(watch) = &mut self.watch else { panic!("{}: no command prints {shown}", self.example.page) };
        let printed = watch.round();
        self.compare("--watch", shown, &printed);
    }

    fn run(&self, command: &str, shown: &str) {
        // Each line is typed once the debugger has printed the end of the line that the page shows above it.
        let (mut typed, mut cue) = (Vec::new(), "");
        for line in shown.lines() {
            match typed_part(line) {
                Some(text) => typed.push((cue, text)),
                None => cue = line.rsplit('…').next().unwrap(),
            }
        }
        let mut shell = self.shell(command);
        let run = if typed.is_empty() { Run::of(&mut shell) } else { converse(&mut shell, &typed) };
        self.compare(command, shown, &format!("{}\n{}", run.stdout, run.stderr));
        let shows_failure = shown.lines().any(|line| line.starts_with("FAILED") || line.starts_with("gdextest: error"));
        assert_eq!(run.code != 0, shows_failure, "{}: `{command}` is {run}", self.example.page);
    }

    /// Suites run side by side, so the lines may come in any order.
    fn compare(&self, command: &str, shown: &str, printed: &str) {
        let varying = Regex::new(VARYING).unwrap();
        let mut printed = printed.replace(self.folder.root.to_str().unwrap(), "/game");
        for prompt in PROMPTS {
            printed = printed.replace(prompt, "");
        }
        let steady = varying.replace_all(&printed, "…");
        for line in shown.lines().filter(|line| !line.is_empty() && typed_part(line).is_none()) {
            let pattern = regex::escape(&varying.replace_all(line, "\0")).replace('…', ".*").replace('\0', "…");
            let is_printed = Regex::new(&format!("(?m)^{pattern} *$")).unwrap().is_match(&steady);
            assert!(is_printed, "{}: `{command}` does not print {line:?} in\n{printed}", self.example.page);
        }
    }

    fn edit(&self, path: &str, diff: &str) {
        let without = |sign| -> String {
            let kept = diff.lines().filter(|line| !line.starts_with(sign));
            kept.map(|line| format!("{}\n", line.get(1..).unwrap_or_default())).collect()
        };
        let (text, old, new) = (self.folder.read(path), without('+'), without('-'));
        assert_eq!(text.matches(&old).count(), 1, "{}: the diff does not fit {path}:\n{diff}", self.example.page);
        self.folder.write(path, text.replace(&old, &new));
    }
}

fn typed_part(line: &str) -> Option<&str> {
    PROMPTS.iter().find_map(|prompt| line.strip_prefix(prompt))
}

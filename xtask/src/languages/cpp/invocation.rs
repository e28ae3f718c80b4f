//! A program that a build script ran while it was read.
//!
//! One that only answers a question is asked again before each build. Any other may do anything, so the whole script
//! is read again.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use camino::Utf8PathBuf;
use serde::{Deserialize, Serialize};

use super::probe::Words;
use super::programs::{self, Environment};
use crate::model::digest::{self, Digest};

const GIT_QUESTIONS: [&str; 8] = ["describe", "diff", "log", "ls-files", "rev-list", "rev-parse", "show", "status"];
const VERSION_FLAGS: [&str; 3] = ["--version", "-dumpversion", "-dumpmachine"];

#[derive(Serialize, Deserialize)]
pub struct Invocation {
    pub words: Words,
    pub dir: Utf8PathBuf,
    /// How its environment differed from the tool's. None stands for a variable that it lacked.
    pub variables: BTreeMap<String, Option<String>>,
}

impl Invocation {
    /// Whether it is quick and changes nothing.
    pub fn is_question(&self) -> bool {
        let words = self.without_shell();
        let [program, arguments @ ..] = &words[..] else { return false };
        let arguments: Vec<_> = arguments.iter().map(String::as_str).collect();
        match (programs::stem(program).as_str(), &arguments[..]) {
            (_, [flag]) if VERSION_FLAGS.contains(flag) => true,
            ("git", ["-C", _, command, ..] | [command, ..]) => GIT_QUESTIONS.contains(command),
            ("pkg-config" | "pkgconf" | "uname", _) => true,
            ("xcrun", [.., "--show-sdk-path"]) => true,
            // Such as `sdl2-config --libs`.
            (name, [_, ..]) if name.ends_with("-config") => arguments.iter().all(|word| word.starts_with("--")),
            _ => false,
        }
    }

    /// Runs it. None if it does not start.
    pub fn answer(&self) -> Option<Digest> {
        let mut command = programs::command(&self.words.0, &Environment::new(), &self.dir);
        for (name, value) in &self.variables {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        // Otherwise `git status` writes the index.
        command.env("GIT_OPTIONAL_LOCKS", "0");
        programs::run(&mut command).ok().map(digest::of_value)
    }

    /// The words of the program that `sh -c` or `cmd /c` starts, if the line is nothing more than that.
    fn without_shell(&self) -> Vec<String> {
        match &self.words.0[..] {
            [shell, flag, line]
                if matches!((programs::stem(shell).as_str(), flag.as_str()), ("sh", "-c") | ("cmd", "/c")) =>
            {
                let line = line.trim_end().trim_end_matches("2>/dev/null").trim_end_matches("2>nul");
                let is_plain = !line.contains([';', '&', '|', '<', '>', '$', '`', '\n']);
                let words = if is_plain { shlex::split(line) } else { None };
                words.unwrap_or_else(|| self.words.0.clone())
            }
            words => words.to_vec(),
        }
    }
}

impl Display for Invocation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "`{}`", self.without_shell().join(" "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_program_that_changes_nothing_is_a_question() {
        for (line, expected) in [
            ("/usr/bin/git -C lib rev-parse HEAD", true),
            ("/bin/sh -c 'sdl2-config --libs 2>/dev/null'", true),
            ("C:/Windows/System32/CMD.EXE /c 'git describe 2>nul'", true),
            ("cmd /c 'git describe & make'", false),
            ("clang++ --version", true),
            ("git submodule update", false),
            ("sh -c 'git describe > version.h'", false),
            ("sh -c 'make; git describe'", false),
            ("python generate.py --version", false),
            ("./write-config out.h", false),
            ("", false),
        ] {
            let words = Words(shlex::split(line).unwrap());
            assert_eq!(
                Invocation { words, dir: ".".into(), variables: BTreeMap::new() }.is_question(),
                expected,
                "{line}"
            );
        }
    }
}

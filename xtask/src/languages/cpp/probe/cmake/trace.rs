//! What the file API leaves out, read from CMake's trace: globs, files read and programs run.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use camino::{Utf8Path, Utf8PathBuf};
use regex::Regex;
use serde::Deserialize;

use super::model::Reply;
use crate::languages::cpp::context::Context;
use crate::languages::cpp::invocation::Invocation;
use crate::languages::cpp::ledger::Aspect;
use crate::languages::cpp::probe::Words;
use crate::languages::cpp::{paths, sources};
use crate::model::text::pattern;

/// godot-cpp's commands that generate the bindings, and that trim the API to a build profile.
pub const GENERATE: &str = "binding_generator_generate_bindings";
pub const TRIM: &str = "build_profile_generate_trimmed_api";
const COMMANDS: [&str; 9] = [
    "file",
    "execute_process",
    "aux_source_directory",
    "if",
    "elseif",
    "include",
    TRIM,
    GENERATE,
    "target_include_directories",
];
/// Beginnings of further commands that matter, such as `find_path` and `check_include_file`.
const COMMAND_FAMILIES: [&str; 2] = ["find_", "check_"];
/// The variable that tells the `check_*` commands where headers are.
const CHECK_INCLUDES: &str = "CMAKE_REQUIRED_INCLUDES";

/// Beginnings of the modes in which `file` reads the path that follows.
const READING_MODES: [&str; 6] = ["READ", "STRINGS", "SIZE", "MD5", "SHA", "COPY_FILE"];
/// Beginnings of the options that may follow a command of `execute_process`.
const PROCESS_KEYWORDS: [&str; 9] =
    ["WORKING_DIRECTORY", "TIMEOUT", "RESULT", "OUTPUT_", "ERROR_", "INPUT_FILE", "COMMAND_", "ENCODING", "ECHO_"];

#[derive(Deserialize)]
pub struct Call {
    pub cmd: String,
    pub args: Vec<String>,
    pub file: Utf8PathBuf,
}

/// The calls that matter, of those that `scripts` or godot-cpp made.
pub fn calls(trace: &str, scripts: &[Utf8PathBuf]) -> Vec<Call> {
    let is_of_interest = |line: &&str| {
        let command = line.rsplit_once("\"cmd\":\"").and_then(|(_, rest)| rest.split('"').next());
        let command = command.unwrap_or_default().to_lowercase();
        COMMANDS.contains(&command.as_str())
            || COMMAND_FAMILIES.iter().any(|start| command.starts_with(start))
            || line.contains("[\"ENV{")
            || line.contains(CHECK_INCLUDES)
    };
    let calls = trace.lines().filter(is_of_interest).filter_map(|line| serde_json::from_str::<Call>(line).ok());
    let is_own = |call: &Call| scripts.contains(&call.file) || call.file.ends_with("godotcpp.cmake");
    calls.filter(is_own).map(|call| Call { cmd: call.cmd.to_lowercase(), ..call }).collect()
}

impl Call {
    /// The arguments, with lists taken apart. An empty list, which the trace shows as `""`, gives no word.
    fn words(&self) -> Vec<&str> {
        self.args.iter().flat_map(|argument| argument.split(';')).filter(|word| !word.is_empty()).collect()
    }

    /// The environment variables that tell this call where to search, if it is a `find_*` command.
    fn search_variables(&self) -> Vec<String> {
        if !self.cmd.starts_with("find_") {
            return Vec::new();
        }
        let words = self.words();
        let mut names = Vec::from_iter(words.windows(2).filter(|pair| pair[0] == "ENV").map(|pair| pair[1].to_owned()));
        if let ("find_package", Some(package)) = (self.cmd.as_str(), words.first()) {
            names.extend([
                format!("{package}_DIR"),
                format!("{package}_ROOT"),
                format!("{package}_ROOT").to_uppercase(),
            ]);
        }
        names
    }
}

/// The programs that `execute_process` ran. Those of godot-cpp only read its API file, which is watched.
pub fn invocations(root: &Utf8Path, calls: &[Call], godot_cpp: Option<&Utf8Path>) -> Vec<Invocation> {
    let is_keyword = |word: &&str| PROCESS_KEYWORDS.iter().any(|keyword| word.starts_with(keyword));
    let (mut invocations, mut variables) = (Vec::new(), BTreeMap::new());
    for call in calls.iter().filter(|call| godot_cpp.is_none_or(|dir| !call.file.starts_with(dir))) {
        let variable = call.args.first().and_then(|first| first.strip_prefix("ENV{")?.strip_suffix('}'));
        match (call.cmd.as_str(), variable) {
            ("set" | "unset", Some(name)) => _ = variables.insert(name.to_owned(), call.args.get(1).cloned()),
            ("execute_process", _) => {
                let words = call.words();
                let dir = words.windows(2).find(|pair| pair[0] == "WORKING_DIRECTORY").map_or("", |pair| pair[1]);
                for command in words.split(|word| *word == "COMMAND").skip(1) {
                    let words = command.iter().take_while(|word| !is_keyword(word)).map(|word| word.to_string());
                    let (words, dir) = (Words(words.collect()), paths::absolute(root, dir));
                    invocations.push(Invocation { words, dir, variables: variables.clone() });
                }
            }
            _ => {}
        }
    }
    invocations
}

pub fn inputs(context: &Context, calls: &[Call], scripts: &[Utf8PathBuf]) -> Vec<(Aspect, String)> {
    let mut inputs = Vec::new();
    for script in scripts {
        inputs.push((Aspect::Contents, script.to_string()));
        let text = context.ledger.text(script);
        let variables = text.split("ENV{").skip(1).filter_map(|rest| rest.split_once('}'));
        inputs.extend(variables.map(|(name, _)| (Aspect::Variable, name.to_owned())));
    }
    for call in calls {
        inputs.extend(call.search_variables().into_iter().map(|name| (Aspect::Variable, name)));
        let base = match call.file.parent() {
            Some(dir) if call.file.ends_with("CMakeLists.txt") => dir,
            _ => context.root(),
        };
        let mut watch = |aspect: Aspect, path: &str| inputs.push((aspect, paths::absolute(base, path).into()));
        let words = call.words();
        match (call.cmd.as_str(), &words[..]) {
            ("file", [mode, path, ..]) if READING_MODES.iter().any(|known| mode.starts_with(known)) => {
                watch(Aspect::Contents, path)
            }
            ("file", ["COPY" | "INSTALL", rest @ ..]) => {
                for source in rest.iter().take_while(|word| **word != "DESTINATION") {
                    let source = paths::absolute(base, source);
                    let files = sources::files_below(&context.ledger, &source, usize::MAX, &context.dir);
                    files.iter().chain([&source]).for_each(|file| watch(Aspect::Contents, file.as_str()));
                    dirs_below(context, source, usize::MAX).iter().for_each(|dir| watch(Aspect::Listing, dir.as_str()));
                }
            }
            ("file", [mode @ ("GLOB" | "GLOB_RECURSE"), _, patterns @ ..]) => {
                for pattern in patterns.iter().filter(|pattern| pattern.contains(['*', '?', '['])) {
                    let (dir, rest) = sources::split_pattern(base, pattern);
                    let depth = if *mode == "GLOB" { rest.matches('/').count() } else { usize::MAX };
                    dirs_below(context, dir, depth).iter().for_each(|dir| watch(Aspect::Listing, dir.as_str()));
                }
            }
            ("aux_source_directory", [dir, ..]) => watch(Aspect::Listing, dir),
            ("include", [script, options @ ..]) if options.contains(&"OPTIONAL") => watch(Aspect::Kind, script),
            ("if" | "elseif", _) => {
                let asked = words.windows(2).filter(|pair| ["EXISTS", "IS_DIRECTORY"].contains(&pair[0]));
                asked.for_each(|pair| watch(Aspect::Kind, pair[1]));
            }
            (TRIM, [profile, api, ..]) => {
                let dir = call.file.ancestors().nth(2).unwrap_or(base);
                [profile, api].iter().for_each(|file| watch(Aspect::Contents, dir.join(file).as_str()));
            }
            _ => {}
        }
    }
    inputs
}

/// The headers and libraries that commands such as `check_include_file` try out, in every place where they could be.
pub(super) fn inputs_of_checks(calls: &[Call], reply: &Reply) -> Vec<(Aspect, String)> {
    static HEADER: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?-u)[\w/.+-]+\.h(?:h|pp|xx)?\b"));
    let mut include_dirs = BTreeSet::from_iter(reply.system_include_dirs.iter().map(Utf8PathBuf::as_path));
    let mut inputs = Vec::new();
    for call in calls {
        let words = call.words();
        let named_dirs = words.iter().copied().map(Utf8Path::new).filter(|word| word.is_absolute());
        if words.contains(&CHECK_INCLUDES) {
            include_dirs.extend(named_dirs);
        } else if call.cmd == "check_library_exists" {
            let dirs = named_dirs.chain(reply.system_library_dirs.iter().map(Utf8PathBuf::as_path));
            inputs.extend(dirs.map(|dir| (Aspect::Listing, dir.to_string())));
        } else if call.cmd.starts_with("check_") {
            for header in words.iter().flat_map(|word| HEADER.find_iter(word)) {
                inputs.extend(include_dirs.iter().map(|dir| (Aspect::Contents, dir.join(header.as_str()).into())));
            }
        }
    }
    inputs
}

fn dirs_below(context: &Context, dir: Utf8PathBuf, depth: usize) -> BTreeSet<Utf8PathBuf> {
    let mut dirs = BTreeSet::new();
    for (name, _) in context.ledger.listing(&dir).entries.iter().filter(|(_, is_dir)| **is_dir && depth > 0) {
        if dir.join(name) != context.dir && !dir.join(name).is_symlink() {
            dirs.extend(dirs_below(context, dir.join(name), depth - 1));
        }
    }
    dirs.insert(dir);
    dirs
}

//! Finds the calls by which code reads a file, and tells whether its text says which file that is.

use std::sync::LazyLock;

use regex::Regex;

use crate::model::text::pattern;

/// Functions of the engine and of the test API whose first argument is a path.
const SCRIPT_CALLS: [&str; 6] = [
    r"(?:FileAccess|DirAccess|ResourceLoader)\.(?:[a-z]\w*|Open\w*|Get\w+|\w*Exists\w*)",
    r"(?:pre)?load|load_(?:encrypted\w*|threaded_\w+|\w+_font|extension)",
    r"(?:load|append)_from_file|change_scene_to_file|set_file|ClassDB\.instantiate",
    r"Load|ChangeSceneToFile",
    r"assert_file\w*|is_file_empty|get_file_as_text",
    r"resource_as_\w+",
];
/// What runs or reads things that no argument shows.
const SCRIPT_ESCAPES: [&str; 10] = [
    r"\b(?:get_global_class_list|ResourceUID|class_call_static)\b",
    r"\b(?:Expression|source_code|str_to_var|bytes_to_var_with_objects|load_resource_pack)\b",
    r"\b(?:change_dir|XMLParser|ZIPReader|VideoStreamTheora|System\.IO)\b",
    r"\bOS\.(?:execute|create_process|create_instance)",
    // A class that reads files, called by a method's name or passed on.
    r#"\b(?:FileAccess|DirAccess|ResourceLoader)(?:\.call|["'])|\bResourceLoader\s*(?:[^.\s\w]|$)"#,
    r"(?:[(,=]\s*)(?:FileAccess|DirAccess)\s*(?:[,)]|$)",
    // In GUT and gdUnit4 these take a path as well as an object. One that is written out counts like any other.
    r#"\b(?:\w*double|mock|spy|stub|scene_runner)\(\s*(?:\w*(?i:path)\w*\s*[,)]|\w+\s*[+%])"#,
    r"\b(?:get_setting|resource_path|scene_file_path)(?s:.*)\b(?:mock|spy|scene_runner)\(\s*[a-z_A-Z]+\s*[,)]",
    r"\b(?:mock|spy|scene_runner)\((?:.*|\s*\w+\s*[,)](?s:.*))\b(?:get_setting|resource_path|scene_file_path)",
    // The parts of those frameworks that load files.
    r"\b(?:Gut(?:Utils|Main)|GdObjects|GdUnit(?:FileAccess|\w+(?:Impl|Scanner|Builder)))\b|\bgut\.(?:add_|get_doubler)",
];
const NATIVE_CALLS: [&str; 3] = [
    r"(?:FileAccess|DirAccess|GFile|File|fs|filesystem)::[a-z]\w*",
    r"\w*load(?:ed|_ex|_from_file|_threaded_request\w*)?|change_scene_to_file",
    r"list_directory|exists(?:_ex)?|fopen|opendir",
];
const NATIVE_ESCAPES: [&str; 1] = [r"\b(?:get_global_class_list|i?fstream)\b"];

static SCRIPT: LazyLock<Patterns> = LazyLock::new(|| Patterns::new(&SCRIPT_CALLS, &SCRIPT_ESCAPES));
static NATIVE: LazyLock<Patterns> = LazyLock::new(|| Patterns::new(&NATIVE_CALLS, &NATIVE_ESCAPES));
static STRING: LazyLock<Regex> = LazyLock::new(|| pattern(r#"^(?:&?format!\(\s*)?(?:"([^"]*)"|'([^']*)')\s*"#));
static CONSTANT: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(\w+)\s*"));

struct Patterns {
    calls: Regex,
    escapes: Regex,
}

impl Patterns {
    fn new(calls: &[&str], escapes: &[&str]) -> Patterns {
        let (calls, escapes) = (calls.join("|"), escapes.join("|"));
        Patterns {
            calls: pattern(&format!(r"(?-u)\b(?:{calls})\b(?:(?:::)?<[\w:<>, ]*>)?")),
            escapes: pattern(&format!("(?mR){}", escapes.replace(r"\b", r"(?-u:\b)"))),
        }
    }
}

/// The paths, or starts of paths, that GDScript or C# reads. None if it may read any file.
pub fn paths_read_by_script(text: &str) -> Option<Vec<&str>> {
    paths_read(text, &SCRIPT, "#")
}

/// The same for C, C++ or Rust.
pub fn paths_read_by_native_code(text: &str) -> Option<Vec<&str>> {
    paths_read(text, &NATIVE, "//")
}

fn paths_read<'t>(text: &'t str, patterns: &Patterns, comment: &str) -> Option<Vec<&'t str>> {
    let is_code = |found: &regex::Match| {
        let line = text[..found.start()].rsplit('\n').next().unwrap_or_default();
        !line.trim_start().starts_with(comment)
    };
    if patterns.escapes.find_iter(text).any(|found| is_code(&found)) {
        return None;
    }
    let mut paths = Vec::new();
    for call in patterns.calls.find_iter(text).filter(is_code) {
        let (before, after) = (text[..call.start()].trim_end(), &text[call.end()..]);
        match after.trim_start_matches([' ', '\t', '\\', '\r', '\n']).strip_prefix('(').map(str::trim_start) {
            // Rust's atomics have a `load` too.
            Some(arguments) if arguments.starts_with(')') || is_atomic_ordering(arguments) => {}
            Some(arguments) => paths.push(first_argument(arguments, text)?),
            None if comment == "#" && is_passed_around(before, call.as_str(), after) => return None,
            None => {}
        }
    }
    Some(paths)
}

fn is_atomic_ordering(arguments: &str) -> bool {
    let first = arguments.split([',', ')']).next().unwrap_or_default();
    first.contains("Ordering::") || first.contains("memory_order")
}

/// As in `paths.map(load)`, `load.call(path)` and `call("load", path)`, but not in `"cannot load it"`.
fn is_passed_around(before: &str, function: &str, after: &str) -> bool {
    function.contains('.')
        || after.starts_with(".call")
        || after.starts_with(".bind")
        || before.ends_with(['(', '[', ',', '=', ':', '.', '"', '\'']) && !after.starts_with(' ')
}

/// The path with which `arguments` begin, or its fixed start.
fn first_argument<'t>(arguments: &'t str, text: &'t str) -> Option<&'t str> {
    let (path, rest) = string_at(arguments).or_else(|| constant_at(arguments, text))?;
    let is_in_engine = path.starts_with("res://") || path.starts_with("user://");
    if rest.starts_with([',', ')']) && !path.contains('{') {
        // An absolute path may lead into the project.
        let is_absolute = path.starts_with(['/', '\\']) || path.get(1..2) == Some(":");
        return if is_absolute { None } else { Some(path) };
    }
    // What is added must not be able to climb out of the start, or to replace it.
    let only_appends = ["+", "%", ",", ")", ".path_join(", ".format("].iter().any(|sign| rest.starts_with(sign));
    let has_other_branch = rest.lines().next().is_some_and(|line| line.contains(" if "));
    let may_climb = ["\"..", "'..", "/.."].iter().any(|dots| text.contains(dots));
    if is_in_engine && only_appends && !has_other_branch && !may_climb { Some(path) } else { None }
}

/// The string with which `code` begins, and what follows it.
fn string_at(code: &str) -> Option<(&str, &str)> {
    let found = STRING.captures(code)?;
    Some((found.get(1).or(found.get(2))?.as_str(), &code[found[0].len()..]))
}

/// The same for a constant that `text` declares once, as a plain string, and that nothing there shadows.
fn constant_at<'t>(code: &'t str, text: &'t str) -> Option<(&'t str, &'t str)> {
    let found = CONSTANT.captures(code)?;
    let name = &found[1];
    if name.contains(char::is_lowercase) {
        return None;
    }
    let mut declarations = text.lines().filter_map(|line| {
        let (keyword, rest) = line.trim_start().trim_start_matches("static ").split_once(' ')?;
        let rest = rest.strip_prefix(name).filter(|rest| rest.starts_with([' ', ':', '=']))?;
        if ["const", "var", "for"].contains(&keyword) { Some((keyword, rest)) } else { None }
    });
    let (Some(("const", declaration)), None) = (declarations.next(), declarations.next()) else { return None };
    let (path, rest) = string_at(declaration.split_once('=')?.1.trim_start())?;
    if rest.is_empty() || rest.starts_with(['#', ';']) { Some((path, &code[found[0].len()..])) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn everyday_code_is_understood() {
        for (text, path) in [
            ("# load(anything)\nvar a = preload(\"a.gd\") # cannot load it", "a.gd"),
            ("const A := 'res://a' # why\r\nvar a = load(A.path_join(b))", "res://a"),
            ("var f: FileAccess = FileAccess.open(\"user://%d\" % n, FileAccess.READ_WRITE)", "user://%d"),
        ] {
            assert_eq!(paths_read_by_script(text), Some(vec![path]), "{text}");
        }
    }

    #[test]
    fn a_path_that_the_text_does_not_fix_may_be_any() {
        for text in [
            "var A = 'res://a'\nload(A)",
            "const A = 'res://a' + B\nload(A)",
            "load(Other.A)",
            "load('res://a' if b else c)",
            "load('res://a/b'.get_base_dir())",
            "load('res://a/' + '../b')",
            "load('uid://' + a)",
            "load('/home/a.gd')",
            "paths.map(load)",
            "paths.map(FileAccess.get_file_as_string)",
            "Callable(ResourceLoader, name)",
            "config.load_encrypted_pass(path, word)",
            "assert_file(path)",
            "scene_runner(ProjectSettings.get_setting(key))",
            "var main = ProjectSettings.get_setting(key)\nscene_runner(main)",
            "func a(): mock(other)\nvar other = get_script().resource_path.replace(a, b)",
            "GutUtils.get_file_as_text(a)",
            "GD.Load<Node>(path)",
        ] {
            assert_eq!(paths_read_by_script(text), None, "{text}");
        }
    }
}

//! The C and C++ part of the census: the files that define tests, for any framework.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};
use rayon::prelude::*;
use regex::Regex;

use super::hosted::is_framework_file;
use super::scanner;
use super::sources;
use crate::host::project::{Project, is_in_test_folder};
use crate::model::census::{Census, Framework, Obstacle, Sighting, Witness, without};
use crate::model::test_case::LanguageId;

/// Comments, raw strings and macro definitions. The last two alternatives keep a string's `/*` from opening a comment.
static NOISE: LazyLock<Regex> = LazyLock::new(|| {
    let noise = r#"//.*|/\*(?s:.*?)\*/|R"[[:word:]]*\((?s:.*?)\)[[:word:]]*"|#[ \t]*define(?:.*\\\r?\n)+.*"#;
    Regex::new(&format!(r#"{noise}|'\\?"'|"(?:[^"\\\n]|\\.)*""#)).expect("a valid pattern")
});
/// The macros that define a test, of ours and of doctest, Catch2, GoogleTest and Boost.
const TEST_MACROS: [&str; 5] = [
    r"GDEX_(?:TEST|BENCH)\w*",
    r"(?:DOCTEST_|CATCH_)?(?:TEMPLATE_(?:PRODUCT_|LIST_)?)?(?:TEST_CASE|SCENARIO)(?:_FIXTURE|_METHOD|_CLASS|_PERSISTENT_FIXTURE|_TEMPLATE(?:_DEFINE)?)?(?:_SIG)?",
    r"(?:CATCH_)?METHOD_AS_TEST_CASE",
    r"(?:TYPED_|GTEST_)?TEST(?:_[FP])?",
    r"BOOST_(?:AUTO|FIXTURE|DATA)_TEST_CASE(?:_TEMPLATE|_F)?",
];
/// How the names of our macros that define a test or a benchmark begin.
pub(super) const OUR_MACROS: [&str; 2] = ["GDEX_TEST", "GDEX_BENCH"];
static TEST_MACRO: LazyLock<Regex> = LazyLock::new(|| call_of(&[]));
/// Captures the name and the body of a macro with parameters.
static MACRO_DEFINITION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"#[ \t]*define[ \t]+(\w+)\([^)]*\)((?:.*\\\r?\n)*.*)").expect("a valid pattern"));
/// Their tests are often plain functions, which a generated `main` calls.
static C_FRAMEWORK: LazyLock<Regex> = LazyLock::new(|| {
    let headers = r#"(?:unity|cmocka|munit|greatest|utest|acutest|criterion)\.h[">]|<check\.h>"#;
    Regex::new(&format!(r"^\s*#\s*include.*(?:\b|\s)(?:{headers})")).expect("a valid pattern")
});
/// A test function, or a check in a program of its own.
static PLAIN_TEST: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)\b(?:(?:void|int|bool)\s+test_\w+|assert|RUN_TEST)\s*\(").expect("a valid pattern")
});
/// Also inside a macro of the project's own.
static HOSTED_MACRO: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)(?:TEST_CASE\w*|SCENARIO\w*|\b(?:TYPED_|GTEST_)?TEST(?:_[FP])?|RegisterTest)\s*\(")
        .expect("a valid pattern")
});
/// A file that holds none of these includes neither doctest, GoogleTest nor Catch2.
const HOSTED_HEADER_WORDS: [&str; 6] = ["doctest.h", "gtest/", "gmock/", "catch2/", "catch.hpp", "catch_amalgamated"];

struct Definition {
    macro_name: String,
    suite: String,
    name: String,
    line: u32,
}

impl Definition {
    fn is_ours(&self) -> bool {
        self.macro_name.starts_with("GDEX_")
    }
}

/// Matches a call of a test macro, or of one of `wrappers`. Captures it, and its first two arguments if those are names.
fn call_of(wrappers: &[String]) -> Regex {
    let names: Vec<&str> = TEST_MACROS.into_iter().chain(wrappers.iter().map(String::as_str)).collect();
    let call = format!(r"(?-u)(?:^|[{{}};])[ \t]*({})[ \t]*(?:\(\s*(\w*)(?:\s*,\s*(\w+))?|\r?$)", names.join("|"));
    Regex::new(&call).expect("a valid pattern")
}

/// The macros that the project defines in terms of another framework's, as in `#define SPEC(name) TEST(Spec, name)`.
fn wrappers(project: &Project) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for (path, text) in files_with(project, &["TEST", "SCENARIO"])? {
        let wraps_a_test = |definition: &regex::Captures| {
            let mut calls = definition[2].lines().filter_map(|line| TEST_MACRO.captures(line));
            calls.any(|call| !call[1].starts_with("GDEX_"))
        };
        if includes_hosted(&text) && !is_vendored(project, path, &text) {
            names.extend(MACRO_DEFINITION.captures_iter(&text).filter(wraps_a_test).map(|found| found[1].to_owned()));
        }
    }
    names.retain(|name| name.is_ascii());
    Ok(names)
}

/// `source` without comments, strings and macro definitions, on the same lines.
pub(super) fn code_of(source: &str) -> String {
    without(&NOISE, source)
}

/// The tests that `source` defines. One behind an `#if` of the user's own is left out of a build on purpose.
fn definitions(source: &str, test_macro: &Regex) -> Vec<Definition> {
    let code = code_of(source);
    let lines: Vec<&str> = code.lines().collect();
    let written: Vec<&str> = source.lines().collect();
    // The open `#if`s. Each is true if it is only an include guard or asks whether tests are being built.
    let mut conditions: Vec<(bool, &str)> = Vec::new();
    let mut found = Vec::new();
    for (row, line) in lines.iter().enumerate() {
        if let Some(directive) = line.trim().strip_prefix('#').map(str::trim_start) {
            let is_guard =
                directive.starts_with("ifndef") && lines.get(row + 1).is_some_and(|it| it.contains("define"));
            if directive.starts_with("if") {
                conditions.push((is_guard || directive.trim_end_matches(')').ends_with("GDEXTEST_ENABLED"), directive));
            } else if directive.starts_with("el") {
                conditions.pop();
                conditions.push((false, directive));
            } else if directive.starts_with("endif") {
                conditions.pop();
            }
            continue;
        }
        for call in test_macro.captures_iter(line) {
            let first = call.get(2).map_or("", |name| name.as_str());
            let (macro_name, second) = (call[1].to_owned(), call.get(3).map(|name| name.as_str().to_owned()));
            let title = written.get(row).and_then(|line| line.split('"').nth(1));
            let (suite, name) = match (second, title) {
                (Some(name), _) => (first.to_owned(), name),
                (None, title) => (String::new(), title.unwrap_or(first).to_owned()),
            };
            let definition = Definition { macro_name, suite, name, line: row as u32 + 1 };
            let is_active = match definition.is_ours() {
                true => conditions.iter().all(|(is_plain, _)| *is_plain),
                false => conditions.iter().all(|(_, directive)| *directive != "if 0"),
            };
            // `TEST(flags, BIT);` is a statement, and no test.
            let is_statement = line.trim_end().ends_with(");") && !line.contains('{');
            let has_arguments =
                call.get(2).is_some() || lines.get(row + 1).is_some_and(|next| next.trim_start().starts_with('('));
            if is_active && has_arguments && !is_statement {
                found.push(definition);
            }
        }
    }
    found
}

/// The `main` of a program that runs tests with no framework, or the line that includes a framework for C.
fn own_program(source: &str) -> Option<Definition> {
    let code = code_of(source);
    let main = code.lines().position(|line| line.starts_with("int main"));
    let row = match main {
        Some(row) if PLAIN_TEST.is_match(&code) => row,
        _ => source.lines().position(|line| C_FRAMEWORK.is_match(line))?,
    };
    Some(Definition { macro_name: String::new(), suite: String::new(), name: "main".into(), line: row as u32 + 1 })
}

/// The project's own C and C++ files whose text holds one of `words`, with that text.
fn files_with<'a>(project: &'a Project, words: &[&str]) -> Result<Vec<(&'a Utf8Path, String)>> {
    let is_excluded = sources::exclusion(project)?;
    let files = project.source_files().iter().filter(|file| {
        let is_native = !file.is_script() && file.path.extension() != Some("rs");
        is_native && file.foreign_folder.is_none() && !file.is_behind_link && !is_excluded(&file.path)
    });
    let any_word = Regex::new(&words.iter().map(|word| regex::escape(word)).collect::<Vec<_>>().join("|"))?;
    let read = |path: &'a Utf8Path| {
        let text = String::from_utf8_lossy(&std::fs::read(path).ok()?).trim_start_matches('\u{feff}').to_owned();
        if any_word.is_match(&text) { Some((path, text)) } else { None }
    };
    Ok(files.map(|file| file.path.as_path()).collect::<Vec<_>>().into_par_iter().filter_map(read).collect())
}

/// The tests that only a search of the whole project finds.
#[derive(Debug, Default)]
pub(super) struct Scattered {
    /// The sources outside `tests/` that define tests of ours.
    pub suites: Vec<Utf8PathBuf>,
    /// The sources that may be written for doctest, GoogleTest or Catch2. Only their includes tell for sure.
    pub hosted: BTreeSet<Utf8PathBuf>,
}

pub(super) fn scattered_tests(project: &Project) -> Result<Scattered> {
    let files = files_with(project, &[OUR_MACROS.as_slice(), HOSTED_HEADER_WORDS.as_slice()].concat())?;
    let is_stray = |(path, text): &&(&Utf8Path, String)| {
        let is_in_tests = project.relative(path).starts_with("tests");
        sources::is_source(path)
            && !is_in_tests
            && OUR_MACROS.iter().any(|word| text.contains(word))
            && definitions(text, &TEST_MACRO).iter().any(Definition::is_ours)
    };
    let suites = files.iter().filter(is_stray).map(|(path, _)| path.to_path_buf()).collect();
    let has_hosted = files.iter().any(|(path, text)| includes_hosted(text) && !is_vendored(project, path, text));
    Ok(Scattered { suites, hosted: if has_hosted { hosted_sources(project)? } else { BTreeSet::new() } })
}

fn includes_hosted(text: &str) -> bool {
    HOSTED_HEADER_WORDS.iter().any(|word| text.contains(word)) && scanner::scan(text).mentions.other_framework
}

/// None unless some file has a test.
fn hosted_sources(project: &Project) -> Result<BTreeSet<Utf8PathBuf>> {
    let (is_no_test, is_excluded) = (project.exclusion_or_build_output()?, sources::exclusion(project)?);
    let (mut found, mut has_tests) = (BTreeSet::new(), false);
    let wrappers = wrappers(project)?;
    for (path, text) in files_with(project, &["include"])? {
        let file = project.relative(path).as_str().replace('\\', "/");
        let defines_tests = HOSTED_MACRO.is_match(&text) || wrappers.iter().any(|name| text.contains(name));
        let may_count = defines_tests || file.to_lowercase().contains("test") || includes_hosted(&text);
        if may_count && !is_no_test(&file) && !is_excluded(path) && !is_vendored(project, path, &text) {
            has_tests |= defines_tests;
            found.insert(path.to_owned());
        }
    }
    found.retain(|path| has_tests && sources::is_source(path));
    Ok(found)
}

/// The files in `tests/` that the user's own list of sources leaves out are noted in `census`.
pub fn find_tests(project: &Project, census: &mut Census) -> Result<Vec<Sighting>> {
    let mut sightings = Vec::new();
    let wrappers = wrappers(project)?;
    let test_macro = if wrappers.is_empty() { TEST_MACRO.clone() } else { call_of(&wrappers) };
    let words: Vec<&str> =
        wrappers.iter().map(String::as_str).chain(["TEST", "GDEX_BENCH", "SCENARIO", "int main"]).collect();
    for (path, text) in files_with(project, &words)? {
        let file = project.relative(path).as_str().replace('\\', "/");
        let (ours, others): (Vec<_>, Vec<_>) =
            definitions(&text, &test_macro).into_iter().partition(Definition::is_ours);
        if ours.is_empty()
            && others.is_empty()
            && is_in_test_folder(file.as_ref())
            && !is_vendored(project, path, &text)
        {
            let program = own_program(&text);
            sightings.extend(
                program.map(|main| sighting(&file, &[main], Framework::HomeMade, Obstacle::OtherFramework, Vec::new())),
            );
        }
        if !ours.is_empty() && is_deselected(project, path)? {
            census.passed_over.insert(file.clone().into());
        } else if !ours.is_empty() {
            let ids = ours.iter().map(|test| Witness::Id(LanguageId::CPP.test_id(&test.suite, &test.name)));
            // The compiler may know a file by another path, as through a link.
            let witnesses = ids.chain([Witness::File(file.clone())]).collect();
            sightings.push(sighting(&file, &ours, Framework::Gdextest, Obstacle::NotCompiled, witnesses));
        }
        if !others.is_empty() && is_for_engine_module(project, path, &text) {
            census.for_engine_module.extend(project.relative(path).parent().map(Into::into));
        } else if let Some(library) = licensed_folder(project, path) {
            if !others.is_empty() && !is_framework_file(path, &text) {
                census.passed_over.insert(project.relative(library).into());
            }
        } else if !others.is_empty() && !is_framework_file(path, &text) {
            // The project may define such a macro in terms of ours.
            let mut witnesses: Vec<_> = others.iter().map(|test| Witness::Line(file.clone(), test.line)).collect();
            if ours.is_empty() {
                witnesses.push(Witness::File(file.clone()));
            }
            let obstacle = if includes_hosted(&text) { Obstacle::NotCompiled } else { Obstacle::OtherFramework };
            sightings.push(sighting(&file, &others, framework(&others[0], &text), obstacle, witnesses));
        }
    }
    Ok(sightings)
}

fn sighting(
    file: &str,
    tests: &[Definition],
    framework: Framework,
    obstacle: Obstacle,
    witnesses: Vec<Witness>,
) -> Sighting {
    let (line, language) = (tests[0].line, LanguageId::CPP);
    let tests = tests.iter().map(|test| (test.suite.clone(), test.name.clone())).collect();
    let conversion = "write its tests with GDEX_TEST".into();
    Sighting { file: file.into(), line, language, conversion, framework, tests, obstacle, witnesses }
}

fn framework(test: &Definition, text: &str) -> Framework {
    let name = test.macro_name.as_str();
    let is_titled = name.contains("TEST_CASE") || name.contains("SCENARIO");
    if name.starts_with("BOOST_") || test.suite.is_empty() && !is_titled {
        Framework::HomeMade
    } else if !is_titled {
        Framework::GoogleTest
    } else if !text.contains("doctest")
        && (text.contains("catch2/") || text.contains("catch.hpp") || text.contains("catch_"))
    {
        Framework::Catch2
    } else {
        Framework::Doctest
    }
}

/// Whether the file holds tests of the project's other form, a module of the engine. Only an engine that is compiled
/// with that module can run them, and Godot's build takes them from `tests/` beside the module's `SCsub`.
pub(super) fn is_for_engine_module(project: &Project, path: &Utf8Path, text: &str) -> bool {
    let mut folders = path.ancestors().take_while(|dir| dir.starts_with(&project.root));
    let is_in_module = folders.any(|dir| {
        dir.ends_with("tests") && dir.with_file_name("SCsub").is_file() && dir.with_file_name("config.py").is_file()
    });
    is_in_module
        && !includes_hosted(text)
        && !OUR_MACROS.iter().any(|word| text.contains(word))
        && (!sources::is_source(path) || text.contains("tests/test_macros.h"))
}

/// The default would have compiled it, and the user's `sources` does not.
fn is_deselected(project: &Project, path: &Utf8Path) -> Result<bool> {
    let Some(patterns) = &project.config.tests.sources else { return Ok(false) };
    if !project.relative(path).starts_with("tests") || !sources::is_source(path) {
        return Ok(false);
    }
    Ok(!sources::any_of(project, patterns)?(path))
}

/// A framework's own file, or part of a library that was copied in with its licence.
fn is_vendored(project: &Project, path: &Utf8Path, text: &str) -> bool {
    is_framework_file(path, text) || licensed_folder(project, path).is_some()
}

/// The folder of the library that `path` belongs to. A test folder is none, whatever licence lies beside its framework.
fn licensed_folder<'a>(project: &Project, path: &'a Utf8Path) -> Option<&'a Utf8Path> {
    let holds_project = |dir: &Utf8Path| project.godot_dirs.iter().chain([&project.root]).any(|it| it.starts_with(dir));
    let has_licence =
        |dir: &Utf8Path| ["LICENSE", "LICENSE.txt", "LICENSE.md", "COPYING"].iter().any(|name| dir.join(name).exists());
    let is_test_folder =
        |dir: &Utf8Path| is_in_test_folder(&Utf8Path::new(dir.file_name().unwrap_or_default()).join("any"));
    let mut folders = path.ancestors().skip(1).take_while(|dir| !holds_project(dir));
    folders.find(|dir| has_licence(dir) && !is_test_folder(dir))
}

#[cfg(test)]
mod tests {
    use super::{TEST_MACRO, definitions};

    #[test]
    fn only_live_definitions_are_tests() {
        let source = "#ifndef A_H\n#define A_H\n// GDEX_TEST(no, a) {}\nauto glob = \"*/*\";\nGDEX_TEST(yes, a) {}\n\
                      /*\nTEST(no, b) {}\n*/\n#define MINE(x) \\\n  GDEX_TEST(no, x)\n#ifdef _WIN32\nGDEX_TEST(no, c) {}\n\
                      #endif\n#if 0\nTEST_CASE(\"no\") {}\n#endif\nTEST(flags, BIT);\nTEST_CASE(\"a b\") {}\n#endif\n";
        let found: Vec<_> =
            definitions(source, &TEST_MACRO).into_iter().map(|test| (test.suite, test.name, test.line)).collect();
        assert_eq!(found, [("yes".into(), "a".into(), 5), (String::new(), "a b".into(), 18)]);
    }
}

//! Adds the tests that are written for doctest, GoogleTest or Catch2 to a library, with their frameworks.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use anyhow::{Result, bail, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use regex::Regex;

use super::planner::Planner;
use super::recipes::{Purpose, add_missing};
use super::selection::Selection;
use super::{Role, Unit, instrumentation};
use crate::host::project::is_in_test_folder;
use crate::languages::cpp::flags::Flags;
use crate::languages::cpp::hosted::{
    Framework, FrameworkCopy, Headers, MainFunction, Reach, TestData, clashing_names, data_named_in, is_framework_file,
    main_function,
};
use crate::languages::cpp::probe::Target;
use crate::languages::cpp::scanner::Mentions;
use crate::languages::cpp::toolchain::Family;
use crate::languages::cpp::{flags, sources};
use crate::model::digest;
use crate::model::text::pattern;

/// The tool reports a crash, with its stack.
const NO_CRASH_HANDLERS: [&str; 4] = [
    "DOCTEST_CONFIG_NO_POSIX_SIGNALS=",
    "DOCTEST_CONFIG_NO_WINDOWS_SEH=",
    "CATCH_CONFIG_NO_POSIX_SIGNALS=",
    "CATCH_CONFIG_NO_WINDOWS_SEH=",
];
/// Where a test mentions the first, the bridge is compiled with the second.
const SETTINGS_OF_TESTS: [(&str, &str); 3] = [
    ("DOCTEST_CONFIG_TREAT_CHAR_STAR_AS_STRING", "DOCTEST_CONFIG_TREAT_CHAR_STAR_AS_STRING"),
    ("CATCH_CONFIG_ENABLE_BENCHMARKING", "CATCH_CONFIG_ENABLE_BENCHMARKING"),
    ("AddGlobalTestEnvironment", "GDEXTEST_HAS_ENVIRONMENTS"),
];
/// Beginnings of the names of the defines that a framework or a system header may test.
const FRAMEWORK_MACROS: [&str; 6] = ["DOCTEST_", "GTEST_", "GMOCK_", "CATCH_", "NDEBUG", "_"];
static DEATH_TEST: LazyLock<Regex> = LazyLock::new(|| pattern("(?:EXPECT|ASSERT)_(?:DEBUG_DEATH|DEATH|EXIT)"));

/// One of the library's units, by its index, and what it includes.
type Member = (usize, Reach);

/// What such tests need besides their units.
#[derive(Default)]
pub struct Needs {
    /// Words for the linker.
    pub libraries: Vec<String>,
    pub data: Vec<TestData>,
}

impl<'a> Planner<'a> {
    pub(super) fn add_hosted(
        &mut self,
        selection: &Selection,
        (target, extra): (&Target, Option<&Target>),
        units: &mut Vec<Unit>,
    ) -> Result<Needs> {
        let is_named_by_user = |unit: &Unit| unit.mentions.other_framework && selection.suites.contains(&unit.source);
        if selection.hosted.is_empty() && !units.iter().any(is_named_by_user) {
            return Ok(Needs::default());
        }
        let (compiler, _) = self.recipes.get(target.cxx_recipe, true, Purpose::Framework, None)?;
        let headers = Headers::new(self.context, &compiler);
        let mut members = Vec::new();
        for (index, unit) in units.iter_mut().enumerate() {
            if unit.mentions.other_framework || selection.hosted.contains(&unit.source) || self.description.is_plain {
                members.push((index, headers.follow(&mut self.scanner, &unit.source, Arc::make_mut(&mut unit.flags))));
            }
        }

        let mut libraries = Vec::new();
        // Each with whether it is known to be needed. Otherwise it is so only if it includes a framework.
        let mut pending: Vec<_> = selection.hosted.iter().rev().map(|source| (source.clone(), false)).collect();
        while let Some((source, is_needed)) = pending.pop() {
            if units.iter().any(|unit| unit.source == source) {
                continue;
            }
            let owner = self.owner_of(&source);
            let fallback = if source.extension() == Some("c") { target.c_recipe } else { target.cxx_recipe };
            let mut unit = self.unit(&source, owner.map_or(fallback, |(_, recipe)| recipe), Purpose::Hosted, extra)?;
            let reach = headers.follow(&mut self.scanner, &source, Arc::make_mut(&mut unit.flags));
            if reach.of_frameworks.is_empty() && !is_needed {
                continue;
            }
            let helpers = match owner {
                Some((program, _)) => {
                    flags::add_libraries(&mut libraries, &self.libraries_of(program));
                    program.sources.iter().map(|(source, _)| source.clone()).collect()
                }
                None => self.sources_behind(&reach, &headers),
            };
            pending.extend(self.only_helpers(helpers)?.into_iter().map(|helper| (helper, true)));
            members.push((units.len(), reach));
            units.push(unit);
        }

        for framework in [Framework::Doctest, Framework::GoogleTest, Framework::Catch2] {
            let uses_it = |(_, reach): &&Member| reach.of_frameworks.iter().any(|(used, ..)| *used == framework);
            let users: Vec<_> = members.iter().filter(uses_it).collect();
            if !users.is_empty() {
                libraries.extend(self.add_framework(framework, &users, &headers, units)?);
            }
        }
        self.rename_clashes(&members, units);
        // A source that a test includes is compiled as part of that test.
        let is_included = |source: &Utf8PathBuf| {
            members.iter().any(|(index, reach)| units[*index].source != *source && reach.files.contains(source))
        };
        let included: BTreeSet<_> = units.iter().map(|unit| unit.source.clone()).filter(is_included).collect();
        let is_test_code =
            |file: &&Utf8PathBuf| selection.hosted.contains(*file) || is_in_test_folder(self.project.relative(file));
        let test_code: BTreeSet<_> = members.iter().flat_map(|(_, reach)| &reach.files).filter(is_test_code).collect();
        let data: BTreeSet<_> = test_code.into_iter().flat_map(|file| data_named_in(self.context, file)).collect();
        units.retain(|unit| !included.contains(&unit.source));
        Ok(Needs { libraries, data: data.into_iter().collect() })
    }

    fn rename_clashes(&self, members: &[Member], units: &mut [Unit]) {
        let is_test = |(index, reach): &&Member| !reach.of_frameworks.is_empty() && !units[*index].in_extension;
        let tests: Vec<_> = members.iter().filter(is_test).map(|(index, _)| *index).collect();
        let texts: Vec<_> = tests.iter().map(|index| self.context.ledger.text(&units[*index].source)).collect();
        for (index, names) in tests.into_iter().zip(clashing_names(&texts)) {
            let unit = &mut units[index];
            let mark = &digest::name_for(self.project.relative(&unit.source))[..6];
            Arc::make_mut(&mut unit.flags).defines.extend(names.iter().map(|name| format!("{name}={name}_{mark}")));
        }
    }

    /// The program or library of the project's build that compiles `source`, and its recipe for that.
    fn owner_of(&self, source: &Utf8Path) -> Option<(&'a Target, usize)> {
        let mut targets = self.description.programs.iter().chain(&self.description.targets);
        targets.find_map(|target| Some((target, target.sources.iter().find(|(own, _)| own == source)?.1)))
    }

    /// Without those that only the project's own build makes, and those of frameworks.
    fn libraries_of(&self, program: &Target) -> Vec<String> {
        let is_usable = |word: &&String| {
            let is_frameworks = ["gtest", "gmock", "Catch2"].iter().any(|name| word.contains(name));
            let is_built_by_project = self.description.targets.iter().any(|target| target.output == **word)
                || Utf8Path::new(word).starts_with(&self.context.dir);
            !is_frameworks && !is_built_by_project
        };
        program.libraries.0.iter().filter(is_usable).cloned().collect()
    }

    /// The sources that are named like a header in `reach`, as far as the project's build does not supply their code.
    fn sources_behind(&self, reach: &Reach, headers: &Headers) -> Vec<Utf8PathBuf> {
        let mut found = Vec::new();
        for header in reach.files.iter().filter(|file| !sources::is_source(file)) {
            let is_namesake = |file: &&Utf8PathBuf| sources::is_source(file) && file.file_stem() == header.file_stem();
            let mut namesakes: Vec<_> = headers.files().iter().filter(is_namesake).collect();
            if namesakes.len() > 1 {
                namesakes.retain(|file| file.parent() == header.parent());
            }
            found.extend(namesakes.into_iter().cloned());
        }
        found.retain(|file| self.description.is_plain || is_in_test_folder(self.project.relative(file)));
        found
    }

    /// Without the frameworks' own files, other programs and extensions, and what the user excludes.
    fn only_helpers(&mut self, mut files: Vec<Utf8PathBuf>) -> Result<Vec<Utf8PathBuf>> {
        let is_excluded = sources::exclusion(&self.project)?;
        files.retain(|file| {
            let text = self.context.ledger.text(file);
            let starts_something = main_function(&text).is_some() || !self.scanner.entry_symbols(file).is_empty();
            !text.is_empty() && !is_excluded(file) && !is_framework_file(file, &text) && !starts_something
        });
        Ok(files)
    }

    /// Adds the framework's own code and its bridge, and returns the words for the linker.
    fn add_framework(
        &self,
        framework: Framework,
        users: &[&Member],
        headers: &Headers,
        units: &mut Vec<Unit>,
    ) -> Result<Vec<String>> {
        let mut included = Vec::new();
        for (index, reach) in users {
            let mut wanted = reach.of_frameworks.iter().filter(|(used, ..)| *used == framework).peekable();
            let first_name = wanted.peek().map(|(_, name, _)| name.as_str()).unwrap_or_default();
            // An `#if` may choose between two names.
            let found: Vec<_> = wanted.filter_map(|(_, _, header)| header.as_ref()).collect();
            if found.is_empty() {
                bail!(missing(framework, first_name, self.project.relative(&units[*index].source)));
            }
            included.extend(found);
        }
        let copy = FrameworkCopy::of(self.context, headers, framework, &included)?;
        let has_implementation = self.adapt_users(framework, &copy, users, units)?;

        let model = &units[users[0].0];
        let (compiler, mut flags) = (model.compiler.clone(), self.framework_flags(model, &copy, headers));
        let code = self.framework_code(framework, &copy)?;
        let mut add = |source: Utf8PathBuf, flags: &Flags| {
            let (compiler, flags, mentions) = (compiler.clone(), Arc::new(flags.clone()), Mentions::default());
            units.push(Unit { source, role: Role::Hosted, compiler, flags, mentions, in_extension: false });
        };
        let code_flags = flags.clone();
        let files: BTreeSet<_> = users.iter().flat_map(|(_, reach)| &reach.files).collect();
        let texts: Vec<_> = files.into_iter().map(|file| self.context.ledger.text(file)).collect();
        for (word, define) in SETTINGS_OF_TESTS {
            if texts.iter().any(|text| text.contains(word)) {
                flags.defines.push(define.into());
            }
        }
        if has_implementation {
            flags.defines.push("GDEXTEST_PROJECT_HAS_IMPLEMENTATION".into());
        }
        // The bridge is linked first, which `leaked_mocks.h` relies on.
        add(self.bridge_file(framework.bridge()), &flags);
        if let Some(code) = code {
            add(code, &code_flags);
        }

        let is_msvc = compiler.family == Family::Msvc;
        let dirs =
            copy.library_dirs.iter().map(|dir| if is_msvc { format!("/LIBPATH:{dir}") } else { format!("-L{dir}") });
        let names = copy.libraries.iter().map(|name| if is_msvc { format!("{name}.lib") } else { format!("-l{name}") });
        Ok(dirs.chain(names).collect())
    }

    /// Keeps the files from each defining `main` and the framework. True if one of them must define the framework.
    fn adapt_users(
        &self,
        framework: Framework,
        copy: &FrameworkCopy,
        users: &[&Member],
        units: &mut [Unit],
    ) -> Result<bool> {
        let texts: Vec<_> = users.iter().map(|(index, _)| self.context.ledger.text(&units[*index].source)).collect();
        let mains: Vec<_> = texts.iter().map(|text| main_function(text)).collect();
        // Only the file that defines the framework can use these parts of it.
        let needs_implementation = |text: &String| match framework {
            Framework::Doctest => text.contains("DOCTEST_CONFIG_IMPLEMENT") && text.contains("ConsoleReporter"),
            _ => copy.unguarded_header.is_some() && text.contains("define CATCH_CONFIG_RUNNER"),
        };
        let implementer = texts.iter().position(needs_implementation);
        let lacks_stock_main = implementer.is_some() && framework == Framework::Catch2;
        let calls_mains = mains.contains(&Some(MainFunction::DoesMore)) || lacks_stock_main;

        for (position, ((index, reach), text)) in users.iter().zip(&texts).enumerate() {
            let is_for_windows = units[*index].compiler.platform.is_windows();
            let source = self.project.relative(&units[*index].source).to_owned();
            let flags = Arc::make_mut(&mut units[*index].flags);
            flags.defines.retain(|define| !is_about_implementation(define));
            add_missing(&mut flags.system_dirs, copy.generated_dir.clone());
            if framework == Framework::GoogleTest {
                let gtest = copy.include_dirs.iter().filter(|dir| dir.ends_with("googletest/include"));
                add_missing(&mut flags.system_dirs, gtest.cloned());
                let has_death_test = |file: &Utf8PathBuf| DEATH_TEST.is_match(&self.context.ledger.text(file));
                if is_for_windows && reach.files.iter().any(has_death_test) {
                    flags.forced_includes.push(self.bridge_file("no_death_tests.h"));
                }
            }
            if implementer == Some(position) {
                flags.defines.extend(NO_CRASH_HANDLERS.map(String::from));
            } else if framework == Framework::Doctest {
                // The include guard of its implementation.
                flags.defines.push("DOCTEST_LIBRARY_IMPLEMENTATION".into());
                if text.contains("DOCTEST_CONFIG_IMPLEMENT") {
                    flags.forced_includes.push(self.bridge_file("doctest_includes.h"));
                }
            } else if text.contains("CATCH_CONFIG_MAIN") {
                // Read first, it is past its include guard when the file asks for the implementation.
                flags.forced_includes.extend(copy.unguarded_header.clone());
                flags.defines.push("CATCH_CONFIG_EXTERNAL_INTERFACES=".into());
            }
            if calls_mains && mains[position].is_some() {
                ensure!(
                    !text.contains("auto main"),
                    "{source}: gdextest cannot call a main() that is declared with `auto`; write `int main`"
                );
                flags.defines.push(format!("GDEXTEST_MAIN_OF={}", framework.name()));
                flags.forced_includes.push(self.bridge_file("own_main.h"));
            } else if mains[position].is_some() || implementer == Some(position) {
                flags.defines.push(format!("main=gdextest_unused_main_{}", digest::name_for(&source)));
            }
        }
        Ok(implementer.is_some())
    }

    /// Those of `model` without what is particular to the project, so that others can use the same objects.
    fn framework_flags(&self, model: &Unit, copy: &FrameworkCopy, headers: &Headers) -> Flags {
        let added = instrumentation(self.context.options).compile;
        let mut flags = Flags { standard: model.flags.standard.clone(), ..Flags::default() };
        flags.other.extend(model.flags.other.iter().filter(|flag| !added.contains(flag)).cloned());
        flags.silence_warnings(model.compiler.platform.dialect);
        let is_setting = |define: &&String| {
            FRAMEWORK_MACROS.iter().any(|start| define.starts_with(start)) && !is_about_implementation(define)
        };
        flags.defines.extend(model.flags.defines.iter().filter(is_setting).cloned());
        add_missing(&mut flags.defines, NO_CRASH_HANDLERS.map(String::from));
        flags.defines.extend(copy.defines.iter().cloned());
        let dirs = copy.include_dirs.iter().chain(&copy.generated_dir);
        flags.system_dirs.extend(dirs.filter(|dir| !headers.is_searched_unasked(dir)).cloned());
        flags
    }

    /// One file that includes all of the framework's sources, because their common headers take most of the time.
    fn framework_code(&self, framework: Framework, copy: &FrameworkCopy) -> Result<Option<Utf8PathBuf>> {
        if copy.sources.is_empty() {
            return Ok(None);
        }
        let file = self.context.dir.join("hosted").join(format!("{}.cpp", framework.name()));
        crate::host::disk::write_if_changed(&file, &sources::unity_text(&copy.sources))?;
        Ok(Some(file))
    }

    fn bridge_file(&self, name: &str) -> Utf8PathBuf {
        self.framework.join("src/framework/hosted").join(name)
    }
}

/// Whether it decides if a file holds the framework's code, or any tests at all.
fn is_about_implementation(define: &str) -> bool {
    ["DOCTEST_CONFIG_IMPLEMENT", "DOCTEST_LIBRARY_IMPLEMENTATION", "CATCH_CONFIG_MAIN", "CATCH_CONFIG_EXTERNAL_"]
        .iter()
        .any(|start| define.starts_with(start))
        || ["DOCTEST_CONFIG_DISABLE", "CATCH_CONFIG_DISABLE"].contains(&flags::macro_name(define))
}

fn missing(framework: Framework, header: &str, user: &Utf8Path) -> String {
    let package = match framework {
        Framework::Doctest => "doctest-dev",
        Framework::GoogleTest => "libgtest-dev and libgmock-dev",
        Framework::Catch2 if header.ends_with("catch.hpp") => "catch2",
        Framework::Catch2 => "libcatch2-dev",
    };
    format!(
        "{user} is written for {name}, but {header} is neither in the project nor installed. Check out the project's \
         copy, install {name} (on Debian: {package}), or name its folder in `include_dirs` in [gdextest.build]. \
         To run without these tests, add them to `exclude` in [gdextest.test]",
        name = framework.name()
    )
}

//! Adds doctest, GoogleTest or Catch2 itself to a library, and adapts the files that use it.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use anyhow::{Result, bail, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use regex::Regex;

use super::planner::Planner;
use super::recipes::add_missing;
use super::{Role, Unit, instrumentation};
use crate::languages::cpp::flags::{self, Flags};
use crate::languages::cpp::hosted::{Framework, FrameworkCopy, Headers, Includes, MainFunction, main_function};
use crate::languages::cpp::scanner::Mentions;
use crate::languages::cpp::sources;
use crate::languages::cpp::toolchain::Family;
use crate::model::digest;
use crate::model::text::pattern;

/// Turns off the frameworks' own handlers, so that the tool sees a crash and reports its stack.
const NO_CRASH_HANDLERS: [&str; 4] = [
    "DOCTEST_CONFIG_NO_POSIX_SIGNALS=",
    "DOCTEST_CONFIG_NO_WINDOWS_SEH=",
    "CATCH_CONFIG_NO_POSIX_SIGNALS=",
    "CATCH_CONFIG_NO_WINDOWS_SEH=",
];
/// Pairs of a word and a define. If a test holds the word, the bridge is compiled with the define.
const SETTINGS_OF_TESTS: [(&str, &str); 3] = [
    ("DOCTEST_CONFIG_TREAT_CHAR_STAR_AS_STRING", "DOCTEST_CONFIG_TREAT_CHAR_STAR_AS_STRING"),
    ("CATCH_CONFIG_ENABLE_BENCHMARKING", "CATCH_CONFIG_ENABLE_BENCHMARKING"),
    ("AddGlobalTestEnvironment", "GDEXTEST_HAS_ENVIRONMENTS"),
];
/// Beginnings of the names of the defines that a framework or a system header may test.
const FRAMEWORK_MACROS: [&str; 6] = ["DOCTEST_", "GTEST_", "GMOCK_", "CATCH_", "NDEBUG", "_"];
static DEATH_TEST: LazyLock<Regex> = LazyLock::new(|| pattern("(?:EXPECT|ASSERT)_(?:DEBUG_DEATH|DEATH|EXIT)"));

/// One of the library's units, by its index, and what it includes.
pub type Member = (usize, Includes);

impl Planner<'_> {
    /// Adds the framework's own code and its bridge, and returns the words for the linker.
    pub(super) fn add_framework(
        &self,
        framework: Framework,
        users: &[&Member],
        headers: &Headers,
        units: &mut Vec<Unit>,
    ) -> Result<Vec<String>> {
        let mut included = Vec::new();
        for (index, includes) in users {
            let mut wanted = includes.of_frameworks.iter().filter(|(used, ..)| *used == framework).peekable();
            let first_name = wanted.peek().map(|(_, name, _)| name.as_str()).unwrap_or_default();
            // An `#if` may choose between two names.
            let found: Vec<_> = wanted.filter_map(|(_, _, header)| header.as_ref()).collect();
            if found.is_empty() {
                bail!(missing(framework, first_name, &self.project.relative(&units[*index].source)));
            }
            included.extend(found);
        }
        let copy = FrameworkCopy::of(self.context, headers, framework, &included)?;
        let has_implementation = self.adapt_users(framework, &copy, users, units)?;

        let first_user = &units[users[0].0];
        let (compiler, mut flags) = (first_user.compiler.clone(), self.framework_flags(first_user, &copy, headers));
        let code = self.framework_code(framework, &copy)?;
        let mut add = |source: Utf8PathBuf, flags: &Flags| {
            let (compiler, flags, mentions) = (compiler.clone(), Arc::new(flags.clone()), Mentions::default());
            units.push(Unit { source, role: Role::Hosted, compiler, flags, mentions, in_extension: false });
        };
        let code_flags = flags.clone();
        let files: BTreeSet<_> = users.iter().flat_map(|(_, includes)| &includes.files).collect();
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

    /// Each test file may define `main` and the framework's code, and one library can have those only once.
    /// Returns whether one of the files has to keep the framework's code.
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

        for (position, ((index, includes), text)) in users.iter().zip(&texts).enumerate() {
            let is_for_windows = units[*index].compiler.platform.is_windows();
            let source = self.project.relative(&units[*index].source);
            let flags = Arc::make_mut(&mut units[*index].flags);
            flags.defines.retain(|define| !is_about_implementation(define));
            add_missing(&mut flags.system_dirs, copy.generated_dir.clone());
            if framework == Framework::GoogleTest {
                let gtest = copy.include_dirs.iter().filter(|dir| dir.ends_with("googletest/include"));
                add_missing(&mut flags.system_dirs, gtest.cloned());
                let has_death_test = |file: &Utf8PathBuf| DEATH_TEST.is_match(&self.context.ledger.text(file));
                if is_for_windows && includes.files.iter().any(has_death_test) {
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
                // Once the header has been read, its include guard makes the file's request for a `main` do nothing.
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

    /// Those of `first_user` without what is particular to the project, so that others can use the same objects.
    fn framework_flags(&self, first_user: &Unit, copy: &FrameworkCopy, headers: &Headers) -> Flags {
        let added = instrumentation(self.context.options).compile;
        let mut flags = Flags { standard: first_user.flags.standard.clone(), ..Flags::default() };
        flags.other.extend(first_user.flags.other.iter().filter(|flag| !added.contains(flag)).cloned());
        flags.silence_warnings(first_user.compiler.platform.dialect);
        let is_setting = |define: &&String| {
            FRAMEWORK_MACROS.iter().any(|start| define.starts_with(start)) && !is_about_implementation(define)
        };
        flags.defines.extend(first_user.flags.defines.iter().filter(is_setting).cloned());
        add_missing(&mut flags.defines, NO_CRASH_HANDLERS.map(String::from));
        flags.defines.extend(copy.defines.iter().cloned());
        let dirs = copy.include_dirs.iter().chain(&copy.generated_dir);
        flags.system_dirs.extend(dirs.filter(|dir| !headers.is_default_dir(dir)).cloned());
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

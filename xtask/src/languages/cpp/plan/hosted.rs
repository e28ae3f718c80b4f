//! Adds the tests that are written for doctest, GoogleTest or Catch2 to a library, with their helpers.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};

use super::Unit;
use super::contents::Contents;
use super::frameworks::Member;
use super::planner::Planner;
use super::recipes::Purpose;
use crate::host::project::is_in_test_folder;
use crate::languages::cpp::hosted::{
    Framework, Headers, Includes, TestData, clashing_names, data_named_in, is_framework_file, main_function,
};
use crate::languages::cpp::probe::Target;
use crate::languages::cpp::{flags, sources};
use crate::model::digest;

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
        contents: &Contents,
        (target, extra): (&Target, Option<&Target>),
        units: &mut Vec<Unit>,
    ) -> Result<Needs> {
        let is_named_by_user = |unit: &Unit| unit.mentions.other_framework && contents.suites.contains(&unit.source);
        if contents.hosted.is_empty() && !units.iter().any(is_named_by_user) {
            return Ok(Needs::default());
        }
        let (compiler, _) = self.recipes.get(target.cxx_recipe, true, Purpose::Framework, None)?;
        let headers = Headers::new(self.context, &compiler);
        let mut members = Vec::new();
        for (index, unit) in units.iter_mut().enumerate() {
            if unit.mentions.other_framework || contents.hosted.contains(&unit.source) || self.description.is_plain {
                members.push((index, headers.follow(&mut self.scanner, &unit.source, Arc::make_mut(&mut unit.flags))));
            }
        }

        let mut libraries = Vec::new();
        // A helper is known to be needed. Any other source is needed only if it includes a framework.
        let mut pending: Vec<_> = contents.hosted.iter().rev().map(|source| (source.clone(), false)).collect();
        while let Some((source, is_needed)) = pending.pop() {
            if units.iter().any(|unit| unit.source == source) {
                continue;
            }
            let owner = self.owner_of(&source);
            let recipe = owner.map_or(target.recipe_for(&source), |(_, recipe)| recipe);
            let mut unit = self.unit(&source, recipe, Purpose::Hosted, extra)?;
            let includes = headers.follow(&mut self.scanner, &source, Arc::make_mut(&mut unit.flags));
            if includes.of_frameworks.is_empty() && !is_needed {
                continue;
            }
            let helpers = match owner {
                Some((program, _)) => {
                    flags::add_libraries(&mut libraries, &self.libraries_of(program));
                    program.sources.iter().map(|(source, _)| source.clone()).collect()
                }
                None => self.sources_of_headers(&includes, &headers),
            };
            pending.extend(self.only_helpers(helpers)?.into_iter().map(|helper| (helper, true)));
            members.push((units.len(), includes));
            units.push(unit);
        }

        for framework in [Framework::Doctest, Framework::GoogleTest, Framework::Catch2] {
            let uses_it = |(_, includes): &&Member| includes.of_frameworks.iter().any(|(used, ..)| *used == framework);
            let users: Vec<_> = members.iter().filter(uses_it).collect();
            if !users.is_empty() {
                libraries.extend(self.add_framework(framework, &users, &headers, units)?);
            }
        }
        self.rename_clashes(&members, units);
        // A source that a test includes is compiled as part of that test.
        let is_included = |source: &Utf8PathBuf| {
            members.iter().any(|(index, includes)| units[*index].source != *source && includes.files.contains(source))
        };
        let included: BTreeSet<_> = units.iter().map(|unit| unit.source.clone()).filter(is_included).collect();
        let is_test_code =
            |file: &&Utf8PathBuf| contents.hosted.contains(*file) || is_in_test_folder(&self.project.relative(file));
        let test_code: BTreeSet<_> =
            members.iter().flat_map(|(_, includes)| &includes.files).filter(is_test_code).collect();
        let data: BTreeSet<_> = test_code.into_iter().flat_map(|file| data_named_in(self.context, file)).collect();
        units.retain(|unit| !included.contains(&unit.source));
        Ok(Needs { libraries, data: data.into_iter().collect() })
    }

    fn rename_clashes(&self, members: &[Member], units: &mut [Unit]) {
        let is_test = |(index, includes): &&Member| !includes.of_frameworks.is_empty() && !units[*index].in_extension;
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

    /// The sources that are named like a header in `includes`, as far as the project's build does not supply their code.
    fn sources_of_headers(&self, includes: &Includes, headers: &Headers) -> Vec<Utf8PathBuf> {
        let mut found = Vec::new();
        for header in includes.files.iter().filter(|file| !sources::is_source(file)) {
            let has_same_stem =
                |file: &&Utf8PathBuf| sources::is_source(file) && file.file_stem() == header.file_stem();
            let mut candidates: Vec<_> = headers.files().iter().filter(has_same_stem).collect();
            if candidates.len() > 1 {
                candidates.retain(|file| file.parent() == header.parent());
            }
            found.extend(candidates.into_iter().cloned());
        }
        found.retain(|file| self.description.is_plain || is_in_test_folder(&self.project.relative(file)));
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
}

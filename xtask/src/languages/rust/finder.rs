//! The Rust part of the census. A test behind a `cfg` of the user's own is left out of a build on purpose, and a plain
//! `#[test]` is Cargo's.

use std::collections::BTreeMap;

use camino::{Utf8Path, Utf8PathBuf};
use rayon::prelude::*;

use super::OUR_CRATE;
use super::attributes::{Spellings, Tests};
use super::modules::{Guard, is_in};
use crate::host::project::Project;
use crate::model::census::{Framework, Obstacle, Sighting, Witness};
use crate::model::test_case::LanguageId;

type FileText<'a> = (&'a Utf8Path, String);

/// With `packages`, only in those.
pub fn find_tests(project: &Project, packages: &[String]) -> Vec<Sighting> {
    let files = project
        .source_files()
        .par_iter()
        .filter(|file| file.path.extension() == Some("rs") && file.foreign_folder.is_none() && !file.is_behind_link);
    let sources: Vec<FileText> =
        files.filter_map(|file| Some((file.path.as_path(), std::fs::read_to_string(&file.path).ok()?))).collect();
    let mut by_package: BTreeMap<&Utf8Path, Vec<FileText>> = BTreeMap::new();
    for source in sources {
        let dir = source.0.ancestors().find(|dir| dir.join("Cargo.toml").is_file()).unwrap_or(&project.root);
        by_package.entry(dir).or_default().push(source);
    }
    let found = by_package.into_iter().map(|(dir, sources)| Package::read(project, dir, sources));
    found.filter(|it| packages.is_empty() || packages.contains(&it.name)).flat_map(|it| it.sightings()).collect()
}

struct Package<'a> {
    project: &'a Project,
    dir: &'a Utf8Path,
    name: String,
    /// The library's first file.
    root: Utf8PathBuf,
    spellings: Spellings,
    /// Its test target is built, so `cfg(test)` holds.
    has_dev_dependency: bool,
    sources: Vec<FileText<'a>>,
}

impl<'a> Package<'a> {
    fn read(project: &'a Project, dir: &'a Utf8Path, sources: Vec<FileText<'a>>) -> Package<'a> {
        let manifest = std::fs::read_to_string(dir.join("Cargo.toml")).unwrap_or_default();
        let manifest: toml::Table = toml::from_str(&manifest).unwrap_or_default();
        let text = |table: &str, key: &str| manifest.get(table)?.get(key)?.as_str();
        let name = text("package", "name").unwrap_or(dir.file_name().unwrap_or_default()).to_owned();
        let root = dir.join(text("lib", "path").unwrap_or("src/lib.rs"));
        let spellings = Spellings::of(&manifest, sources.iter().map(|(_, source)| source.as_str()));
        let has_dev_dependency =
            manifest.get("dev-dependencies").is_some_and(|all| all.to_string().contains(OUR_CRATE));
        Package { project, dir, name, root, spellings, has_dev_dependency, sources }
    }

    fn sightings(&self) -> Vec<Sighting> {
        let guard = std::cell::LazyCell::new(|| Guard::new(r"(?:test|all\(test,.*\))"));
        let mut sightings = Vec::new();
        let mut compiled = Vec::new();
        for (file, source) in &self.sources {
            let Tests { ours, of_other_runners: others } = self.spellings.tests(source);
            sightings.extend(self.sighting(file, &others, Framework::HomeMade, Obstacle::OtherFramework));
            if ours.is_empty() {
                continue;
            }
            let inline = guard.inline(source);
            let declares_it =
                |(other, text): &FileText| is_in(file, &guard.declared(other, text, **other == self.root));
            let is_guarded = self.sources.iter().any(declares_it);
            let is_under_cfg_test = |line: &u32| is_guarded || inline.iter().any(|module| module.contains(line));
            let (guarded, rest): (Vec<_>, Vec<_>) =
                ours.into_iter().partition(|(line, _)| !self.has_dev_dependency && is_under_cfg_test(line));
            sightings.extend(self.sighting(file, &guarded, Framework::Gdextest, Obstacle::UnderCfgTest));
            if **file != self.root && (file.starts_with(self.dir.join("tests")) || !self.is_declared(file)) {
                sightings.extend(self.sighting(file, &rest, Framework::Gdextest, Obstacle::NotAModule));
            } else {
                let obstacle = Obstacle::CrateNotLinked(self.name.clone());
                compiled.extend(self.sighting(file, &rest, Framework::Gdextest, obstacle));
            }
        }
        // Any test of the package shows that it is linked.
        let witnesses: Vec<_> = compiled.iter().map(|sighting| Witness::File(sighting.file.clone())).collect();
        sightings.extend(compiled.into_iter().map(|sighting| Sighting { witnesses: witnesses.clone(), ..sighting }));
        sightings
    }

    fn sighting(
        &self,
        path: &Utf8Path,
        tests: &[(u32, String)],
        framework: Framework,
        obstacle: Obstacle,
    ) -> Option<Sighting> {
        let (line, _) = *tests.first()?;
        let file = self.project.relative(path).into_string();
        let witnesses = tests.iter().map(|(line, _)| Witness::Line(file.clone(), *line)).collect();
        let tests = tests.iter().map(|(_, name)| (self.name.replace('-', "_"), name.clone())).collect();
        let conversion = "mark its tests with #[gdextest::test]".into();
        Some(Sighting { file, line, language: LanguageId::RUST, conversion, framework, tests, obstacle, witnesses })
    }

    /// By a `mod` line, or by name as in `include!` and `#[path]`.
    fn is_declared(&self, file: &Utf8Path) -> bool {
        let module =
            if file.ends_with("mod.rs") { file.parent().and_then(|dir| dir.file_name()) } else { file.file_stem() };
        let mentions =
            [format!("mod {};", module.unwrap_or_default()), format!("{}\"", file.file_name().unwrap_or_default())];
        let lines = self.sources.iter().flat_map(|(_, text)| text.lines());
        let mut code = lines.filter(|line| !line.trim_start().starts_with("//"));
        code.any(|line| mentions.iter().any(|mention| line.contains(mention)))
    }
}

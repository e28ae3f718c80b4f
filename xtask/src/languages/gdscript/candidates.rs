//! Picks the scripts that may hold tests, by their paths and a glance at their text.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::LazyLock;

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};
use rayon::prelude::*;
use regex::Regex;

use super::hosted::GutSettings;
use super::outline::{Class, outline};
use crate::host::disk::real_path;
use crate::host::godot::res_path;
use crate::host::godot::syntax::read_source;
use crate::host::project::{Project, SourceFile, is_in_test_folder, survey_target};
use crate::model::paths::{file_of, globs};

static TEST_FUNCTION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?-u)func[\s\\]+(?:[fx]?[tT]est|bench_)").expect("a valid pattern"));
static TEST_API: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"assert_|expect_|Gdt|Test").expect("a valid pattern"));
static TEST_FILE_NAME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)^[tT]est[_A-Z]|(?:[_.]tests?|[a-z0-9]Tests?|[_.]spec)\.(?i:gd)$").expect("a valid pattern")
});

/// How strongly a script's path says that it holds tests, from the weakest to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Place {
    Anywhere,
    /// Below a folder that the user named.
    NamedFolder,
    TestFileName,
    TestFolder,
    /// `include` matches it.
    Included,
    NamedFile,
}

pub struct Candidate {
    /// Relative to the Godot project if it is inside, and else to the root.
    pub file: String,
    pub is_inside: bool,
    pub is_targeted: bool,
    pub place: Place,
    pub found: SourceFile,
    pub source: String,
}

impl Candidate {
    pub fn mentions_tests(&self) -> bool {
        TEST_FUNCTION.is_match(&self.source)
    }

    pub fn has_test_file_name(&self) -> bool {
        self.found.path.file_name().is_some_and(|name| TEST_FILE_NAME.is_match(name))
    }

    /// Its path as results and messages write it.
    pub fn label(&self) -> String {
        if self.is_inside { format!("res://{}", self.file) } else { self.file.clone() }
    }

    /// The word after `keyword` at the top of the script; of a path, the file's name.
    fn declared(&self, keyword: &str) -> Option<&str> {
        let mut lines = self.source.lines().filter(|line| !line.starts_with(['#', '\t', ' ']));
        let (_, rest) = lines.find_map(|line| line.split_once(keyword))?;
        rest.split_whitespace().next()?.trim_matches(['"', '\'']).rsplit('/').next()
    }
}

/// The project's own scripts that are worth parsing, with their outlines, sorted by path. The folders of the tests that
/// are not the project's own are added to `passed_over`.
pub fn candidates(
    project: &Project,
    targets: &[Utf8PathBuf],
    passed_over: &mut BTreeSet<Utf8PathBuf>,
) -> Result<Vec<(Candidate, Class)>> {
    let mut scripts = locate(project, targets)?;
    let is_own = |script: &Candidate| {
        let is_in_rival = |dir: &Utf8PathBuf| project.godot_dirs.contains(dir);
        script.found.foreign_folder.is_none() && script.found.apart_folder.as_ref().is_none_or(is_in_rival)
    };
    scripts.retain(|script| is_own(script) || script.place > Place::Anywhere);
    scripts.par_iter_mut().try_for_each(|script| match read_source(&script.found.path) {
        Err(error) if is_own(script) && script.place >= Place::TestFolder => Err(error),
        source => {
            script.source = source.unwrap_or_default();
            Ok(())
        }
    })?;
    let (mut own, mut others): (Vec<_>, Vec<_>) = scripts.into_iter().partition(is_own);
    // Where an addon has the only suites, it is what the repository makes.
    if !own.iter().any(|script| script.place > Place::Anywhere && script.mentions_tests()) {
        let is_product = |script: &mut Candidate| {
            let is_in_addon = script.file.starts_with("addons/") && script.found.apart_folder.is_none();
            let is_submodule = script.found.foreign_folder.as_ref().is_some_and(|dir| dir.join(".git").exists());
            is_in_addon && !is_submodule
        };
        let is_installed = |addon: &str| project.godot_dir.as_ref().is_some_and(|dir| dir.join(addon).is_dir());
        let is_ours = |script: &Candidate| {
            let has_base = |name: &str| script.source.contains(&format!("extends {name}"));
            let is_for = |addon, base| has_base(base) && !script.file.starts_with(addon) && is_installed(addon);
            let is_hosted = is_for("addons/gut/", "GutTest") || is_for("addons/gdUnit4/", "GdUnitTestSuite");
            (has_base("GdTest") || is_hosted) && script.mentions_tests()
        };
        let products: HashSet<_> =
            others.iter().filter(|script| is_ours(script)).map(|script| script.found.foreign_folder.clone()).collect();
        own.extend(
            others.extract_if(.., |script| products.contains(&script.found.foreign_folder) && is_product(script)),
        );
    }
    for script in others.iter().filter(|script| script.source.contains("func test_")) {
        let folder = script.found.foreign_folder.as_ref().or(script.found.apart_folder.as_ref());
        if script.place >= Place::TestFolder || script.source.contains("extends GdTest") {
            passed_over.extend(folder.map(|folder| project.relative(folder)));
        }
    }

    let is_worth_parsing = |script: &mut Candidate| {
        // Whether a suite's checks can be seen depends on its helpers.
        let is_helper = || ["Gdt.", "func assert_", "func expect_"].iter().any(|sign| script.source.contains(sign));
        script.place >= Place::TestFileName || script.mentions_tests() || is_helper()
    };
    let mut chosen: Vec<_> = own.extract_if(.., is_worth_parsing).collect();
    add_heirs(&mut chosen, own);
    chosen.sort_by(|a, b| a.file.cmp(&b.file));
    let read = |script: Candidate| match outline(&script.source, &script.label()) {
        Ok(class) => Some(Ok((script, class))),
        // A game's comments need not be valid annotations.
        Err(_) if script.place < Place::TestFileName && !TEST_API.is_match(&script.source) => None,
        Err(error) => Some(Err(error)),
    };
    chosen.into_par_iter().filter_map(read).collect()
}

/// Adds those of `rest` that may inherit all their tests.
fn add_heirs(chosen: &mut Vec<Candidate>, mut rest: Vec<Candidate>) {
    let mut bases: Vec<&Candidate> = chosen.iter().filter(|script| script.mentions_tests()).collect();
    let mut heirs = Vec::new();
    while !bases.is_empty() {
        let names = bases.iter().flat_map(|base| [base.declared("class_name "), base.found.path.file_name()]);
        let names: HashSet<String> = names.flatten().map(String::from).collect();
        let known = heirs.len();
        heirs
            .extend(rest.extract_if(.., |script| script.declared("extends ").is_some_and(|base| names.contains(base))));
        bases = heirs[known..].iter().collect();
    }
    chosen.extend(heirs);
}

/// Every script that the config does not exclude, each under one path, as yet unread.
fn locate(project: &Project, targets: &[Utf8PathBuf]) -> Result<Vec<Candidate>> {
    let mut found: BTreeMap<Utf8PathBuf, (SourceFile, Place)> = BTreeMap::new();
    let mut add = |files: &[SourceFile], place: Place| {
        let scripts = files.iter().filter(|file| file.is_script());
        found.extend(scripts.map(|file| (file.path.clone(), (file.clone(), place))));
    };
    add(project.source_files(), Place::Anywhere);
    let is_everything = |dir: &Utf8Path| project.godot_dir.as_ref().unwrap_or(&project.root).starts_with(dir);
    for folder in targets.iter().filter(|target| target.is_dir() && !is_everything(target)) {
        add(&survey_target(project, folder), Place::NamedFolder);
    }
    for file in targets.iter().filter(|target| target.is_file()) {
        add(&[SourceFile { path: file.clone(), ..SourceFile::default() }], Place::NamedFile);
    }

    let (include, is_excluded) = (globs(&project.config.test.include)?, project.exclusion()?);
    let addon_patterns = project.config.test.include.iter().filter(|pattern| file_of(pattern).starts_with("addons/"));
    let included_addons = globs(&addon_patterns.collect::<Vec<_>>())?;
    let external = globs(&project.config.external.iter().map(|external| &external.glob).collect::<Vec<_>>())?;
    // Settings that cannot be read are an error only for GUT's suites.
    let gut_places = GutSettings::read(project).unwrap_or_default().places();
    let gut_places: Vec<_> = gut_places.iter().filter_map(|it| Some(project.godot_dir.as_ref()?.join(it))).collect();
    let mut scripts = Vec::new();
    for (path, (found, named)) in found {
        let inside = project.godot_dir.as_ref().and_then(|dir| res_path(&path, dir));
        let file = inside.as_deref().map_or(project.relative(&path).as_str(), file_of).to_owned();
        let is_inside = inside.is_some();
        if named != Place::NamedFile && is_excluded(&file) || is_inside && external.is_match(&file) {
            continue;
        }
        let is_targeted = named != Place::Anywhere;
        let mut script = Candidate { file, is_inside, is_targeted, place: named, found, source: String::new() };
        if included_addons.is_match(&script.file) {
            script.found.foreign_folder = None;
        }
        for place in gut_places.iter().filter(|place| path.starts_with(place)) {
            script.found.foreign_folder.take_if(|folder| place.starts_with(folder));
            script.found.apart_folder.take_if(|folder| place.starts_with(folder));
        }
        script.place = match named {
            Place::NamedFile => named,
            _ if is_inside && include.is_match(&script.file) => Place::Included,
            _ if is_in_test_folder(script.file.as_ref()) => Place::TestFolder,
            _ if script.has_test_file_name() => Place::TestFileName,
            _ => named,
        };
        scripts.push(script);
    }
    Ok(without_twins(scripts))
}

/// Of the paths that links give one script, keeps the one that suits a test best.
fn without_twins(mut scripts: Vec<Candidate>) -> Vec<Candidate> {
    if scripts.iter().any(|script| script.found.is_behind_link) {
        let rank = |it: &Candidate| {
            let is_visible = it.is_inside && it.found.apart_folder.is_none();
            (!it.is_targeted, !is_visible, it.place < Place::TestFolder, it.found.is_behind_link)
        };
        scripts.sort_by_key(rank);
        let mut seen = HashSet::new();
        scripts.retain(|script| {
            let path = &script.found.path;
            seen.insert(real_path(path).unwrap_or(path.clone())) || script.place == Place::NamedFile
        });
    }
    scripts
}

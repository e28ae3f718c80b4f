//! Which of the project's files go into the test library, and which of its libraries are extensions.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};

use crate::host::project::Project;
use crate::languages::cpp::finder::{self, Scattered};
use crate::languages::cpp::ledger::Ledger;
use crate::languages::cpp::probe::{self, Description, Target};
use crate::languages::cpp::scanner::Scanner;
use crate::languages::cpp::{Exports, manifests, paths, sources};
use crate::model::text::words;

pub struct Contents<'a> {
    /// The files that the config, the SConstruct or the default pattern names.
    pub suites: BTreeSet<Utf8PathBuf>,
    /// The files that may be written for another framework. Empty where the user names the sources.
    pub hosted: BTreeSet<Utf8PathBuf>,
    /// The project's own entry, adapter and bootstrap file, where they are not among the suites.
    pub replacements: Vec<Utf8PathBuf>,
    pub entry: Option<Utf8PathBuf>,
    /// The project's entry does more than include the framework's.
    pub has_custom_entry: bool,
    pub extensions: Vec<FoundExtension<'a>>,
    /// The library under test.
    pub main: Option<&'a Target>,
    pub compiles_main: bool,
    /// The entry symbol of `main`, if its file is compiled in and nothing else loads the extension.
    pub chainable_entry: Option<String>,
    left_out: BTreeSet<Utf8PathBuf>,
}

pub struct FoundExtension<'a> {
    pub target: &'a Target,
    pub entry_symbol: String,
    entry_source: &'a Utf8Path,
    pub is_consumer: bool,
}

impl<'a> Contents<'a> {
    pub fn new(
        project: &Project,
        ledger: &Ledger,
        description: &'a Description,
        exports: &Exports,
        scanner: &mut Scanner,
    ) -> Result<Contents<'a>> {
        let existing = |path: &Utf8PathBuf| {
            let file = paths::absolute(&project.root, path);
            let is_generated =
                || description.targets.iter().flat_map(|target| &target.sources).any(|own| own.0 == file);
            ensure!(
                ledger.is_file(&file) || is_generated(),
                "the SConstruct passes {path} to gdextest, but it is missing"
            );
            Ok(file)
        };
        let is_explicit = !exports.suites.is_empty() || project.config.tests.sources.is_some();
        let scattered = if is_explicit { Scattered::default() } else { finder::scattered_tests(project)? };
        let suites = match &project.config.tests.sources {
            _ if !exports.suites.is_empty() => exports.suites.iter().map(existing).collect::<Result<_>>()?,
            Some(patterns) => sources::explicit(project, ledger, patterns)?,
            None => probe::default_suites(project, ledger, scanner, scattered.suites)?,
        };
        let entry = exports.entry.as_ref().map(existing).transpose()?;
        let adapter = exports.adapter.as_ref().map(existing).transpose()?;
        let bootstrap = project.config.host.bootstrap.as_ref().and_then(|path| existing(path).ok());
        let replacements: BTreeSet<_> = [entry.clone(), adapter, bootstrap].into_iter().flatten().collect();
        let has_custom_entry = entry.as_ref().is_some_and(|entry| !ledger.text(entry).contains("gdextest_entry.cpp>"));

        let extensions = find_extensions(project, ledger, description, scanner);
        let main = extensions.first().map(|own| own.target).or_else(|| outermost(&description.targets));
        let consumer = &project.config.consumer_extension;
        let loads_main = match extensions.first() {
            Some(own) => own.is_consumer,
            None => !description.is_plain && (consumer.library.is_some() || consumer.manifest.is_some()),
        };
        let compiles_main = !is_explicit && !loads_main && !has_custom_entry;

        let is_excluded = sources::exclusion(project)?;
        let own_sources = main.iter().flat_map(|main| &main.sources).map(|(source, _)| source);
        let is_named = |source: &Utf8PathBuf| suites.contains(source) || replacements.contains(source);
        // Tests for another framework may well do without the bindings, which only a build system can supply.
        let mut unbuildable = BTreeSet::new();
        if description.is_plain && suites.is_empty() {
            let include_dirs = ["include", "src"].map(|dir| project.root.join(dir));
            unbuildable.extend(own_sources.clone().filter(|source| scanner.mentions(source, &include_dirs).godot_cpp));
        }
        let is_left_out = |source: &&Utf8PathBuf| {
            !compiles_main
                || is_named(source)
                || unbuildable.contains(*source)
                || is_excluded(source)
                || scanner.included_sources.contains(*source)
        };
        let left_out: BTreeSet<_> = own_sources.filter(is_left_out).cloned().collect();
        let is_compiled = |source: &Utf8Path| {
            suites.contains(source) || !left_out.contains(source) || scanner.included_sources.contains(source)
        };
        let chainable =
            extensions.first().filter(|own| !loads_main && !has_custom_entry && is_compiled(own.entry_source));
        Ok(Contents {
            chainable_entry: chainable.map(|own| own.entry_symbol.clone()),
            replacements: replacements.difference(&suites).cloned().collect(),
            suites,
            hosted: scattered.hosted,
            entry,
            has_custom_entry,
            extensions,
            main,
            compiles_main,
            left_out,
        })
    }

    /// Whether a source of the library under test is compiled in without being named.
    pub fn adds(&self, source: &Utf8Path) -> bool {
        !self.left_out.contains(source)
    }
}

/// The targets that define a GDExtension entry. Those that a manifest names come first.
fn find_extensions<'a>(
    project: &Project,
    ledger: &Ledger,
    description: &'a Description,
    scanner: &mut Scanner,
) -> Vec<FoundExtension<'a>> {
    let known = manifests::all(project);
    for (path, _) in &known {
        ledger.contents(path);
    }
    let is_known = |symbol: &str| known.iter().any(|(_, known)| known == symbol);
    let consumer = &project.config.consumer_extension;
    let consumer_manifest = consumer.manifest.as_ref().map(|path| project.root.join(path));
    let consumer_symbol = known.iter().find(|(path, _)| Some(path) == consumer_manifest.as_ref()).map(|found| &found.1);
    let library_stem =
        |path: &Utf8Path| path.file_name()?.trim_start_matches("lib").split('.').next().map(String::from);

    let mut extensions = Vec::new();
    for target in &description.targets {
        let mut entries = Vec::new();
        for (source, _) in &target.sources {
            entries.extend(scanner.entry_symbols(source).into_iter().map(|symbol| (symbol, source.as_path())));
        }
        entries.retain(|(symbol, _)| *symbol != project.config.host.entry_symbol);
        if entries.is_empty() {
            // A macro may define it.
            let named_in =
                |symbol: &String| target.sources.iter().find(|(source, _)| has_word(&ledger.text(source), symbol));
            entries
                .extend(known.iter().filter_map(|(_, symbol)| Some((symbol.clone(), named_in(symbol)?.0.as_path()))));
        }
        entries.sort_by_key(|(symbol, _)| !is_known(symbol));
        let Some((entry_symbol, entry_source)) = entries.into_iter().next() else { continue };
        let is_consumer = match (consumer_symbol, &consumer.library) {
            (Some(symbol), _) => *symbol == entry_symbol,
            (None, Some(library)) => library_stem(library) == library_stem(&target.output),
            (None, None) => false,
        };
        if extensions.iter().all(|other: &FoundExtension| other.entry_symbol != entry_symbol) {
            extensions.push(FoundExtension { target, entry_symbol, entry_source, is_consumer });
        }
    }
    extensions.sort_by_key(|own| !is_known(&own.entry_symbol));
    extensions
}

fn has_word(text: &str, word: &str) -> bool {
    text.contains(word) && words(text).any(|found| found == word)
}

/// The first library that none of the others links.
fn outermost(targets: &[Target]) -> Option<&Target> {
    let is_linked = |target: &Target| {
        let flag = format!("-l{}", target.output.file_stem().unwrap_or_default().trim_start_matches("lib"));
        let mut words = targets.iter().flat_map(|other| &other.libraries.0);
        words.any(|word| *word == flag || Utf8Path::new(word).file_name() == target.output.file_name())
    };
    targets.iter().find(|target| !is_linked(target)).or(targets.first())
}

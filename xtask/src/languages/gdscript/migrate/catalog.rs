//! Finds the suites, and what each class inherits from the user's own bases.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::LazyLock;

use anyhow::{Context, Result};
use camino::Utf8Path;
use rayon::prelude::*;
use regex::Regex;

use super::{Dialect, indirect};
use crate::host::godot::syntax::{Node, Script, children, descendants, read_rewritable, read_source};
use crate::host::godot::{GlobalClass, Scope, global_classes, resolve_path, walk};
use crate::languages::gdscript::inheritance::{Ancestry, Located};
use crate::languages::gdscript::outline::outline;
use crate::model::embedded;
use crate::model::paths::ADDON_FOLDER;

/// A file, and the names of the inner classes that lead to a class in it.
pub type ClassPath = (String, Vec<String>);

/// The user's own bases of each class in a script that descends from the framework's, by its nesting.
type Bases = HashMap<Vec<String>, Vec<ClassPath>>;

pub struct Catalog {
    pub suites: BTreeMap<String, SuiteScript>,
    /// The bases of each suite, and the suites that extend it.
    pub relatives: HashMap<String, BTreeSet<String>>,
    /// The project's global classes, without the framework's.
    pub global_classes: Vec<GlobalClass>,
    /// The parameters of each function of that name in the project, up to the first closing bracket.
    pub signatures: HashMap<String, Vec<String>>,
    /// The assertions that some script uses other than by a plain call, as in `suite.assert_ne(…)`.
    pub indirect_assertions: BTreeSet<String>,
}

pub struct SuiteScript {
    /// With line feeds only.
    pub source: String,
    pub has_crlf: bool,
    /// Every identifier in it.
    pub words: HashSet<String>,
    /// Its share of the catalog's `indirect_assertions`.
    pub indirect: BTreeSet<String>,
    /// The classes that descend from the framework's base, by their nesting.
    pub classes: HashMap<Vec<String>, SuiteClass>,
}

pub struct SuiteClass {
    pub members: HashSet<String>,
    /// The user's own base classes, nearest first.
    pub bases: Vec<ClassPath>,
}

impl Catalog {
    pub fn read(dir: &Utf8Path, dialect: &Dialect, candidates: BTreeSet<String>) -> Result<Catalog> {
        let read = |(file, bases): (String, Bases)| Ok((file.clone(), read_suite(&dir.join(file), bases)?));
        let found = find_suites(dir, dialect, candidates)?;
        let suites: BTreeMap<_, _> = found.into_par_iter().map(read).collect::<Result<_>>()?;
        let addon = dialect.base_script.split_inclusive('/').take(2).collect::<String>();
        let is_users = |file: &String| !file.starts_with(&addon) || suites.contains_key(file);
        let mut files = walk(dir, Scope::Everything);
        files.retain(|file| file.ends_with(".gd") && !file.starts_with(ADDON_FOLDER));
        let sources: Vec<_> =
            files.par_iter().filter_map(|file| Some((file, read_source(&dir.join(file)).ok()?))).collect();
        let signatures = signatures(sources.iter().map(|(_, source)| source));
        let own_sources = sources.par_iter().filter(|(file, _)| is_users(file));
        let indirect_assertions = own_sources.flat_map_iter(|(_, source)| indirect::assertions_in(source)).collect();
        files.retain(is_users);
        let (global_classes, relatives) = (global_classes(dir, &files), relatives(&suites));
        Ok(Catalog { global_classes, relatives, suites, signatures, indirect_assertions })
    }

    pub fn class(&self, (file, nesting): &ClassPath) -> Option<&SuiteClass> {
        self.suites.get(file)?.classes.get(nesting)
    }

    /// The type at `index` of each function of that name that an old suite could be passed to. Empty for any type.
    pub fn types_for_suite(&self, function: &str, index: usize, dialect: &Dialect) -> BTreeSet<&str> {
        let parameters =
            self.signatures.get(function).into_iter().flatten().filter_map(|list| list.split(',').nth(index));
        let types = parameters.map(|parameter| parameter.split_once(':').map_or("", |(_, rest)| rest));
        let types = types.map(|rest| rest.split('=').next().unwrap_or_default().trim());
        types.filter(|name| ["", "Variant", "Object", "Node", dialect.base_class].contains(name)).collect()
    }

    pub fn inherits(&self, class: &SuiteClass, member: &str) -> bool {
        class.bases.iter().filter_map(|base| self.class(base)).any(|base| base.members.contains(member))
    }
}

/// The suites among `candidates`, and the scripts that they extend.
fn find_suites(dir: &Utf8Path, dialect: &Dialect, mut candidates: BTreeSet<String>) -> Result<BTreeMap<String, Bases>> {
    let mut ancestry = Ancestry::new(dir);
    let mut suites = BTreeMap::new();
    let mut seen = BTreeSet::new();
    while !candidates.is_empty() {
        let read =
            |file: &String| Ok((file.clone(), outline(&read_source(&dir.join(file))?, &format!("res://{file}"))?));
        let outlines: Vec<_> = candidates.par_iter().map(read).collect::<Result<_>>()?;
        seen.append(&mut candidates);
        for (file, script) in outlines {
            let top = Located::top(&file, script);
            let Some(top_bases) = own_bases(top.clone(), dialect, &mut ancestry)? else { continue };
            let mut bases = Bases::from([(Vec::new(), top_bases)]);
            for class in top.inner_classes() {
                bases.extend(own_bases(class.clone(), dialect, &mut ancestry)?.map(|own| (class_path(&class).1, own)));
            }
            candidates.extend(bases.values().flatten().map(|base| base.0.clone()).filter(|base| !seen.contains(base)));
            suites.insert(file, bases);
        }
    }
    Ok(suites)
}

fn read_suite(path: &Utf8Path, mut bases: Bases) -> Result<SuiteScript> {
    let original = read_rewritable(path).with_context(|| format!("{path} is not UTF-8, so Godot cannot load it"))?;
    let source = original.replace("\r\n", "\n");
    let parsed = Script::parse(&source);
    let mut classes = HashMap::new();
    let mut pending = vec![(Vec::new(), parsed.root())];
    while let Some((nesting, body)) = pending.pop() {
        let inner = |member: Node<'_>| Some([&nesting[..], &[parsed.field_text(member, "name")?.to_owned()]].concat());
        let definitions = children(body).into_iter().filter(|member| member.kind() == "class_definition");
        pending.extend(definitions.filter_map(|member| Some((inner(member)?, member.child_by_field_name("body")?))));
        if let Some(bases) = bases.remove(&nesting) {
            let declarations = children(body).into_iter().filter(|member| member.kind() != "class_name_statement");
            let members = declarations.filter_map(|member| parsed.field_text(member, "name")).map(String::from);
            classes.insert(nesting, SuiteClass { members: members.collect(), bases });
        }
    }
    let identifiers = descendants(parsed.root()).filter(|node| node.kind() == "identifier");
    let words = identifiers.map(|node| parsed.text(node).to_owned()).collect();
    let indirect = indirect::assertions_in(&source);
    Ok(SuiteScript { has_crlf: original.len() != source.len(), words, indirect, classes, source: source.clone() })
}

fn relatives(suites: &BTreeMap<String, SuiteScript>) -> HashMap<String, BTreeSet<String>> {
    let mut relatives = HashMap::<_, BTreeSet<_>>::new();
    for (file, suite) in suites {
        for (base, _) in suite.classes.values().flat_map(|class| &class.bases) {
            relatives.entry(file.clone()).or_default().insert(base.clone());
            relatives.entry(base.clone()).or_default().insert(file.clone());
        }
    }
    relatives
}

/// None unless `class` descends from the framework's base.
fn own_bases(class: Located, dialect: &Dialect, ancestry: &mut Ancestry) -> Result<Option<Vec<ClassPath>>> {
    let chain = ancestry.chain(class)?;
    // The framework may have been uninstalled already.
    let names_base = |class: &Located| {
        class.class().extends.as_ref().is_some_and(|extends| match &extends.path {
            Some(path) => resolve_path(path, &class.file) == dialect.base_script,
            None => extends.names == [dialect.base_class],
        })
    };
    let precedes_base = || chain.iter().skip(1).position(|class| class.file == dialect.base_script);
    let last = chain.iter().position(names_base).or_else(precedes_base);
    Ok(last.map(|last| chain[1..=last].iter().map(class_path).collect()))
}

fn class_path(class: &Located) -> ClassPath {
    let name = |depth| Located { nesting: class.nesting[..depth].to_vec(), ..class.clone() }.class().name.clone();
    (class.file.clone(), (1..=class.nesting.len()).map(name).collect())
}

static FUNCTION: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"func +(\w+) *\(([^)]*)").expect("it is valid"));

fn signatures<'a>(sources: impl Iterator<Item = &'a String>) -> HashMap<String, Vec<String>> {
    let mut signatures = HashMap::<_, Vec<_>>::new();
    for source in sources {
        for function in FUNCTION.captures_iter(source) {
            signatures.entry(function[1].to_owned()).or_default().push(function[2].to_owned());
        }
    }
    signatures
}

/// Whether a suite inherits a function of this name from our base classes, and so cannot declare one.
pub fn is_ours(name: &str) -> bool {
    static NAMES: LazyLock<HashSet<&str>> = LazyLock::new(|| {
        let is_base = |path: &&str| path.starts_with("src/addon/api/") || path.starts_with("src/addon/gd_test");
        let paths = embedded::FILES.iter().map(|(path, _)| *path).filter(is_base);
        let lines = paths.flat_map(|path| embedded::text(path).lines());
        lines.filter_map(|line| line.strip_prefix("static func ")?.split('(').next()).collect()
    });
    NAMES.contains(name)
}

//! Reads from a staged project what the engine loads along with each suite.

mod initialisers;
mod resource;
mod script;
pub mod unseen;

use std::collections::HashSet;

use camino::Utf8Path;
use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;

use super::godot::resolve_path;
use super::godot::syntax::read_source;
use super::stage::uids::is_binary_resource;
use crate::model::paths::file_of;
use crate::model::preloading::{Effect, File, FileId, Graph, Names, Need};

/// What loading anything but a script costs, in bytes of script.
const COST_OF_A_RESOURCE: usize = 1000;

/// What one file says. Its paths are relative to the project.
#[derive(Default)]
struct Reading {
    cost: usize,
    effect: Effect,
    /// In the order of loading, each with the class name that led to it, if any.
    needs: Vec<(String, Option<String>)>,
    base: Option<String>,
    /// The class names that it also uses for something else.
    hidden_classes: HashSet<String>,
    static_variables: Vec<String>,
    static_code: initialisers::Uses,
    /// What creating an instance runs, as loading a resource with this script does.
    instance_code: initialisers::Uses,
    resource_scripts: Vec<String>,
    loads_later: Vec<String>,
    watches: Vec<String>,
}

/// Reads each file once, so that a file keeps its id from one graph to the next.
#[derive(Default)]
pub struct Reader {
    readings: IndexMap<String, Reading>,
    edited: IndexSet<String>,
}

impl Reader {
    pub fn note_edits(&mut self, suites: &[String]) {
        let files = suites.iter().map(|suite| file_of(suite).to_owned());
        self.edited.extend(files.filter(|file| self.readings.contains_key(file)));
    }

    /// The files that `suites` and those of earlier calls reach, and the ids of `suites`.
    pub fn read(&mut self, project_dir: &Utf8Path, names: &Names, suites: &[&str]) -> (Graph, Vec<FileId>) {
        let readings = &mut self.readings;
        let suites: IndexSet<String> = suites.iter().map(|suite| file_of(suite).to_owned()).collect();
        // The suites and their bases. What other scripts load later is too uncertain to be worth loading ahead.
        let mut test_files: HashSet<String> = suites.iter().cloned().collect();
        let mut pending = &suites | &std::mem::take(&mut self.edited);
        while !pending.is_empty() {
            let files = Vec::from_iter(pending.drain(..));
            let found: Vec<_> = files.par_iter().map(|file| read_file(project_dir, names, file)).collect();
            for (file, reading) in files.into_iter().zip(found) {
                pending.extend(reading.needs.iter().map(|(file, _)| file.clone()));
                if test_files.contains(&file) {
                    test_files.extend(reading.base.clone());
                    pending.extend(reading.loads_later.iter().cloned());
                }
                readings.insert(file, reading);
            }
            pending.retain(|file| !readings.contains_key(file));
        }
        let files = readings.keys().enumerate().map(|(id, file)| link(readings, id, suites.contains(file))).collect();
        (Graph { files }, suites.iter().filter_map(|suite| readings.get_index_of(suite)).collect())
    }
}

fn read_file(project_dir: &Utf8Path, names: &Names, file: &str) -> Reading {
    let path = project_dir.join(file);
    let of_effect = |effect| Reading { cost: COST_OF_A_RESOURCE, effect, ..Reading::default() };
    let place = Place { project_dir, names, file };
    match path.extension().unwrap_or_default() {
        "gd" => read_source(&path).map_or(of_effect(Effect::RunsCode), |source| script::read(&source, &place)),
        "tscn" | "tres" => read_source(&path).map_or(of_effect(Effect::RunsCode), |text| resource::read(&text, &place)),
        // These may hold any script.
        suffix if is_binary_resource(suffix) || suffix == "cs" => of_effect(Effect::RunsCode),
        _ => of_effect(Effect::Cached),
    }
}

/// The file that is being read.
struct Place<'a> {
    project_dir: &'a Utf8Path,
    names: &'a Names,
    file: &'a str,
}

impl Place<'_> {
    /// The file that a path or uid in this one stands for.
    fn resolve(&self, written: &str) -> Option<String> {
        if written.starts_with("uid://") {
            return self.names.uids.get(written).cloned();
        }
        Some(resolve_path(written, self.file))
    }
}

/// Turns a reading into a file of the graph, now that the files which it names have been read too.
fn link(readings: &IndexMap<String, Reading>, id: FileId, is_suite: bool) -> File {
    let (file, reading) = readings.get_index(id).expect("the id counts the readings");
    let ids = |files: &mut dyn Iterator<Item = &String>| files.filter_map(|it| readings.get_index_of(it)).collect();
    let is_hidden = |class: &String| lineage(readings, reading).any(|it| it.hidden_classes.contains(class));
    let to_need = |(needed, class): &(String, Option<String>)| {
        Some(Need { file: readings.get_index_of(needed)?, is_certain: !class.as_ref().is_some_and(is_hidden) })
    };
    let effect_of = |uses: &initialisers::Uses| {
        let is_variable = |(file, member): &(String, String)| {
            readings.get(file).is_none_or(|it| lineage(readings, it).any(|it| it.static_variables.contains(member)))
        };
        if uses.goes_outside || uses.members.iter().any(is_variable) {
            Effect::RunsCode
        } else if uses.is_counted {
            Effect::Counted
        } else {
            Effect::None
        }
    };
    let resource_scripts = reading.resource_scripts.iter().filter_map(|script| readings.get(script));
    let mut code_on_load: Vec<_> =
        resource_scripts.flat_map(|script| lineage(readings, script)).map(|it| &it.instance_code).collect();
    code_on_load.push(&reading.static_code);
    let of_tests = || lineage(readings, reading).take(if is_suite { usize::MAX } else { 0 });
    File {
        path: format!("res://{file}"),
        cost: reading.cost,
        effect: code_on_load.iter().map(|uses| effect_of(uses)).fold(reading.effect, Effect::max),
        needs: reading.needs.iter().filter_map(to_need).filter(|need| need.file != id).collect(),
        calls: ids(&mut code_on_load.iter().flat_map(|uses| &uses.scripts)),
        loads_later: ids(&mut of_tests().flat_map(|it| &it.loads_later)),
        watches: ids(&mut of_tests().flat_map(|it| &it.watches)),
    }
}

/// A script and its bases. The limit ends a cycle of `extends`.
fn lineage<'a>(readings: &'a IndexMap<String, Reading>, script: &'a Reading) -> impl Iterator<Item = &'a Reading> {
    std::iter::successors(Some(script), |it| readings.get(it.base.as_ref()?)).take(64)
}

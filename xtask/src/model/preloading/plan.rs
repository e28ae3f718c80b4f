//! Plans a tree of paused engines. Each is a clone of its parent that has loaded some more files, and a suite is cloned
//! from the deepest one whose files it cannot tell from those that it would have loaded itself.

use std::collections::{BTreeMap, HashMap};

use fixedbitset::FixedBitSet;

use super::rules::{Rules, Suite, engines_that_want};
use super::{FileId, Graph};

/// Pausing one more engine takes about as long as compiling this many bytes of script.
const COST_OF_A_PAUSE: usize = 40_000;
/// Each level adds a link to every path of a clone.
const MOST_LEVELS: usize = 4;
/// Each is a process that lives as long as the run.
const MOST_PRELOADS: usize = 64;

#[derive(Default)]
pub struct Preloads {
    /// A parent comes before its children.
    pub all: Vec<Preload>,
    /// By the suite's path. The others start from the booted engine.
    pub of_suite: HashMap<String, usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Preload {
    pub parent: Option<usize>,
    /// In the order in which to load them.
    pub files: Vec<FileId>,
    /// Loaded scripts that several suites name. The engine reads those again for each script that names them, unless
    /// it is made to keep their syntax trees.
    pub parsed: Vec<FileId>,
}

/// What the engine at one place in the tree has loaded and parsed.
#[derive(Clone)]
struct State {
    loaded: FixedBitSet,
    parsed: FixedBitSet,
}

struct Planner<'a> {
    graph: &'a Graph,
    rules: &'a Rules,
    preloads: &'a mut Preloads,
}

impl Preloads {
    /// Adds to the tree what the suites of `rules` need.
    pub fn plan(&mut self, rules: &Rules) {
        let (graph, suites) = (&*rules.graph, &rules.suites);
        self.of_suite.clear();
        let mut planner = Planner { graph, rules, preloads: self };
        let booted = State { loaded: rules.booted.clone(), parsed: graph.no_files() };
        let mut groups: BTreeMap<Option<usize>, Vec<&Suite>> = BTreeMap::new();
        for suite in suites {
            groups.entry(planner.best_existing(suite, &booted.loaded)).or_default().push(suite);
        }
        for (start, group) in groups {
            let (mut state, line) = (booted.clone(), planner.preloads.line_to(start));
            for preload in line.iter().map(|&index| &planner.preloads.all[index]) {
                preload.files.iter().for_each(|&file| state.loaded.union_with(&rules.certain[file]));
                state.parsed.extend(preload.parsed.iter().copied());
            }
            planner.serve(group, state, start, line.len());
        }
    }

    /// The indexes of `last` and of its ancestors, oldest first.
    pub fn line_to(&self, last: Option<usize>) -> Vec<usize> {
        let mut line: Vec<usize> = std::iter::successors(last, |&index| self.all[index].parent).collect();
        line.reverse();
        line
    }
}

impl Planner<'_> {
    /// Among the preloads of earlier rounds that `suite` cannot notice, the one that has the most of what it wants.
    fn best_existing(&self, suite: &Suite, booted: &FixedBitSet) -> Option<usize> {
        let mut states: Vec<Option<FixedBitSet>> = Vec::new();
        for preload in &self.preloads.all {
            let start = preload.parent.map_or(Some(booted), |parent| states[parent].as_ref());
            states.push(start.and_then(|loaded| self.rules.load_unnoticed(suite, &preload.files, loaded.clone())));
        }
        let saving =
            |loaded: &FixedBitSet| loaded.intersection(&suite.wanted).map(|id| self.graph.files[id].cost).sum();
        let usable = states.iter().enumerate().filter_map(|(index, state)| Some((saving(state.as_ref()?), index)));
        usable.max().map(|(_, index): (usize, usize)| index)
    }

    /// Loads what all `suites` can share below `parent`, and then what groups of them can.
    fn serve(&mut self, mut suites: Vec<&Suite>, mut state: State, mut parent: Option<usize>, mut level: usize) {
        let mut shared = state.clone();
        let (files, saving) = self.rules.load_for_all(&suites, &mut shared.loaded);
        let (parsed, further_saving) = self.parse_for_all(&suites, &mut shared);
        if saving + further_saving >= COST_OF_A_PAUSE && self.has_room(level) {
            self.preloads.all.push(Preload { parent, files, parsed });
            (state, parent, level) = (shared, Some(self.preloads.all.len() - 1), level + 1);
        }
        if let Some(parent) = parent {
            let paths = suites.iter().map(|suite| self.graph.files[suite.file].path.clone());
            self.preloads.of_suite.extend(paths.map(|path| (path, parent)));
        }
        let all = suites.len();
        // What all can share is loaded already, or was not worth it.
        while self.has_room(level)
            && let Some(group) = self.best_group(&suites, &state.loaded).filter(|group| group.len() < all)
        {
            suites.retain(|suite| group.iter().all(|member| member.file != suite.file));
            self.serve(group, state.clone(), parent, level);
        }
    }

    fn has_room(&self, level: usize) -> bool {
        level < MOST_LEVELS && self.preloads.all.len() < MOST_PRELOADS
    }

    fn parse_for_all(&self, suites: &[&Suite], state: &mut State) -> (Vec<FileId>, usize) {
        let mut engines = vec![0; self.graph.files.len()];
        for suite in suites {
            self.graph.files[suite.file].needs.iter().for_each(|need| engines[need.file] += suite.engines);
        }
        let is_shared_script = |&id: &FileId| engines[id] > 1 && self.graph.files[id].is_script();
        let parsed: Vec<_> = state.loaded.difference(&state.parsed).filter(is_shared_script).collect();
        state.parsed.extend(parsed.iter().copied());
        // With its bases and the classes that it names, even a short script takes a while.
        let saving = parsed.iter().map(|&id| self.graph.files[id].cost.max(COST_OF_A_PAUSE / 4) * (engines[id] - 1));
        let saving = saving.sum();
        (parsed, saving)
    }

    /// Those of `suites` that could share the file which saves the most, if that is worth a pause.
    fn best_group<'s>(&self, suites: &[&'s Suite], loaded: &FixedBitSet) -> Option<Vec<&'s Suite>> {
        let allowed = self.rules.allowed_by_each(suites, loaded);
        let group_for = |file: FileId| {
            let takers = suites.iter().zip(&allowed).filter(|(suite, allowed)| allowed[file] && suite.wanted[file]);
            takers.map(|(suite, _)| *suite).collect::<Vec<_>>()
        };
        let saving_of = |file: FileId| {
            let repeats = engines_that_want(&group_for(file), file).saturating_sub(1);
            if repeats == 0 {
                return 0;
            }
            repeats * self.rules.certain[file].difference(loaded).map(|id| self.graph.files[id].cost).sum::<usize>()
        };
        let (saving, file) = loaded.zeroes().map(|file| (saving_of(file), file)).max()?;
        if saving >= COST_OF_A_PAUSE { Some(group_for(file)) } else { None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::preloading::{Effect, File, Need};

    /// `files` is such as `s1>a s2>a a!>b b`. Suites start with `s`, `!` runs code, `*` is a resource and `?` marks an
    /// uncertain need. Gives what each suite finds loaded, in order.
    fn preloaded(files: &str) -> String {
        let entries: Vec<Vec<&str>> = files.split(' ').map(|entry| entry.split(['>', ',']).collect()).collect();
        let name = |word: &str| word.trim_end_matches(['!', '*', '?']).to_owned();
        let id = |word: &str| entries.iter().position(|entry| name(entry[0]) == name(word)).unwrap();
        let to_file = |entry: &Vec<&str>| File {
            path: format!("{}.gd", name(entry[0])),
            cost: COST_OF_A_PAUSE,
            effect: match entry[0].chars().last() {
                Some('!') => Effect::RunsCode,
                Some('*') => Effect::Cached,
                _ => Effect::None,
            },
            needs: entry[1..].iter().map(|word| Need { file: id(word), is_certain: !word.ends_with('?') }).collect(),
            ..File::default()
        };
        let graph = std::sync::Arc::new(Graph { files: entries.iter().map(to_file).collect() });
        let suites: Vec<_> =
            (0..entries.len()).filter(|&id| entries[id][0].starts_with('s')).map(|id| (id, 1)).collect();
        let mut preloads = Preloads::default();
        preloads.plan(&Rules::new(graph.clone(), &suites, graph.no_files()));
        let of_suite = |(suite, _): &(FileId, usize)| {
            let line = preloads.line_to(preloads.of_suite.get(&graph.files[*suite].path).copied());
            line.iter()
                .flat_map(|&index| &preloads.all[index].files)
                .map(|&id| name(entries[id][0]))
                .collect::<String>()
        };
        suites.iter().map(of_suite).collect::<Vec<_>>().join("|")
    }

    #[test]
    fn a_suite_finds_loaded_only_what_it_cannot_notice() {
        for (files, expected) in [
            ("s1>a a", ""),
            ("s1>a s2>b a b", "|"),
            ("s1>a s2>a s3 a", "a|a|a"),
            ("s1>a s2>a s3 a>b b*", "a|a|"),
            ("s1>a s2>a s3>c a>b,c b! c", "ca|ca|c"),
            ("s1>a s2>a s3>b s4>b a* b*", "a|a|b|b"),
            ("s1>a s2>a? a!", "|"),
            ("s1>a s2>a s3 a>b? b!", "a|a|"),
            ("s1>a s2>b a>b,c b>a c!", "a|a"),
            ("s1>a,b s2>a,b s3>b,a a! b!", "ab|ab|"),
            ("s1>a s2>b a>c b>c c>d,e d! e!", "c|c"),
            ("s1>a s2>b a!>b b!>a", "|"),
        ] {
            assert_eq!(preloaded(files), expected, "{files}");
        }
    }
}

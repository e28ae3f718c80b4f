//! Plans a tree of paused engines. Each is a clone of its parent that has loaded some more files, and a suite is cloned
//! from the deepest one whose files it cannot tell from those that it would have loaded itself.

use std::collections::{BTreeMap, HashMap};

use fixedbitset::FixedBitSet;

use super::{Effect, FileId, Graph};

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

struct Suite {
    file: FileId,
    /// How many engines will open it.
    engines: usize,
    /// What it loads when it is opened, and what its tests load too.
    wanted: FixedBitSet,
    watched: FixedBitSet,
}

/// What the engine at one place in the tree has loaded and parsed.
#[derive(Clone)]
struct State {
    loaded: FixedBitSet,
    parsed: FixedBitSet,
}

struct Planner<'a> {
    graph: &'a Graph,
    /// For each file, what loading it surely adds to a booted engine, and what it may add.
    certain: Vec<FixedBitSet>,
    possible: Vec<FixedBitSet>,
    with_effect: FixedBitSet,
    counted: FixedBitSet,
    running_code: FixedBitSet,
    /// Each clone compiles its own suite, so that an edited suite needs no new engine.
    suite_files: FixedBitSet,
    preloads: &'a mut Preloads,
}

impl Preloads {
    /// Adds to the tree what `suites` need. They come with the number of engines that will open them. `booted` is what
    /// the boot has loaded.
    pub fn plan(&mut self, graph: &Graph, suites: &[(FileId, usize)], booted: &FixedBitSet) {
        let ids = || 0..graph.files.len();
        let files_where = |holds: &dyn Fn(FileId) -> bool| {
            let mut files = graph.no_files();
            files.extend(ids().filter(|&id| holds(id)));
            files
        };
        let mut planner = Planner {
            graph,
            certain: ids().map(|id| graph.closure(id, booted, |need| need.is_certain)).collect(),
            possible: ids().map(|id| graph.closure(id, booted, |_| true)).collect(),
            with_effect: files_where(&|id| graph.files[id].effect != Effect::None),
            counted: files_where(&|id| graph.files[id].effect == Effect::Counted),
            running_code: files_where(&|id| graph.files[id].effect == Effect::RunsCode),
            suite_files: graph.no_files(),
            preloads: self,
        };
        planner.suite_files.extend(suites.iter().map(|(file, _)| *file));
        let suites: Vec<Suite> = suites.iter().map(|&(file, engines)| planner.suite(file, engines)).collect();
        let booted = State { loaded: booted.clone(), parsed: graph.no_files() };
        let mut groups: BTreeMap<Option<usize>, Vec<&Suite>> = BTreeMap::new();
        for suite in &suites {
            groups.entry(planner.best_existing(suite, &booted.loaded)).or_default().push(suite);
        }
        for (start, group) in groups {
            let (mut state, line) = (booted.clone(), planner.preloads.line_to(start));
            for preload in line.iter().map(|&index| &planner.preloads.all[index]) {
                preload.files.iter().for_each(|&file| state.loaded.union_with(&planner.certain[file]));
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
    fn suite(&self, file: FileId, engines: usize) -> Suite {
        let mut wanted = self.certain[file].clone();
        for &later in &self.graph.files[file].loads_later {
            // A scene or resource that a test loads is gone when the test lets go of it. Its scripts stay.
            wanted.extend(self.certain[later].ones().filter(|&id| self.graph.files[id].is_script()));
        }
        wanted.difference_with(&self.suite_files);
        let mut watched = self.graph.no_files();
        watched.extend(self.graph.files[file].watches.iter().copied().filter(|&id| !self.certain[file][id]));
        Suite { file, engines, wanted, watched }
    }

    /// Among the preloads of earlier rounds that `suite` cannot notice, the one that has the most of what it wants.
    fn best_existing(&self, suite: &Suite, booted: &FixedBitSet) -> Option<usize> {
        let mut states: Vec<Option<FixedBitSet>> = Vec::new();
        for preload in &self.preloads.all {
            let start = preload.parent.map_or(Some(booted), |parent| states[parent].as_ref());
            states.push(start.and_then(|loaded| self.load_unnoticed(suite, &preload.files, loaded.clone())));
        }
        let saving =
            |loaded: &FixedBitSet| loaded.intersection(&suite.wanted).map(|id| self.graph.files[id].cost).sum();
        let usable = states.iter().enumerate().filter_map(|(index, state)| Some((saving(state.as_ref()?), index)));
        usable.max().map(|(_, index): (usize, usize)| index)
    }

    /// What is loaded after `files`. None if `suite` could tell that one of them was.
    fn load_unnoticed(&self, suite: &Suite, files: &[FileId], mut loaded: FixedBitSet) -> Option<FixedBitSet> {
        let mut allowed = self.allowed_by_all(&[suite], &loaded);
        for &file in files {
            if !allowed[file] && !loaded[file] {
                return None;
            }
            let runs_code = self.adds_any(file, &self.running_code, &loaded);
            loaded.union_with(&self.certain[file]);
            if runs_code {
                allowed = self.allowed_by_all(&[suite], &loaded);
            }
        }
        Some(loaded)
    }

    /// Loads what all `suites` can share below `parent`, and then what groups of them can.
    fn serve(&mut self, mut suites: Vec<&Suite>, mut state: State, mut parent: Option<usize>, mut level: usize) {
        let mut shared = state.clone();
        let (files, saving) = self.load_for_all(&suites, &mut shared.loaded);
        let (parsed, further_saving) = self.parse_for_all(&suites, &mut shared);
        if saving + further_saving >= COST_OF_A_PAUSE && self.has_room(level) {
            self.preloads.all.push(Preload { parent, files, parsed });
            (state, parent, level) = (shared, Some(self.preloads.all.len() - 1), level + 1);
        }
        if let Some(parent) = parent {
            let paths = suites.iter().map(|suite| self.graph.files[suite.file].path.clone());
            self.preloads.of_suite.extend(paths.map(|path| (path, parent)));
        }
        while self.has_room(level)
            && let Some(group) = self.best_group(&suites, &state.loaded)
        {
            suites.retain(|suite| group.iter().all(|member| member.file != suite.file));
            self.serve(group, state.clone(), parent, level);
        }
    }

    fn has_room(&self, level: usize) -> bool {
        level < MOST_LEVELS && self.preloads.all.len() < MOST_PRELOADS
    }

    /// Adds to `loaded` what several of `suites` want and none minds. Also gives the cost that this saves.
    fn load_for_all(&self, suites: &[&Suite], loaded: &mut FixedBitSet) -> (Vec<FileId>, usize) {
        let (mut files, mut saving) = (Vec::new(), 0);
        let mut allowed = self.allowed_by_all(suites, loaded);
        while let Some(file) = allowed.ones().find(|&file| !loaded[file] && engines_that_want(suites, file) > 1) {
            let runs_code = self.adds_any(file, &self.running_code, loaded);
            for added in self.certain[file].difference(loaded) {
                saving += self.graph.files[added].cost * engines_that_want(suites, added).saturating_sub(1);
            }
            loaded.union_with(&self.certain[file]);
            files.push(file);
            if runs_code {
                allowed = self.allowed_by_all(suites, loaded);
            } else {
                allowed.remove_range(..file);
            }
        }
        (files, saving)
    }

    fn allowed_by_all(&self, suites: &[&Suite], loaded: &FixedBitSet) -> FixedBitSet {
        let mut allowed = self.graph.no_files();
        allowed.insert_range(..);
        for of_one in self.allowed_by_each(suites, loaded) {
            allowed.intersect_with(&of_one);
        }
        allowed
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
        let allowed = self.allowed_by_each(suites, loaded);
        let group_for = |file: FileId| {
            let takers = suites.iter().zip(&allowed).filter(|(suite, allowed)| allowed[file] && suite.wanted[file]);
            takers.map(|(suite, _)| *suite).collect::<Vec<_>>()
        };
        let saving_of = |file: FileId| {
            let repeats = engines_that_want(&group_for(file), file).saturating_sub(1);
            if repeats == 0 {
                return 0;
            }
            repeats * self.certain[file].difference(loaded).map(|id| self.graph.files[id].cost).sum::<usize>()
        };
        let (saving, file) = loaded.zeroes().map(|file| (saving_of(file), file)).max()?;
        let group = group_for(file);
        // What all can share is loaded already, or was not worth it.
        if saving >= COST_OF_A_PAUSE && group.len() < suites.len() { Some(group) } else { None }
    }

    /// For each suite, the files that may be loaded next without its noticing.
    fn allowed_by_each(&self, suites: &[&Suite], loaded: &FixedBitSet) -> Vec<FixedBitSet> {
        let reaching = |among: &FixedBitSet| {
            let mut files = self.graph.no_files();
            files.extend(loaded.zeroes().filter(|&file| self.adds_any(file, among, loaded)));
            files
        };
        let (counted, running_code) = (reaching(&self.counted), reaching(&self.running_code));
        let mut harmless = reaching(&self.with_effect);
        harmless.toggle_range(..);
        let allowed_by = |suite: &&Suite| {
            let mut allowed = &suite.wanted | &harmless;
            counted.difference(&self.certain[suite.file]).for_each(|file| allowed.remove(file));
            allowed.difference_with(&running_code);
            allowed.extend(self.next_in_order(suite.file, &running_code, loaded));
            if !suite.watched.is_clear() {
                let is_watched = |&file: &FileId| !self.possible[file].is_disjoint(&suite.watched);
                loaded.zeroes().filter(is_watched).for_each(|file| allowed.remove(file));
            }
            allowed
        };
        suites.iter().map(allowed_by).collect()
    }

    /// Those of `running_code` whose code runs in the same order whether they or `suite` are loaded first.
    fn next_in_order(&self, suite: FileId, running_code: &FixedBitSet, loaded: &FixedBitSet) -> Vec<FileId> {
        let mut pending = &self.possible[suite] & &self.running_code;
        pending.difference_with(loaded);
        pending.remove(suite);
        // One alone has no order, unless it uses a script that needs it in turn: either may be initialised first.
        if let [only] = pending.ones().take(2).collect::<Vec<_>>()[..]
            && self.graph.files[only].calls.iter().all(|&called| called == only || !self.possible[called][only])
        {
            return self.certain[suite].intersection(running_code).collect();
        }
        let mut first_ones = Vec::new();
        let mut file = suite;
        while let Some(first) = self.graph.files[file].needs.iter().find(|need| running_code[need.file])
            && first.is_certain
            && !self.possible[first.file][file]
        {
            file = first.file;
            first_ones.push(file);
        }
        first_ones
    }

    fn adds_any(&self, file: FileId, among: &FixedBitSet, loaded: &FixedBitSet) -> bool {
        self.possible[file].intersection(among).any(|added| !loaded[added])
    }
}

fn engines_that_want(suites: &[&Suite], file: FileId) -> usize {
    suites.iter().filter(|suite| suite.wanted[file]).map(|suite| suite.engines).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::preloading::{File, Need};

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
        let graph = Graph { files: entries.iter().map(to_file).collect() };
        let suites: Vec<_> =
            (0..entries.len()).filter(|&id| entries[id][0].starts_with('s')).map(|id| (id, 1)).collect();
        let mut preloads = Preloads::default();
        preloads.plan(&graph, &suites, &graph.no_files());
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

//! Which files an engine may have loaded already without a suite's being able to tell.

use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::{Effect, FileId, Graph};

pub struct Rules {
    pub graph: Arc<Graph>,
    /// What the boot has loaded.
    pub booted: FixedBitSet,
    pub(super) suites: Vec<Suite>,
    /// For each file, what loading it surely adds to a booted engine, and what it may add.
    pub(super) certain: Vec<FixedBitSet>,
    possible: Vec<FixedBitSet>,
    with_effect: FixedBitSet,
    counted: FixedBitSet,
    running_code: FixedBitSet,
    /// Each clone compiles its own suite, so that an edited suite needs no new engine.
    suite_files: FixedBitSet,
}

pub(super) struct Suite {
    pub file: FileId,
    /// How many engines will open it.
    pub engines: usize,
    /// What it loads when it is opened, and what its tests load too.
    pub wanted: FixedBitSet,
    watched: FixedBitSet,
}

impl Rules {
    /// `suites` come with the number of engines that will open them.
    pub fn new(graph: Arc<Graph>, suites: &[(FileId, usize)], booted: FixedBitSet) -> Rules {
        let ids = || 0..graph.files.len();
        let files_where = |holds: &dyn Fn(FileId) -> bool| {
            let mut files = graph.no_files();
            files.extend(ids().filter(|&id| holds(id)));
            files
        };
        let mut rules = Rules {
            certain: ids().map(|id| graph.closure(id, &booted, |need| need.is_certain)).collect(),
            possible: ids().map(|id| graph.closure(id, &booted, |_| true)).collect(),
            with_effect: files_where(&|id| graph.files[id].effect != Effect::None),
            counted: files_where(&|id| graph.files[id].effect == Effect::Counted),
            running_code: files_where(&|id| graph.files[id].effect == Effect::RunsCode),
            suite_files: graph.no_files(),
            suites: Vec::new(),
            graph: graph.clone(),
            booted,
        };
        rules.suite_files.extend(suites.iter().map(|(file, _)| *file));
        rules.suites = suites.iter().map(|&(file, engines)| rules.suite(file, engines)).collect();
        rules
    }

    /// What else to load for the suite at `path`, in an engine that has loaded `files` in that order. None if the suite
    /// could tell that engine from a fresh one.
    pub fn further_files(&self, path: &str, files: &[FileId]) -> Option<Vec<FileId>> {
        // As for two engines, because it is loaded for whichever suite comes next too.
        let suite = self.suite(self.graph.find(path)?, 2);
        let mut loaded = self.load_unnoticed(&suite, files, self.booted.clone())?;
        Some(self.load_for_all(&[&suite], &mut loaded).0)
    }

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

    /// What is loaded after `files`. None if `suite` could tell that one of them was.
    pub(super) fn load_unnoticed(
        &self,
        suite: &Suite,
        files: &[FileId],
        mut loaded: FixedBitSet,
    ) -> Option<FixedBitSet> {
        let mut allowed = self.allowed_by_all(&[suite], &loaded);
        for &file in files {
            if !allowed[file] && !loaded[file] {
                // What made it noticeable may have been loaded since.
                allowed = self.allowed_by_all(&[suite], &loaded);
                if !allowed[file] {
                    return None;
                }
            }
            let runs_code = self.adds_any(file, &self.running_code, &loaded);
            loaded.union_with(&self.certain[file]);
            if runs_code {
                allowed = self.allowed_by_all(&[suite], &loaded);
            }
        }
        Some(loaded)
    }

    /// Adds to `loaded` what several of `suites` want and none minds. Also gives the cost that this saves.
    pub(super) fn load_for_all(&self, suites: &[&Suite], loaded: &mut FixedBitSet) -> (Vec<FileId>, usize) {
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

    /// For each suite, the files that may be loaded next without its noticing.
    pub(super) fn allowed_by_each(&self, suites: &[&Suite], loaded: &FixedBitSet) -> Vec<FixedBitSet> {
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

pub(super) fn engines_that_want(suites: &[&Suite], file: FileId) -> usize {
    suites.iter().filter(|suite| suite.wanted[file]).map(|suite| suite.engines).sum()
}

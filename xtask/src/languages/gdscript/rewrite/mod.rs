//! Rewrites the scripts of a run's suites, in the run's own view of the project.

mod asserts;
mod calls;
mod drawn_frames;
mod guards;
mod muting;
mod unawaited;
mod unreadable;

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use self::calls::Summary;
pub use self::guards::Guards;
pub use self::muting::rewrite_accessors;
pub use self::unreadable::{add_tripwires, tripwire};
use super::staged_source;
use crate::host::godot::syntax::Script;
use crate::host::project::Project;
use crate::host::stage::Overlay;
use crate::model::suite::Suite;

/// Makes `assert()` soft in suites, and has the coroutines of suites and their helpers watched. What changes is added
/// to `overlay`, whose text comes before the file's.
pub fn rewrite_suites(project: &Project, suites: &[&Suite], is_debugged: bool, overlay: &mut Overlay) {
    let Some(dir) = &project.godot_dir else { return };
    // Another framework's suites must behave as they do under it.
    let suites: Vec<&Suite> = suites.iter().copied().filter(|suite| suite.hosted_by.is_none()).collect();
    if suites.is_empty() {
        return;
    }
    let helpers = unawaited::helpers(dir, &suites);
    let of_suites: BTreeSet<&str> = suites.iter().flat_map(|suite| suite.files()).collect();
    let waiting_helpers = helpers.iter().filter_map(Summary::path_if_waiting);
    let paths: BTreeSet<&str> = waiting_helpers.chain(of_suites.iter().copied()).collect();
    let sources: BTreeMap<&str, String> =
        paths.into_par_iter().filter_map(|path| Some((path, staged_source(overlay, dir, path)?))).collect();

    let mut guards: BTreeMap<&str, Guards> = of_suites.iter().map(|path| (*path, Guards::default())).collect();
    for suite in suites {
        let files: BTreeSet<&str> = suite.files().collect();
        let texts = || files.iter().filter_map(|path| sources.get(path));
        if texts().any(|text| guards::may_expect_errors(text)) {
            let found = Guards::of(&texts().map(|text| Script::parse(text)).collect::<Vec<_>>());
            for path in &files {
                guards.entry(path).or_default().extend(&found);
            }
        }
    }
    let rewritten = sources.par_iter().filter_map(|(&path, source)| {
        Some((path.to_owned(), rewrite(source, path, guards.get(path), &helpers, is_debugged)?))
    });
    overlay.extend(rewritten.collect::<Vec<_>>());
}

/// None if nothing changes. Only a suite and its bases have `guards`, and only their `assert()` becomes soft.
pub fn rewrite(
    source: &str,
    path: &str,
    guards: Option<&Guards>,
    helpers: &[Summary],
    is_debugged: bool,
) -> Option<String> {
    let script = Script::parse(source);
    let mut edits = unawaited::edits(&script, path, helpers, is_debugged);
    edits.extend(guards.into_iter().flat_map(|guards| asserts::edits(&script, guards)));
    edits.extend(drawn_frames::edits(&script));
    edits.extend(tripwire(&script, path));
    if edits.is_empty() { None } else { Some(script.edited(edits)) }
}

//! Rewrites the scripts of a run's suites, in the run's own view of the project.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::{Suite, asserts, calls, file_of, syntax, unawaited};
use crate::project::Project;
use crate::stage::Overlay;

/// Makes `assert()` soft in suites, and has the coroutines of suites and their helpers watched. What changes is added to
/// `overlay`, whose text comes before the file's.
pub fn rewrite_suites(project: &Project, suites: &[&Suite], overlay: &mut Overlay) {
    let Some(dir) = &project.godot_dir else { return };
    let helpers = unawaited::helpers(dir, suites);
    let of_suites: BTreeSet<&str> = suites.iter().flat_map(|suite| suite.files()).collect();
    let rewrite_file = |path: &str| {
        let source = overlay.get(path).cloned().or_else(|| syntax::read_rewritable(&dir.join(file_of(path))))?;
        let softens = of_suites.contains(path) && asserts::may_assert(&source);
        Some((path.to_owned(), rewrite(&source, path, softens, &helpers)?))
    };
    let waiting_helpers = helpers.iter().filter_map(calls::Summary::path_if_waiting);
    let paths: BTreeSet<&str> = waiting_helpers.chain(of_suites.iter().copied()).collect();
    let rewritten: Vec<_> = paths.into_par_iter().filter_map(rewrite_file).collect();
    overlay.extend(rewritten);
}

/// None if nothing changes. A function with a syntax error is left for the engine to judge as it is.
fn rewrite(source: &str, path: &str, softens: bool, helpers: &[calls::Summary]) -> Option<String> {
    let script = (softens || source.contains("await")).then(|| syntax::Script::parse(source))?;
    let mut edits = unawaited::edits(&script, path, helpers);
    if softens {
        edits.extend(asserts::edits(&script));
    }
    (!edits.is_empty()).then(|| script.edited(edits))
}

//! Keeps a script that the parser cannot read from passing unchecked.
//!
//! Nearly always the engine refuses such a script too, and says why. Only the engine knows, so the script gets a
//! variable that fails the run if it does load.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::unawaited::WATCHER;
use crate::host::godot::quote;
use crate::host::godot::syntax::{Edit, Script, statements};
use crate::host::project::Project;
use crate::host::stage::Overlay;
use crate::languages::gdscript::staged_source;
use crate::model::digest;
use crate::model::suite::Suite;

const VARIABLE: &str = "_gdt_unreadable_";

/// Does only this part of the rewriting, for `--no-rewrite`. The tests of a suite, and their annotations, are still
/// read from its text and that of its bases.
pub fn add_tripwires(project: &Project, suites: &[&Suite], overlay: &mut Overlay) {
    let Some(dir) = &project.godot_dir else { return };
    let own_suites = suites.iter().filter(|suite| suite.hosted_by.is_none());
    let paths: BTreeSet<&str> = own_suites.flat_map(|suite| suite.files()).collect();
    let with_tripwire = |path: &str| {
        let source = staged_source(overlay, dir, path)?;
        let script = Script::parse(&source);
        Some((path.to_owned(), script.edited(vec![tripwire(&script, path)?])))
    };
    let unreadable: Vec<_> = paths.into_par_iter().filter_map(with_tripwire).collect();
    overlay.extend(unreadable);
}

/// None for a script that was read whole, or that has the variable already. `path` is its `res://` path.
pub fn tripwire(script: &Script, path: &str) -> Option<Edit> {
    let line = script.first_error_line()?;
    if script.source.contains(VARIABLE) {
        return None;
    }
    let (_, start) = statements(script.root()).into_iter().find(|(member, _)| member.has_error())?;
    let message = format!(
        "gdextest cannot parse {path}:{line}, so it would miss tests, awaits and lines there; \
         write that line in a simpler way, and report it as a bug of gdextest"
    );
    // A script may not repeat the name of a variable of its base.
    let name = format!("{VARIABLE}{}", digest::short(path));
    Some((start..start, format!("static var {name}: bool = {WATCHER}.refuse({}); ", quote(&message))))
}

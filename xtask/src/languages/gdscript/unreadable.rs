//! Keeps a script that the parser cannot read from passing unchecked.
//!
//! Nearly always the engine refuses such a script too, and says why. Only the engine knows, so the script gets a
//! variable that fails the run if it does load.

use super::unawaited::WATCHER;
use crate::host::godot::quote;
use crate::host::godot::syntax::{Edit, Script, statements};
use crate::model::digest;

const VARIABLE: &str = "_gdt_unreadable_";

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

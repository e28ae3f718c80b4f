//! What GUT's settings mean for a migration. A copy runs without them.

use serde_json::Value;

use super::rewriter::OpenPoint;
use crate::languages::gdscript::hosted::GutSettings;

const DEFAULT_ERROR_TYPES: [&str; 3] = ["engine", "gut", "push_error"];

/// The settings that every suite loses.
pub fn open_points(settings: &GutSettings) -> Vec<OpenPoint> {
    let point = |key: &str, message| OpenPoint { line: 1, pattern: format!("{key} in {}", settings.file), message };
    let mut points = Vec::new();
    for (key, script) in settings.hook_scripts() {
        points.push(point(key, format!("{script} no longer runs; move its work to a plugin or to the suite's hooks")));
    }
    let strategy = settings.all.get("double_strategy").and_then(Value::as_str).unwrap_or_default();
    if strategy.replace(' ', "_").eq_ignore_ascii_case("include_native") {
        points.push(point("double_strategy", "call set_double_strategy() in before_each instead".into()));
    }
    let types = settings.all.get("failure_error_types").and_then(Value::as_array);
    let ignores_some = types.is_some_and(|types| DEFAULT_ERROR_TYPES.iter().any(|it| !types.contains(&(*it).into())));
    let tracks_none = settings.all.get("no_error_tracking") == Some(&Value::Bool(true));
    for (key, is_set) in [("failure_error_types", ignores_some), ("no_error_tracking", tracks_none)] {
        if is_set {
            points.push(point(key, "every error now fails its test; name the harmless ones in `allow_errors`".into()));
        }
    }
    points
}

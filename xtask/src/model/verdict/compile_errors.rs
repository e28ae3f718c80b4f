//! Tells the mistake in a script from the errors that it causes in every script which uses that one.

use crate::model::results::{Failure, FailureKind};

/// How the engine's messages start when the mistake is in another script.
const BLAMING_ANOTHER: [&str; 7] = [
    "Parse Error: Could not resolve class ",
    "Parse Error: Could not resolve script ",
    "Parse Error: Could not resolve super class ",
    "Parse Error: Could not resolve external class member ",
    "Parse Error: Could not preload resource script ",
    "Parse Error: Could not parse ",
    "Compile Error: Failed to compile depended scripts",
];
const SUMMARIES: [&str; 3] = ["Failed to load script ", "the suite does not load", "Failed to instantiate an autoload"];

/// Whether the engine refused a script, for whatever reason.
pub fn is_about_loading(message: &str) -> bool {
    is_from_compiler(message) || SUMMARIES.iter().any(|start| message.starts_with(start))
}

pub fn is_from_compiler(message: &str) -> bool {
    message.starts_with("Parse Error: ") || message.starts_with("Compile Error: ")
}

fn blames_another(failure: &Failure) -> bool {
    BLAMING_ANOTHER.iter().any(|start| failure.message.starts_with(start))
}

/// The mistakes among `failures`. In a script that blames another, further errors mostly follow from that.
pub fn causes(failures: &[Failure]) -> Vec<&Failure> {
    let is_cause = |failure: &&Failure| {
        let is_knock_on = failures.iter().any(|other| other.file == failure.file && blames_another(other));
        let is_in_a_file = failure.kind == FailureKind::Error && failure.file.starts_with("res://");
        is_in_a_file && is_from_compiler(&failure.message) && !is_knock_on
    };
    failures.iter().filter(is_cause).collect()
}

/// `explanations` are the errors of the scripts that `failures` blame, which the engine does not report by itself.
pub fn put_causes_first(failures: &mut Vec<Failure>, explanations: &[Failure]) {
    if !failures.iter().any(blames_another) {
        return;
    }
    for cause in causes(explanations).into_iter().rev() {
        failures.retain(|known| (&known.file, known.line, &known.message) != (&cause.file, cause.line, &cause.message));
        failures.insert(0, cause.clone());
    }
}

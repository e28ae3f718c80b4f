//! The engine prints each error that it reports, so a failure would be shown twice.

use crate::model::results::Failure;
use crate::model::verdict::compile_errors::is_about_loading;

const LABELS: [&str; 2] = ["SCRIPT ERROR: ", "ERROR: "];

/// `output` without the errors about scripts that do not load, if those `are_told` elsewhere. Empty if the rest only
/// repeats `shown`; among other lines, an error's position is worth seeing.
pub fn without(output: &str, are_told: bool, shown: &[&Failure]) -> String {
    let (mut kept, mut has_news) = (String::new(), false);
    let mut lines = output.split_inclusive('\n').peekable();
    while let Some(line) = lines.next() {
        let message = LABELS.iter().find_map(|label| line.strip_prefix(label)).map(str::trim_end);
        let mut entry = line.to_owned();
        while message.is_some()
            && let Some(detail) = lines.next_if(|next| is_detail(next))
        {
            entry += detail;
        }
        if are_told && message.is_some_and(is_about_loading) {
            continue;
        }
        has_news |= !message.is_some_and(|message| shown.iter().any(|failure| failure.message == message));
        kept += &entry;
    }
    if has_news { kept } else { String::new() }
}

/// The place or the backtrace of the error above it.
fn is_detail(line: &str) -> bool {
    line.starts_with("   ") && ["at: ", "GDScript backtrace", "["].iter().any(|it| line.trim_start().starts_with(it))
}

//! The engine prints each error that it reports, so a failure would be shown twice.

use crate::model::results::Failure;
use crate::model::verdict::compile_errors::is_about_loading;

const LABELS: [&str; 2] = ["SCRIPT ERROR: ", "ERROR: "];

/// `output` for the console. If `hides_load_errors`, it loses the errors about scripts that do not load.
///
/// It is empty if all that remains repeats the failures in `shown`. If there is more, the repeats stay, because it helps
/// to see what was printed before and after them.
pub fn without(output: &str, hides_load_errors: bool, shown: &[&Failure]) -> String {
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
        if hides_load_errors && message.is_some_and(is_about_loading) {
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

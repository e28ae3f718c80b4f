//! Phrases that several messages share.

/// Such as `a, b and 3 more`.
pub fn first_few(names: &[impl ToString], most: usize) -> String {
    let shown: Vec<_> = names.iter().take(most).map(ToString::to_string).collect();
    match names.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

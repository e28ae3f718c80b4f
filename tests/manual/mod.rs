//! The README and `docs/`, held against the tool so that they cannot go stale.

// The pages show what is printed on Linux, such as `libgdextest.so`.
#[cfg(target_os = "linux")]
pub mod examples;
#[cfg(target_os = "linux")]
pub mod reader;
mod references;

use crate::support::checkout;

pub struct Page {
    /// From the top of the checkout.
    path: String,
    text: String,
}

fn pages() -> Vec<Page> {
    let docs = std::fs::read_dir(checkout().join("docs")).unwrap();
    let docs = docs.map(|entry| format!("docs/{}", entry.unwrap().file_name().display()));
    let paths = ["README.md", "CHANGELOG.md", "CONTRIBUTING.md"].map(String::from).into_iter().chain(docs);
    let read = |path| Page { text: std::fs::read_to_string(checkout().join(&path)).unwrap(), path };
    paths.filter(|path| path.ends_with(".md")).map(read).collect()
}

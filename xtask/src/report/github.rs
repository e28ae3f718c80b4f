//! Workflow commands that put failures on the lines of a pull request.

use std::path::Path;

use super::outcome::Report;
use super::setup::ProjectFolders;
use super::{failure, text};
use crate::model::results::TestResult;

/// GitHub shows no more than this for a job.
const MOST_ANNOTATIONS: usize = 50;

/// Empty outside GitHub Actions.
pub fn annotations(report: &Report, folders: &ProjectFolders) -> String {
    if std::env::var_os("GITHUB_ACTIONS").is_none_or(|value| value != "true") {
        return String::new();
    }
    let workspace = std::env::var("GITHUB_WORKSPACE").ok().and_then(|dir| dunce::canonicalize(dir).ok());
    let workspace = workspace.as_deref().unwrap_or(folders.root.as_std_path());
    let red = report.results().filter(|result| result.is_red());
    red.take(MOST_ANNOTATIONS).map(|result| annotation(result, folders, workspace)).collect()
}

fn annotation(result: &TestResult, folders: &ProjectFolders, workspace: &Path) -> String {
    // An engine error is reported at a line of the engine, which the repository does not have.
    let in_repository = |(file, line): (&String, u32)| {
        let path = folders.path(file).filter(|path| path.is_file())?;
        Some((path.strip_prefix(workspace).ok()?.as_str().replace('\\', "/"), line))
    };
    let mut places = result.failures.iter().flat_map(|failure| {
        let frames = failure.stack.iter().map(|frame| (&frame.file, frame.line));
        std::iter::once((&failure.file, failure.line)).chain(frames)
    });
    let place = places.find_map(in_repository).or_else(|| in_repository((&result.file, result.line)));
    let place = place.map(|(file, line)| format!("file={},line={},", property(&file), line.max(1)));
    let messages: Vec<_> = result.failures.iter().map(failure::located).collect();
    let message = data(&text::shorten(&messages.join("\n"), 4000));
    format!("::error {}title={}::{message}\n", place.unwrap_or_default(), property(&result.id()))
}

fn data(text: &str) -> String {
    text::reveal_lines(text).replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

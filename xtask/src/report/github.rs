//! Shows failures in GitHub Actions: on the lines of a pull request, and in the summary of the job.

use std::io::Write;
use std::path::Path;

use super::outcome::Report;
use super::setup::ProjectFolders;
use super::{failure, text};
use crate::model::results::TestResult;
use crate::model::status;

/// GitHub shows no more errors than this for a step.
const MOST_ANNOTATIONS: usize = 10;
/// GitHub discards the summary of a step that exceeds 1 MiB, and one step may hold several runs.
const LONGEST_SUMMARY: usize = 200_000;
const LONGEST_MESSAGE: usize = 4000;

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
    let message = data(&messages(result));
    format!("::error {}title={}::{message}\n", place.unwrap_or_default(), property(&result.id_with_engine()))
}

/// Lists the failures of a red run on the job's page, also those that got no annotation.
pub fn add_to_summary(report: &Report) {
    let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY") else { return };
    let red: Vec<_> = report.results().filter(|result| result.is_red()).collect();
    if red.is_empty() {
        return;
    }
    let mut summary = format!("### gdextest: {} of {} failed\n\n", red.len(), report.counts().total());
    for (shown, result) in red.iter().enumerate() {
        if summary.len() > LONGEST_SUMMARY {
            summary += &format!("The other {} are in the log.\n\n", red.len() - shown);
            break;
        }
        summary += &code_block(&format!("{}\n{}", text::reveal(&result.id()), text::reveal_lines(&messages(result))));
    }
    let file = std::fs::File::options().create(true).append(true).open(&path);
    if let Err(error) = file.and_then(|mut file| file.write_all(summary.as_bytes())) {
        status::warning(format_args!("cannot write the job's summary to {}: {error}", path.display()));
    }
}

/// The fence is longer than any in `text`, so a test's words never become Markdown.
fn code_block(text: &str) -> String {
    let longest = text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}\n{text}\n{fence}\n\n")
}

fn messages(result: &TestResult) -> String {
    let messages: Vec<_> = result.failures.iter().map(failure::located).collect();
    text::shorten(&messages.join("\n"), LONGEST_MESSAGE).into_owned()
}

fn data(text: &str) -> String {
    text::reveal_lines(text).replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

//! Prints a selection without running it.

use anyhow::Result;

use super::events::{self, EventStream};
use super::outcome;
use super::sources::Sources;
use super::stdout::Stdout;
use super::text::reveal;
use crate::host::project::Project;
use crate::model::options::ReportOptions;
use crate::model::settings::{Color, ReporterKind};
use crate::model::test_case::TestCase;

/// Prints a selection: as `list` does, or as `--list` does when `as_flag`.
pub fn print_list(project: &Project, args: &ReportOptions, tests: &[&TestCase], as_flag: bool) -> Result<()> {
    let line = |name: String| format!("{}\n", reveal(&name));
    let text: String = if args.kind(project) == ReporterKind::Json {
        args.output_dir.as_deref().map_or(Ok(()), events::clear_directory)?;
        let mut stream = EventStream::new(args.output_dir.clone(), Sources::of(project));
        tests.iter().map(|test| stream.listed(test)).collect::<Result<_>>()?
    } else if as_flag {
        tests.iter().map(|test| line(outcome::label(test.language, &test.suite, &test.name))).collect()
    } else {
        let heading = format!("# gdextest list: {} tests selected\n", tests.len());
        std::iter::once(heading).chain(tests.iter().map(|test| line(test.id()))).collect()
    };
    let mut stdout = Stdout::new(Color::Always);
    stdout.print(&text);
    stdout.finish()
}

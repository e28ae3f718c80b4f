//! Prints a selection without running it.

use anyhow::Result;

use super::events::{self, EventStream};
use super::setup::Setup;
use super::text::reveal;
use super::{stdout, stored};
use crate::model::settings::ReporterKind;
use crate::model::test_case::TestCase;

/// Prints a selection: as `list` does, or as `--list` does when `as_flag`.
pub fn print_list(setup: Setup, tests: &[&TestCase], as_flag: bool) -> Result<()> {
    let line = |name: String| format!("{}\n", reveal(&name));
    let text: String = if setup.reporter() == ReporterKind::Json {
        setup.options.output_dir.as_deref().map_or(Ok(()), events::clear_directory)?;
        let mut stream = EventStream::new(&setup);
        tests.iter().map(|test| stream.listed(test)).collect::<Result<_>>()?
    } else if as_flag {
        tests.iter().map(|test| line(stored::label(test.language, &test.suite, &test.name))).collect()
    } else {
        let heading = format!("# gdextest list: {} tests selected\n", tests.len());
        std::iter::once(heading).chain(tests.iter().map(|test| line(test.id()))).collect()
    };
    stdout::print(text)
}

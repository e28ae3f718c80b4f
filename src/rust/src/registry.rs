//! The tests that were linked into this library.

use std::fmt::Debug;
use std::pin::Pin;

use crate::TestContext;

pub type TestFuture = Pin<Box<dyn Future<Output = Result<(), String>>>>;
pub type Run = fn(TestContext) -> TestFuture;

pub struct Test {
    pub package: &'static str,
    pub suite: &'static str,
    pub name: &'static str,
    pub file: &'static str,
    pub line: u32,
    pub is_async: bool,
    pub is_bench: bool,
    pub aborts_on_panic: bool,
    pub options: Options,
    pub body: Body,
}

impl Test {
    /// Functions nested in other functions can share a module and a name, hence the line.
    pub(crate) fn key(&self) -> String {
        format!("{}::{}:{}", self.suite, self.name, self.line)
    }
}

pub struct Options {
    pub ignore: Option<&'static str>,
    pub should_panic: Option<&'static str>,
    pub timeout_ms: Option<u32>,
    pub tags: Option<&'static [&'static str]>,
    pub isolation: Option<&'static str>,
    pub clock: Option<&'static str>,
    pub display: Option<&'static str>,
    pub serial: Option<&'static str>,
}

impl Options {
    pub const NONE: Options = Options {
        ignore: None,
        should_panic: None,
        timeout_ms: None,
        tags: None,
        isolation: None,
        clock: None,
        display: None,
        serial: None,
    };
}

pub enum Body {
    Single(Run),
    /// With the label of each.
    Cases(&'static [(&'static str, Run)]),
}

inventory::collect!(Test);

/// Every test in source order, which unlike the linker's order is the same in every build.
pub fn tests() -> Vec<&'static Test> {
    let mut tests: Vec<_> = inventory::iter::<Test>().collect();
    tests.sort_by_key(|test| (test.suite, test.file, test.line, test.name));
    tests
}

/// What a test may return: `()`, or a `Result` whose error fails the test.
#[diagnostic::on_unimplemented(
    message = "a test cannot return `{Self}`",
    label = "expected `()`, or `Result<(), E>` where `E: Debug`"
)]
pub trait TestOutcome {
    /// The failure's message, if the test failed.
    fn into_result(self) -> Result<(), String>;
}

impl TestOutcome for () {
    fn into_result(self) -> Result<(), String> {
        Ok(())
    }
}

impl<E: Debug> TestOutcome for Result<(), E> {
    fn into_result(self) -> Result<(), String> {
        self.map_err(|error| format!("the test returned an error: {error:?}"))
    }
}

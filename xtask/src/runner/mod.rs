//! Runs the selected tests in a pool of engines.

mod boot;
mod cloning;
mod context;
mod debugger;
mod dispatcher;
mod external;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod headless;
mod job;
mod launch;
mod load;
mod memory;
mod nursery;
mod output;
mod oversize;
mod printed_errors;
mod private_copy;
mod protocol;
mod running;
mod sanitizer_report;
mod stack;
mod stack_overflow;
mod tally;
mod trial;
mod verdict;
mod worker;

pub use self::context::{Context, Notice};
pub use self::debugger::Debugger;
pub use self::dispatcher::{Pool, execute};

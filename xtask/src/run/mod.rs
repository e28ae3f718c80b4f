//! Runs the selected tests in a pool of engines.

mod boot;
mod context;
mod debugger;
mod dispatcher;
mod external;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod headless;
mod history;
pub mod interrupt;
mod job;
mod launch;
mod load;
mod memory;
mod nursery;
mod output;
mod oversize;
mod plan;
mod printed_errors;
mod process;
mod protocol;
mod running;
mod scratch;
mod stack_overflow;
mod tally;
mod trial;
mod verdict;
mod worker;

pub use context::{Context, Notice};
pub use debugger::{Debugger, DebuggerKind};
pub use dispatcher::{Pool, execute};
pub use history::History;
pub use launch::hermetic_environment;
pub use plan::Plan;
pub use process::{ProcessTree, run_with_timeout};
pub use scratch::Scratch;

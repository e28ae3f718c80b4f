//! Runs the selected tests in a pool of engines.

mod album;
mod boot;
mod cloning;
mod context;
mod debugger;
mod dispatcher;
mod display;
mod engine_process;
mod external;
mod family;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod job;
mod load;
mod memory;
mod nursery;
mod output;
mod oversize;
mod parent;
mod pictures;
mod pool;
mod preloading;
mod printed_errors;
mod private_copy;
mod protocol;
mod remembered;
mod reuse;
mod sanitizer_report;
mod stack;
mod tally;
mod worker;

pub use self::context::Context;
pub use self::debugger::Debugger;
pub use self::dispatcher::execute;
pub use self::pool::Pool;

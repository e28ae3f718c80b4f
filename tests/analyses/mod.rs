//! Coverage, mutation testing and the selection of changed tests.

mod changed;
mod coverage;
mod mutation;

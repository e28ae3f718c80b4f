//! The data that the other layers hand each other, and the decisions that need nothing but that data. No I/O.

pub mod census;
pub mod diagnosis;
pub mod digest;
pub mod embedded;
pub mod events;
pub mod exit;
pub mod facts;
pub mod file_kinds;
pub mod history;
pub mod host;
pub mod mutants;
pub mod options;
pub mod paths;
pub mod plan;
pub mod results;
pub mod retry;
pub mod select;
pub mod settings;
pub mod status;
pub mod suite;
pub mod test_case;
pub mod timings;
pub mod verdict;
pub mod version;
pub mod wording;

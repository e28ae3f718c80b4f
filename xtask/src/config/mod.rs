//! `.gdextest.toml`, `gdtest.toml`, profiles and environment variables.

mod choices;
mod document;
mod environment;
mod keys;
mod load;
mod rules;
mod schema;

pub use choices::*;
pub use environment::is_ci;
pub use keys::json_schema;
pub use load::{FILE_NAME, GDTEST_FILE_NAME, Layers};
pub use schema::*;

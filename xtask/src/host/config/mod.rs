//! `.gdextest.toml`, `gdtest.toml`, profiles and environment variables.

mod document;
mod environment;
mod load;

pub use self::environment::is_ci;
pub use self::load::{FILE_NAME, GDTEST_FILE_NAME, Layers};

//! The settings: their keys, defaults and rules. `host::config` reads them.

mod choices;
pub mod keys;
mod rules;
mod schema;

pub use self::choices::*;
pub use self::keys::json_schema;
pub use self::schema::*;

//! `.gdextest.toml`.

mod load;
mod schema;

pub use load::load;
pub use schema::*;

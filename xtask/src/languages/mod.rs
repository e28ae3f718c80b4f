//! All that is particular to one language. Each implements `host::language::Language`, and knows no other.

pub mod check;
pub mod cpp;
pub mod gdscript;
pub mod rust;

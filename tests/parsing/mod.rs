//! Whatever GDScript the engine accepts gets the same checks.

mod addons;
mod expected_asserts;
mod spellings;
mod unreadable;

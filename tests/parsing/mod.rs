//! Whatever GDScript the engine accepts gets the same checks.

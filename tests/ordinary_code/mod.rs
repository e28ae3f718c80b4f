//! The test API on code as people write it.

//! Runs the selected tests in a pool of engines.

//! Decides which tests run, and in which order.

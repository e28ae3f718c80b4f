//! Failures that are muted, late or runaway still count.

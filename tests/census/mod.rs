//! Every test of a repository runs, is deselected, or fails the run as left out.

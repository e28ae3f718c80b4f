//! What tests write stays out of the user's project, and out of other suites.

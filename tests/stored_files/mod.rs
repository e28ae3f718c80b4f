//! Reports, archives and selections neither go stale nor harm files.

//! Imported assets and other people's extensions.

//! Godot's own file formats.

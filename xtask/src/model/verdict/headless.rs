//! Errors that correct code gets only because the engine has no window and no real renderer.

use crate::model::facts::EngineError;

/// The engine's source file, its function (any if empty), and a part of the message.
const HEADLESS_ONLY: [(&str, &str, &str); 5] = [
    // The dummy renderer compiles shaders without the tables of samplers that a real one brings.
    ("servers/rendering/shader_compiler.cpp", "", "actions.custom_samplers"),
    ("servers/rendering/shader_compiler.cpp", "", "actions.default_"),
    // It has no texture behind a viewport, and does not tell an instance that its mesh is gone.
    ("servers/rendering/dummy/storage/texture_storage.h", "texture_2d_get", "is null"),
    ("servers/rendering/dummy/storage/mesh_storage.h", "mesh_get_surface_count", "is null"),
    // Keyboard layouts, the clipboard, the mouse and input methods.
    ("display_server.cpp", "", "supported by this display server"),
];

pub fn explains(error: &EngineError) -> bool {
    let file = error.file.replace('\\', "/");
    !error.has_window
        && HEADLESS_ONLY.iter().any(|(source, function, text)| {
            file.ends_with(source) && error.function.ends_with(function) && error.message.contains(text)
        })
}

// The running engine, as godot-cpp types. Without godot-cpp, or without these classes, use gdextest/engine_value.h.
#pragma once

#include "gdextest/context.h"

#include <godot_cpp/classes/node.hpp>
#include <godot_cpp/classes/scene_tree.hpp>
#if __has_include(<godot_cpp/classes/window.hpp>)
#include <godot_cpp/classes/window.hpp>
#endif

namespace gdextest {

/// The node in the tree that hosts the tests; null without an engine.
inline godot::Node *engine_node(TestContext &ctx) { return static_cast<godot::Node *>(ctx.engine_handle()); }

inline godot::SceneTree *engine_tree(TestContext &ctx) {
    return engine_node(ctx) ? engine_node(ctx)->get_tree() : nullptr;
}

} // namespace gdextest

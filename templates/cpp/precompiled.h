// What nearly every file of a godot-cpp extension, and every suite, reads.

#include <godot_cpp/classes/ref.hpp>
#include <godot_cpp/core/binder_common.hpp>
#include <godot_cpp/core/class_db.hpp>
#include <godot_cpp/godot.hpp>
#include <godot_cpp/variant/typed_array.hpp>
#include <godot_cpp/variant/utility_functions.hpp>

// A build profile may leave it out.
#if __has_include(<godot_cpp/classes/node.hpp>)
#include <godot_cpp/classes/node.hpp>
#endif

#if __cplusplus >= 202002L
#include <coroutine>
#endif
#include <functional>
#include <memory>
#include <sstream>
#include <string>
#include <vector>

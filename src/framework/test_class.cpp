#include "bindings.h"

#if GDEXTEST_HAS_GODOT_CPP

#include "gdextest/strings.h"
#include "gdextest/test_class.h"

#include <algorithm>
#include <stdexcept>

namespace gdextest {
namespace {

std::vector<detail::TestClass> &waiting_classes() {
    static std::vector<detail::TestClass> classes;
    return classes;
}

bool has_known_parent(const detail::TestClass &test_class) {
    return c_interface::api().classdb_get_class_tag(test_class.parent()._native_ptr()) != nullptr;
}

} // namespace

void detail::register_later(TestClass test_class) { waiting_classes().push_back(test_class); }

void bindings::register_test_classes() {
    // Files are initialised in any order, so a class may be waiting ahead of its parent.
    std::vector<detail::TestClass> &waiting = waiting_classes();
    while (true) {
        const auto next = std::find_if(waiting.begin(), waiting.end(), has_known_parent);
        if (next == waiting.end()) {
            return;
        }
        const detail::TestClass ready = *next;
        waiting.erase(next);
        ready.add();
    }
}

void bindings::require_test_classes() {
    register_test_classes();
    if (!waiting_classes().empty()) {
        throw std::runtime_error("GDEX_REGISTER_CLASS names a class whose parent, " +
                                 to_std_string(godot::String(waiting_classes().front().parent())) +
                                 ", is not registered; register that too");
    }
}

} // namespace gdextest

#else

void gdextest::bindings::register_test_classes() {}

void gdextest::bindings::require_test_classes() {}

#endif

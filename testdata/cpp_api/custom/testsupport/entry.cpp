// The shape of the entries that projects already have: it includes nothing of gdextest.
#ifdef GDEXTEST_ENABLED

#include <godot_cpp/classes/editor_plugin.hpp>
#include <godot_cpp/core/class_db.hpp>
#include <godot_cpp/godot.hpp>

namespace gdextest_adapter {
void maybe_run(godot::Node *tree_node);
}

class DoorTests : public godot::EditorPlugin {
    GDCLASS(DoorTests, godot::EditorPlugin)

public:
    void _ready() override { callable_mp(this, &DoorTests::run).call_deferred(); }

protected:
    static void _bind_methods() {}

private:
    void run() { gdextest_adapter::maybe_run(this); }
};

void initialize_test_module(godot::ModuleInitializationLevel level) {
    if (level == godot::MODULE_INITIALIZATION_LEVEL_EDITOR) {
        GDREGISTER_CLASS(DoorTests);
    }
}

void uninitialize_test_module(godot::ModuleInitializationLevel) {}

extern "C" GDExtensionBool GDE_EXPORT door_tests_init(GDExtensionInterfaceGetProcAddress get_proc_address,
                                                      GDExtensionClassLibraryPtr library,
                                                      GDExtensionInitialization *initialization) {
    const godot::GDExtensionBinding::InitObject init(get_proc_address, library, initialization);
    init.register_initializer(initialize_test_module);
    init.register_terminator(uninitialize_test_module);
    init.set_minimum_library_initialization_level(godot::MODULE_INITIALIZATION_LEVEL_EDITOR);
    return init.init();
}

#endif

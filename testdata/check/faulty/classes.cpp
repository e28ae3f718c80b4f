// Stands in for examples/cpp's register_types.cpp. Each class but the first three has one fault.

#include <cstdlib>
#include <godot_cpp/classes/engine.hpp>
#include <godot_cpp/classes/node.hpp>
#include <godot_cpp/godot.hpp>

using namespace godot;

#define WITH_SPEED(Name)                                                                                               \
public:                                                                                                                \
    static void _bind_methods() {                                                                                      \
        ClassDB::bind_method(D_METHOD("set_speed", "speed", "smoothly"), &Name::set_speed, DEFVAL(false));             \
        ClassDB::bind_method(D_METHOD("get_speed"), &Name::get_speed);                                                 \
        ClassDB::bind_method(D_METHOD("put_speed", "speed"), &Name::put_speed);                                        \
        ADD_PROPERTY(PropertyInfo(Variant::FLOAT, "speed"), "put_speed", "get_speed");                                 \
    }                                                                                                                  \
    void put_speed(double speed) { set_speed(speed, false); }                                                          \
    double get_speed() const { return 0; }

class Sound : public Node {
    GDCLASS(Sound, Node)
    WITH_SPEED(Sound)
    void set_speed(double, bool) {}
};

class FreesLate : public Node {
    GDCLASS(FreesLate, Node)
    static void _bind_methods() {}
    Node *part = memnew(Node);

public:
    ~FreesLate() { part->queue_free(); }
};

class Single : public Object {
    GDCLASS(Single, Object)
    static void _bind_methods() {}

public:
    static inline Single *instance;
    Single() { ERR_FAIL_COND(instance); }
};

class Crashes : public Node {
    GDCLASS(Crashes, Node)
    WITH_SPEED(Crashes)
    void set_speed(double, bool) { std::abort(); }
};

class Complains : public Node {
    GDCLASS(Complains, Node)
    WITH_SPEED(Complains)
    void set_speed(double speed, bool) { ERR_FAIL_COND_MSG(speed <= 0, "The speed must be positive."); }
};

class LeaksNode : public Node {
    GDCLASS(LeaksNode, Node)
    static void _bind_methods() {}
    Node *part = memnew(Node);
};

class LeaksMemory : public Node {
    GDCLASS(LeaksMemory, Node)
    static void _bind_methods() {}
    void *buffer = memalloc(100);
};

static void initialize(ModuleInitializationLevel level) {
    if (level == MODULE_INITIALIZATION_LEVEL_SCENE) {
        GDREGISTER_CLASS(Sound);
        GDREGISTER_CLASS(FreesLate);
        GDREGISTER_CLASS(Single);
        GDREGISTER_CLASS(Crashes);
        GDREGISTER_CLASS(Complains);
        GDREGISTER_CLASS(LeaksNode);
        GDREGISTER_CLASS(LeaksMemory);
        Single::instance = memnew(Single);
        Engine::get_singleton()->register_singleton("Single", Single::instance);
    }
}

static void terminate(ModuleInitializationLevel level) {
    if (level == MODULE_INITIALIZATION_LEVEL_SCENE) {
        Engine::get_singleton()->unregister_singleton("Single");
        memdelete(Single::instance);
    }
}

extern "C" GDExtensionBool GDE_EXPORT countdown_library_init(GDExtensionInterfaceGetProcAddress get_proc_address,
                                                             GDExtensionClassLibraryPtr library,
                                                             GDExtensionInitialization *initialization) {
    GDExtensionBinding::InitObject init(get_proc_address, library, initialization);
    init.register_initializer(initialize);
    init.register_terminator(terminate);
    init.set_minimum_library_initialization_level(MODULE_INITIALIZATION_LEVEL_SCENE);
    return init.init();
}

// A custom entry without godot-cpp. The framework's private header saves declaring the C interface again.
#include "framework/c_interface.h"
#include "gdextest/adapter.h"
#include "gdextest/runner.h"

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#else
#define EXPORT __attribute__((visibility("default")))
#endif

namespace engine = gdextest::c_interface;

static void notify(void *node, int32_t what, uint8_t) {
    constexpr int32_t kReady = 13;
    if (what == kReady) {
        gdextest::EngineValue::callable([node](const auto &) {
            gdextest_adapter::maybe_run(static_cast<godot::Node *>(node));
            return gdextest::EngineValue();
        }).call("call_deferred");
    }
}

static const engine::NativeClass host{"DoorTests", "Node", notify, nullptr};

extern "C" EXPORT uint8_t
door_tests_init(engine::GetProcAddress get_proc_address, void *library, engine::Initialization *initialization) {
    gdextest::connect_engine(get_proc_address, library);
    *initialization = {engine::Scene, nullptr,
                       [](void *, engine::Level level) { level == engine::Scene ? host.add() : void(); },
                       [](void *, engine::Level level) { level == engine::Scene ? host.remove() : void(); }};
    return true;
}

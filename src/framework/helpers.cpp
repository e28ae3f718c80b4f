// The C++ side of src/addon/native_helpers.gd.
#include "gdextest/helpers.h"

#include "c_interface.h"

namespace gdextest {
namespace {

constexpr const char *kEngineMeta = "gdextest_helpers";
/// A helper has its own limit, and so has the test.
constexpr int64_t kNoLimit = INT64_MAX;

#if GDEXTEST_HAS_GODOT_CPP
EngineValue to_engine(const HelperValue &value) { return c_interface::copy_variant(value._native_ptr()); }
HelperValue from_engine(const EngineValue &value) { return HelperValue(value.native()); }
#else
EngineValue to_engine(const HelperValue &value) { return value; }
HelperValue from_engine(const EngineValue &value) { return value; }
#endif

EngineValue from_json(const char *json) {
    return EngineValue::singleton("ClassDB").call("class_call_static", "JSON", "parse_string", json);
}

/// Gives the script's `GdtCall`.
EngineValue invoke(const HelperValue &object, const PlacedName &name, const std::vector<HelperValue> &arguments,
                   bool may_wait) {
    const EngineValue engine = EngineValue::singleton("Engine");
    if (!engine.call("has_meta", kEngineMeta).to_bool()) {
        TestContext::abort_test(name.file, name.line,
                                "helpers need the `gdextest` command, and this engine was started without it");
    }
    const EngineValue array = from_json("[]");
    for (const HelperValue &argument : arguments) {
        array.call("append", to_engine(argument));
    }
    const EngineValue call = engine.call("get_meta", kEngineMeta)
                                 .call("call")
                                 .call("invoke", to_engine(object), name.text, array, may_wait, name.file, name.line);
    if (const std::string problem = call.call("get", "problem").to_string(); !problem.empty()) {
        TestContext::abort_test(name.file, name.line, problem);
    }
    return call;
}

} // namespace

HelperAwaiter::HelperAwaiter(TestContext &ctx, const std::string &name, const EngineValue &call)
    : Wait(ctx, "await_call(\"" + name + "\")", kNoLimit), call_(call) {}

bool HelperAwaiter::is_ready() const { return call_.call("has_ended").to_bool(); }

HelperValue HelperAwaiter::await_resume() const { return from_engine(call_.call("get", "value")); }

HelperValue Helpers::call_with(const PlacedName &name, const std::vector<HelperValue> &arguments) const {
    return from_engine(invoke(object_, name, arguments, false).call("get", "value"));
}

HelperAwaiter Helpers::await_call_with(const PlacedName &name, const std::vector<HelperValue> &arguments) const {
    return {*ctx_, name.text, invoke(object_, name, arguments, true)};
}

Helpers scene_runner(TestContext &ctx, const HelperValue &scene, const char *file, int line) {
    return {ctx, Helpers(ctx).call({"scene_runner", file, line}, scene)};
}

ScreenshotOptions::ScreenshotOptions() : dictionary_(from_json(R"({"masks": []})")) {}

ScreenshotOptions &ScreenshotOptions::size(int width, int height) {
    const int32_t vector[] = {width, height};
    dictionary_.call("set", "size", c_interface::from_type(c_interface::IntVector2, vector));
    return *this;
}

ScreenshotOptions &ScreenshotOptions::mask(const HelperValue &control_or_rectangle) {
    dictionary_.call("get", "masks").call("append", to_engine(control_or_rectangle));
    return *this;
}

ScreenshotOptions &ScreenshotOptions::mask(int x, int y, int width, int height) {
    const int32_t rectangle[] = {x, y, width, height};
    return mask(from_engine(c_interface::from_type(c_interface::IntRect2, rectangle)));
}

ScreenshotOptions &ScreenshotOptions::tolerance(double distance) {
    dictionary_.call("set", "tolerance", distance);
    return *this;
}

ScreenshotOptions &ScreenshotOptions::max_pixels(int64_t count) {
    dictionary_.call("set", "max_pixels", count);
    return *this;
}

HelperAwaiter assert_screenshot(TestContext &ctx, const HelperValue &target, const PlacedName &name,
                                const ScreenshotOptions &options) {
    return Helpers(ctx).await_call({"assert_screenshot", name.file, name.line}, target, from_engine(name.text),
                                   from_engine(options.dictionary()));
}

} // namespace gdextest

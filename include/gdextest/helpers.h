// The scene, input and screenshot helpers of GDScript suites, for C++ tests.
#pragma once

#include "gdextest/async.h"
#include "gdextest/engine_value.h"

#if GDEXTEST_HAS_GODOT_CPP
#include <godot_cpp/variant/variant.hpp>
#endif

namespace gdextest {

/// What helpers take and give.
#if GDEXTEST_HAS_GODOT_CPP
using HelperValue = godot::Variant;
#else
using HelperValue = EngineValue;
#endif

/// A name, and the place where the test wrote it, at which a failure is shown. Pass a plain string.
struct PlacedName {
    PlacedName(const char *text, const char *file = __builtin_FILE(), int line = __builtin_LINE())
        : text(text), file(file), line(line) {}
    PlacedName(std::string text, const char *file = __builtin_FILE(), int line = __builtin_LINE())
        : text(static_cast<std::string &&>(text)), file(file), line(line) {}

    std::string text;
    const char *file;
    int line;
};

/// Gives the helper's result. The helper begins when this is made, not when it is awaited.
class [[nodiscard]] HelperAwaiter : public detail::Wait {
public:
    HelperAwaiter(TestContext &ctx, const std::string &name, const EngineValue &call);

    HelperValue await_resume() const;

private:
    bool is_ready() const override;
    bool is_over(const detail::Tick &) override { return is_ready(); }

    EngineValue call_;
};

/// Calls GDScript helpers by name. A name or arguments that do not fit fail the test and end it.
class Helpers {
public:
    /// The functions of `GdTest`.
    explicit Helpers(TestContext &ctx) : ctx_(&ctx) {}
    /// The functions of an object that a helper returned.
    Helpers(TestContext &ctx, const HelperValue &object) : ctx_(&ctx), object_(object) {}

    template <typename... Arguments>
    HelperValue call(const PlacedName &name, const Arguments &...arguments) const {
        return call_with(name, {HelperValue(arguments)...});
    }

    /// For a helper that GDScript would `await`.
    template <typename... Arguments>
    HelperAwaiter await_call(const PlacedName &name, const Arguments &...arguments) const {
        return await_call_with(name, {HelperValue(arguments)...});
    }

    /// A property, such as the `scene` of a scene runner.
    HelperValue get(const PlacedName &property) const {
        return call({"get", property.file, property.line}, property.text.c_str());
    }

private:
    HelperValue call_with(const PlacedName &name, const std::vector<HelperValue> &arguments) const;
    HelperAwaiter await_call_with(const PlacedName &name, const std::vector<HelperValue> &arguments) const;

    TestContext *ctx_;
    HelperValue object_;
};

/// Adds a scene to the tree until the test ends, and gives its `SceneRunner`. `scene` is a path or a `PackedScene`.
Helpers scene_runner(TestContext &ctx, const HelperValue &scene, const char *file = __builtin_FILE(),
                     int line = __builtin_LINE());

/// How a screenshot is taken and compared: `ScreenshotOptions().size(320, 180).mask(clock)`.
class ScreenshotOptions {
public:
    ScreenshotOptions();

    /// Resizes the viewport for this screenshot.
    ScreenshotOptions &size(int width, int height);
    /// Leaves a `Control`, a `Rect2` or a `Rect2i` out of the comparison.
    ScreenshotOptions &mask(const HelperValue &control_or_rectangle);
    ScreenshotOptions &mask(int x, int y, int width, int height);
    /// The distance of two colours that still count as the same, where black and white are 1 apart.
    ScreenshotOptions &tolerance(double distance);
    /// How many pixels may differ by more than that.
    ScreenshotOptions &max_pixels(int64_t count);

    const EngineValue &dictionary() const { return dictionary_; }

private:
    EngineValue dictionary_;
};

/// Gives whether `target`, a node, texture or image, looks like the picture stored in `__snapshots__` beside the
/// test's file. Without a name, the picture has that of the test.
HelperAwaiter assert_screenshot(TestContext &ctx, const HelperValue &target, const PlacedName &name = "",
                                const ScreenshotOptions &options = {});

} // namespace gdextest

// The GDExtension entry. It hands support_library.gd one Callable, `(operation: int, argument: int) -> int`.

#include "library.h"

#include <stdio.h>
#include <unistd.h>

// The same list as in support_library.gd.
enum Operation {
    WATCH_EXIT,
    LISTEN,
    SERVE,
    END_EARLY,
    NOTE_BACKGROUND,
    BUSIEST_THREAD,
    ENTROPY,
    LOCATE_SEED,
    CURRENT_SEED,
    RESET_COUNTERS,
    DISCARD_PROFILES,
    LIST_OBJECTS,
    NEXT_OBJECT
};

// The little of the GDExtension C interface that this file uses.
enum { TYPE_INT = 2, TYPE_STRING_NAME = 21, TYPE_OBJECT = 24, TYPE_CALLABLE = 25 };
enum { LEVEL_CORE = 0, LEVEL_SCENE = 2 };

// Room for a Variant in any build of the engine, and so for any value that fits in one.
typedef struct {
    uint64_t opaque[5];
} Value;

typedef struct {
    int32_t error, argument, expected;
} CallError;

typedef struct {
    int32_t minimum_level;
    void *userdata;
    void (*initialize)(void *userdata, int32_t level);
    void (*deinitialize)(void *userdata, int32_t level);
} Initialization;

typedef struct {
    void *userdata, *token;
    uint64_t object_id;
    void (*call)(void *userdata, Value **arguments, int64_t count, Value *result, CallError *error);
    void *optional_functions[7];
} CallableInfo;

typedef void (*Function)(void);
typedef void (*Converter)(void *to, void *from);

static Function (*engine_function)(const char *name);
// This library included. Zero asks for the whole teardown.
static int extensions_to_unload;

#define ENGINE(name, result, ...) ((result(*)(__VA_ARGS__))engine_function(name))

static Value to_variant(int32_t type, void *value) {
    Value variant;
    ENGINE("get_variant_from_type_constructor", Converter, int32_t)(type)(&variant, value);
    return variant;
}

static int64_t to_int(Value *variant) {
    int64_t value;
    ENGINE("get_variant_to_type_constructor", Converter, int32_t)(TYPE_INT)(&value, variant);
    return value;
}

// Static, so that the engine does not count it as a leak.
static Value string_name(const char *text) {
    Value name;
    ENGINE("string_name_new_with_latin1_chars", void, Value *, const char *, uint8_t)(&name, text, true);
    return name;
}

static int64_t perform(int64_t operation, int64_t argument) {
    switch (operation) {
    case WATCH_EXIT:
        crash_watch_exit();
        break;
    case END_EARLY:
        extensions_to_unload = (int)argument;
#ifdef CAN_CLONE
        // Only this build can tell when other extensions have been unloaded.
        return true;
    case LISTEN:
        server_listen();
        break;
    case SERVE:
        return server_run();
    case NOTE_BACKGROUND:
        activity_note_background();
        break;
    case BUSIEST_THREAD:
        return activity_of_busiest();
    case RESET_COUNTERS:
        return counters_reset(argument);
    case DISCARD_PROFILES:
        counters_discard_profiles();
        break;
    case ENTROPY:
        return (int64_t)random_entropy();
    case LOCATE_SEED:
        random_locate_seed((uint64_t)argument);
        break;
    case CURRENT_SEED:
        return (int64_t)random_current_seed();
    case LIST_OBJECTS:
        return objects_list((uint64_t)argument);
    case NEXT_OBJECT:
        return (int64_t)objects_next((uint64_t)argument);
#endif
    }
    return 0;
}

static void dispatch(void *userdata, Value **arguments, int64_t count, Value *result, CallError *error) {
    int64_t answer = perform(to_int(arguments[0]), to_int(arguments[1]));
    *result = to_variant(TYPE_INT, &answer);
    error->error = 0;
}

static void publish_callable(void) {
    Value callable;
    CallableInfo info = {.token = &engine_function, .call = dispatch};
    ENGINE("callable_custom_create2", void, Value *, CallableInfo *)(&callable, &info);

    Value singleton = string_name("Engine"), method = string_name("set_meta"), key = string_name("gdextest_snapshot");
    void *object = ENGINE("global_get_singleton", void *, Value *)(&singleton);
    Value engine = to_variant(TYPE_OBJECT, &object), result;
    Value *arguments[] = {(Value[]){to_variant(TYPE_STRING_NAME, &key)},
                          (Value[]){to_variant(TYPE_CALLABLE, &callable)}};
    CallError error;
    ENGINE("variant_call", void, Value *, Value *, Value **, int64_t, Value *, CallError *)
    (&engine, &method, arguments, 2, &result, &error);
    ENGINE("variant_destroy", void, Value *)(arguments[0]);
}

static void initialize(void *userdata, int32_t level) {
    if (level != LEVEL_SCENE)
        return;
    // A crash must not take buffered output with it.
    fflush(stdout);
    static char buffer[BUFSIZ];
    setvbuf(stdout, buffer, _IOLBF, sizeof buffer);
    crash_watch();
#ifdef CAN_CLONE
    server_listen();
    paths_trust_private_copy();
#endif
    publish_callable();
}

void end_engine(void) {
#ifdef CAN_CLONE
    activity_confirm_end();
    clone_end();
#endif
    fflush(NULL);
    _exit(0);
}

// The engine first gets here once it has freed the scene tree, drained its thread pool and unloaded every script.
static void deinitialize(void *userdata, int32_t level) {
    crash_expect_exit();
    // Only another extension could still run any code of the project's.
    if (extensions_to_unload == 1)
        end_engine();
#ifdef CAN_CLONE
    if (level == LEVEL_SCENE)
        activity_hurry_joins();
    if (level == LEVEL_CORE && extensions_to_unload > 0)
        unloading_end_after(extensions_to_unload);
#endif
}

__attribute__((visibility("default"))) uint8_t gdextest_snapshot_init(Function (*get_proc_address)(const char *),
                                                                      void *library, Initialization *initialization) {
    engine_function = get_proc_address;
    *initialization = (Initialization){LEVEL_SCENE, NULL, initialize, deinitialize};
    return true;
}

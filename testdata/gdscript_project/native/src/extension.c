// A GDExtension with no bindings: one class, `Native`, with one constant.

#include <stdint.h>

#include "answer.h"

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#else
#define EXPORT __attribute__((visibility("default")))
#endif

typedef void (*Function)(void);
typedef Function (*GDExtensionInterfaceGetProcAddress)(const char *name);
typedef void (*Callback)(void *userdata, int level);
typedef struct {
    void *data;
} Name;
typedef struct {
    int minimum_level;
    void *userdata;
    Callback initialize;
    Callback deinitialize;
} GDExtensionInitialization;
// GDExtensionClassCreationInfo4, with room to spare. An abstract class needs none of its functions.
typedef struct {
    uint8_t is_virtual, is_abstract, is_exposed, is_runtime;
    void *functions[32];
} ClassInfo;

enum { SCENE_LEVEL = 2 };

static GDExtensionInterfaceGetProcAddress find;
static void *library;

static Name name_of(const char *text) {
    Name name;
    ((void (*)(Name *, const char *))find("string_name_new_with_utf8_chars"))(&name, text);
    return name;
}

static void initialize(void *userdata, int level) {
    (void)userdata;
    if (level != SCENE_LEVEL) {
        return;
    }
    Name self = name_of("Native"), base = name_of("Object"), no_enum = name_of(""), constant = name_of("ANSWER");
    ClassInfo info = {.is_abstract = 1, .is_exposed = 1};
    ((void (*)(void *, Name *, Name *, ClassInfo *))find("classdb_register_extension_class4"))(library, &self, &base,
                                                                                               &info);
    ((void (*)(void *, Name *, Name *, Name *, int64_t, uint8_t))find(
        "classdb_register_extension_class_integer_constant"))(library, &self, &no_enum, &constant, ANSWER, 0);
}

static void deinitialize(void *userdata, int level) {
    (void)userdata;
    if (level == SCENE_LEVEL) {
        Name self = name_of("Native");
        ((void (*)(void *, Name *))find("classdb_unregister_extension_class"))(library, &self);
    }
}

EXPORT uint8_t native_init(GDExtensionInterfaceGetProcAddress get_proc_address, void *own_library,
                           GDExtensionInitialization *initialization) {
    find = get_proc_address;
    library = own_library;
    *initialization = (GDExtensionInitialization){SCENE_LEVEL, 0, initialize, deinitialize};
    return 1;
}

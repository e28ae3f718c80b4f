/* An extension in plain C that records its life. */
#include "events.h"

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#else
#define EXPORT __attribute__((visibility("default")))
#endif

typedef struct {
    int minimum_level;
    void *userdata;
    void (*initialize)(void *, int);
    void (*deinitialize)(void *, int);
} GDExtensionInitialization;

static void initialize(void *event, int level) { record_event(event, level); }

static void deinitialize(void *event, int level) {
    (void)event;
    record_event("extension down", level);
}

EXPORT unsigned char door_init(void *get_proc_address, void *library,
                                                               GDExtensionInitialization *initialization) {
    (void)get_proc_address;
    (void)library;
    *initialization = (GDExtensionInitialization){2, "extension up", initialize, deinitialize};
    return 1;
}

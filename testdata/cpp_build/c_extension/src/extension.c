// The least that the engine loads. It leaves its answer in the environment.
#include <stdlib.h>

typedef struct {
    int minimum_level;
    void *userdata;
    void (*initialize)(void *, int);
    void (*deinitialize)(void *, int);
} GDExtensionInitialization;

static void do_nothing(void *userdata, int level) {
    (void)userdata;
    (void)level;
}

unsigned char answer_init(void *get_proc_address, void *library, GDExtensionInitialization *initialization) {
    (void)get_proc_address;
    (void)library;
    setenv("ANSWER", "42", 1);
    *initialization = (GDExtensionInitialization){2, NULL, do_nothing, do_nothing};
    return 1;
}

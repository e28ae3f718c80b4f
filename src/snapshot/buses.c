// The tool starts the engine without D-Bus: see xtask/src/runner/cloning/buses.rs. The project gets the real addresses.

#include <stdlib.h>
#include <string.h>

#define PREFIX "GDEXTEST_"

static void restore(const char *saved_name) {
    const char *address = getenv(saved_name), *name = saved_name + strlen(PREFIX);
    if (!address)
        return;
    if (*address)
        setenv(name, address, 1);
    else
        unsetenv(name);
    unsetenv(saved_name);
}

__attribute__((constructor)) static void restore_buses(void) {
    restore(PREFIX "DBUS_SESSION_BUS_ADDRESS");
    restore(PREFIX "DBUS_SYSTEM_BUS_ADDRESS");
}

#include "events.h"

#include <stdio.h>
#include <stdlib.h>

void record_event(const char *event, int level) {
    FILE *file = fopen(getenv("EVENTS"), "a");
    fprintf(file, level < 0 ? "%s\n" : "%s %d\n", event, level);
    fclose(file);
}

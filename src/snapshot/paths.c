// The engine calls realpath() for each file that it opens, only to warn of a wrong letter case. In a private copy of the
// project each step of that call would wait for the tool, whose answer is always that the path is real already.

#include "library.h"

#include <stdlib.h>
#include <string.h>

static char *real_path_unless_private(const char *path, char *buffer) {
    if (path && !buffer && strstr(path, "/gdextest-copy/"))
        return strdup(path);
    return realpath(path, buffer);
}

void paths_trust_private_copy(void) { imports_redirect("realpath", real_path_unless_private); }

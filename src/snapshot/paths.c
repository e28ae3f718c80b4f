// The engine calls realpath() for each file that it opens, only to warn of a wrong letter case. Each step of that call
// would wait for the tool, which adds up for the files of a private copy of the project and for the worker's own.

#include "library.h"

#include <stdlib.h>
#include <string.h>

static char *real_path_unless_private(const char *path, char *buffer) {
    if (path && !buffer && (strstr(path, "/gdextest-copy/") || strstr(path, "/src/addon/")))
        return strdup(path);
    return realpath(path, buffer);
}

void paths_trust_private_copy(void) { imports_redirect("realpath", real_path_unless_private); }

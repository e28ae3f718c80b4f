#pragma once

#ifdef __cplusplus
extern "C"
#endif
    /* Appends a line to the file that EVENTS names. */
    void
    record_event(const char *event, int level);

#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Fletcher's 16-bit checksum.
uint16_t checksum(const char *data, size_t size);

#ifdef __cplusplus
}
#endif

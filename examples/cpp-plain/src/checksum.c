#include "checksum.h"

uint16_t checksum(const char *data, size_t size) {
    unsigned low = 0;
    unsigned high = 0;
    for (size_t i = 0; i < size; i++) {
        low = (low + (unsigned char)data[i]) % 255;
        high = (high + low) % 255;
    }
    return (uint16_t)(high << 8 | low);
}

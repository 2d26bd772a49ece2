#include "try_model.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    uint8_t *copy = with_checksum(bytes, size);
    try_model(copy, size);
    free(copy);
    return 0;
}

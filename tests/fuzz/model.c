#include "core/hash.h"
#include "try_model.h"

#include <string.h>

/* The input is given a right checksum, which mutations would never find. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    uint8_t *copy = malloc(size + 1);
    if (!copy)
        return 0;
    memcpy(copy, bytes, size);
    if (size >= sizeof(u64)) {
        const u64 hash = tp_hash_bytes(TP_EMPTY_HASH, copy, size - sizeof hash);
        memcpy(copy + size - sizeof hash, &hash, sizeof hash);
    }
    try_model(copy, size);
    free(copy);
    return 0;
}

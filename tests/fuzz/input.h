/* Hands a fuzzer's bytes to a parser. */
#ifndef FUZZ_INPUT_H
#define FUZZ_INPUT_H

#include "core/hash.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* You free it. */
static inline char *as_text(const uint8_t *bytes, size_t size) {
    char *text = calloc(size + 1, 1);
    if (!text)
        abort();
    return memcpy(text, bytes, size);
}

/* The same with a right checksum at its end, which mutations would never find. */
static inline void *with_checksum(const uint8_t *bytes, size_t size) {
    char *copy = as_text(bytes, size);
    if (size >= sizeof(u64)) {
        const u64 hash = tp_hash_bytes(TP_EMPTY_HASH, bytes, size - sizeof hash);
        memcpy(copy + size - sizeof hash, &hash, sizeof hash);
    }
    return copy;
}

/* The name of a file in memory, which lasts until the next call. */
static inline const char *as_file(const uint8_t *bytes, size_t size) {
    static char name[32];
    static int file;
    file = file ? file : memfd_create("input", 0);
    if (ftruncate(file, 0) != 0 || pwrite(file, bytes, size, 0) != (ssize_t)size)
        abort();
    snprintf(name, sizeof name, "/proc/self/fd/%d", file);
    return name;
}

#endif

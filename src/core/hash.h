/* FNV-1a, to name stored bytes and to notice damage in them. Stored files depend on it. */
#ifndef TP_HASH_H
#define TP_HASH_H

#include "core/portable.h"

#include <stddef.h>

#define TP_EMPTY_HASH 0xcbf29ce484222325U

INLINE u64 tp_hash_bytes(u64 hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const u8 *)bytes)[i]) * 0x100000001b3U;
    return hash;
}

#endif

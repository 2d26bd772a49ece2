/* Built GPU programs, kept in $XDG_CACHE_HOME/tripod or ~/.cache/tripod. The cache only saves time, so
 * a folder that cannot be written and an entry that is damaged both count as a miss. */
#ifndef TP_DISK_CACHE_H
#define TP_DISK_CACHE_H

#include "core/portable.h"

#include <stddef.h>

/* Hashes a NULL-terminated list of all that the entry depends on. */
u64 tp_cache_key(const char *const *texts);

/* The caller frees the result. NULL is a miss. */
u8 *tp_cache_read(u64 key, size_t *size);

void tp_cache_write(u64 key, const u8 *bytes, size_t size);

#endif

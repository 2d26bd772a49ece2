/* An entry is its bytes followed by their hash: drivers may crash on a binary that was cut short. */
#include "device/disk_cache.h"

#include "core/hash.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

u64 tp_cache_key(const char *const *texts) {
    u64 hash = TP_EMPTY_HASH;
    for (; *texts; texts++)
        hash = tp_hash_bytes(hash, *texts, strlen(*texts) + 1);
    return hash;
}

static bool entry_path(char path[PATH_MAX], u64 key, const char *suffix) {
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    const bool has_cache = cache && *cache;
    return (has_cache || home) && snprintf(path, PATH_MAX, "%s%s/tripod/%016" PRIx64 "%s", has_cache ? cache : home,
                                           has_cache ? "" : "/.cache", key, suffix) < PATH_MAX;
}

u8 *tp_cache_read(u64 key, size_t *size) {
    char path[PATH_MAX];
    const int file = entry_path(path, key, "") ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return NULL;
    struct stat facts;
    u8 *bytes = fstat(file, &facts) == 0 && facts.st_size > (off_t)sizeof(u64) ? malloc(facts.st_size) : NULL;
    bool whole = bytes && read(file, bytes, facts.st_size) == facts.st_size;
    close(file);
    if (whole) {
        *size = facts.st_size - sizeof(u64);
        const u64 hash = tp_hash_bytes(TP_EMPTY_HASH, bytes, *size);
        whole = memcmp(&hash, bytes + *size, sizeof hash) == 0;
    }
    if (whole)
        return bytes;
    free(bytes);
    return NULL;
}

void tp_cache_write(u64 key, const u8 *bytes, size_t size) {
    char path[PATH_MAX], draft[PATH_MAX];
    if (!entry_path(path, key, "") || !entry_path(draft, key, ".XXXXXX"))
        return;
    for (char *slash = strchr(draft + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = 0;
        mkdir(draft, 0700);
        *slash = '/';
    }
    const int file = mkostemp(draft, O_CLOEXEC);
    if (file < 0)
        return;
    const u64 hash = tp_hash_bytes(TP_EMPTY_HASH, bytes, size);
    const bool written = write(file, bytes, size) == (ssize_t)size && write(file, &hash, sizeof hash) == sizeof hash;
    /* Renaming shows other processes the entry whole or not at all. */
    if (close(file) != 0 || !written || rename(draft, path) != 0)
        unlink(draft);
}

#include "device/list.h"

#include <stdlib.h>
#include <string.h>

tripod_status tp_grow_list(tripod_context *ctx, void *items, size_t *room, size_t needed, size_t item_size) {
    if (needed <= *room && *room)
        return TRIPOD_OK;
    void *memory;
    memcpy(&memory, items, sizeof memory);
    const size_t larger = TP_MAX(2 * needed, 16);
    memory = reallocarray(memory, larger, item_size);
    if (!memory)
        return TP_ERROR(ctx, TRIPOD_OUT_OF_MEMORY, "no memory for a list of %zu items", needed);
    memcpy(items, &memory, sizeof memory);
    *room = larger;
    return TRIPOD_OK;
}

/* Lists in host memory, which only grow. They start zeroed, and are freed with free(list.items). */
#ifndef TP_LIST_H
#define TP_LIST_H

#include "device/context.h"

#define TP_LIST(type)       \
    struct {                \
        type *items;        \
        size_t count, room; \
    }

/* `items` points at the list's pointer. */
tripod_status tp_grow_list(tripod_context *ctx, void *items, size_t *room, size_t needed, size_t item_size);

/* Keeps what the list holds, and its count. */
#define TP_MAKE_ROOM(ctx, list, needed) tp_grow_list(ctx, &(list).items, &(list).room, needed, sizeof *(list).items)

/* Returns from the calling function if there is no memory. */
#define TP_APPEND(ctx, list, ...)                          \
    do {                                                   \
        TP_TRY(TP_MAKE_ROOM(ctx, list, (list).count + 1)); \
        (list).items[(list).count++] = (__VA_ARGS__);      \
    } while (0)

#define TP_EACH(name, list) \
    for (__typeof__(&*(list).items) name = (list).items; name && name < (list).items + (list).count; name++)

#endif

/* For .gpu files: long work that few items need. Those lie in clusters, and a thread that did all of its own would keep
 * the launch waiting. So the threads of a block list theirs, and then take one each:
 *
 *     start_work_list(&list);
 *     ...
 *     list_work(&list, at, bits);
 *     FOR_LISTED_WORK(i, &list) { ... listed_work(&list, i) ... }
 *
 * Every thread of the block must make each call. What one stored before list_work, the others may read or overwrite. */
#ifndef TP_WORK_LIST_H
#define TP_WORK_LIST_H

#include "device/dialect.h"

enum { WORK_ITEMS_EACH = 16 };

typedef struct work_list {
    int count;
    int places[TP_BLOCK][2];
    u16 items[WORK_ITEMS_EACH * TP_BLOCK];
} work_list;

typedef struct work_item {
    int thread, bit;
    int x, y; /* Of that thread's span. */
} work_item;

INLINE void start_work_list(LOCAL work_list *list) {
    if (!THREAD_IN_BLOCK)
        list->count = 0;
    block_barrier();
}

/* Lists an item for each of the bits. */
INLINE void list_work(LOCAL work_list *list, span at, u32 bits) {
    if (bits) {
        list->places[THREAD_IN_BLOCK][0] = (int)at.x;
        list->places[THREAD_IN_BLOCK][1] = (int)at.y;
        for (int i = atomic_add(&list->count, (int)popcount(bits)); bits; bits &= bits - 1)
            list->items[i++] = (u16)(THREAD_IN_BLOCK * WORK_ITEMS_EACH + lowest_bit(bits));
    }
    block_barrier();
}

INLINE work_item listed_work(LOCAL const work_list *list, int index) {
    const int thread = list->items[index] / WORK_ITEMS_EACH;
    const work_item item = {thread, list->items[index] % WORK_ITEMS_EACH, list->places[thread][0],
                            list->places[thread][1]};
    return item;
}

#define FOR_LISTED_WORK(index, list) \
    NO_UNROLL                        \
    for (int index = THREAD_IN_BLOCK; index < (list)->count; index += TP_BLOCK)

#endif

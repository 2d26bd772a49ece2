#include "base/text_queue.h"

#include <stdlib.h>
#include <string.h>

void start_text_queue(text_queue *lines, size_t most_bytes) {
    start_queue(&lines->items, most_bytes);
    lines->taken = NULL;
}

void destroy_text_queue(text_queue *lines) {
    while (take_text(lines, 0))
        continue;
    destroy_queue(&lines->items);
}

queue_item *text_item(const char *text) {
    const size_t size = strlen(text) + 1;
    queue_item *item = malloc(sizeof *item + size);
    if (item) {
        item->bytes = sizeof *item + size;
        memcpy(item + 1, text, size);
    }
    return item;
}

const char *take_text(text_queue *lines, double seconds) {
    free(lines->taken);
    lines->taken = take_item(&lines->items, seconds);
    return lines->taken ? (const char *)(lines->taken + 1) : NULL;
}

/* A queue of lines of text, for a caller of the public interface to take. */
#ifndef BASE_TEXT_QUEUE_H
#define BASE_TEXT_QUEUE_H

#include "base/queue.h"

/* Must not move. */
typedef struct text_queue {
    queue items;
    queue_item *taken;
} text_queue;

void start_text_queue(text_queue *lines, size_t most_bytes);
void destroy_text_queue(text_queue *lines);

/* A copy of the text, to queue or else to free. NULL if there is no memory. */
queue_item *text_item(const char *text);
/* As take_item. The text lasts until the next call. */
const char *take_text(text_queue *lines, double seconds);

#endif

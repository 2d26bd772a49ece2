/* Hands items from some threads to another, in order, in bounded memory. */
#ifndef BASE_QUEUE_H
#define BASE_QUEUE_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

/* The first field of whatever is queued. */
typedef struct queue_item {
    struct queue_item *next;
    size_t bytes; /* What it counts for against the limit. */
} queue_item;

/* Must not move. */
typedef struct queue {
    pthread_mutex_t lock;
    pthread_cond_t has_changed;
    queue_item *first, **end;
    size_t bytes, most_bytes;
    bool has_ended;
} queue;

void start_queue(queue *items, size_t most_bytes);
/* Take the items out first. */
void destroy_queue(queue *items);

/* Waits at most `seconds` for room, and gives false if none came. An empty queue has room for anything, and so has one
 * that has ended. */
bool offer_item(queue *items, queue_item *item, double seconds);
/* Adds it even past the limit. */
void force_item(queue *items, queue_item *item);

/* Lets nobody wait on it any more. Its items can still be taken. */
void end_queue(queue *items);

/* Waits at most `seconds`, and gives true if there is an item or the queue has ended. */
bool wait_for_item(queue *items, double seconds);
/* Waits at most `seconds`, and gives NULL if there is none. */
queue_item *take_item(queue *items, double seconds);

#endif

#include "base/queue.h"

#include "base/clock.h"

#include <math.h>

void start_queue(queue *items, size_t most_bytes) {
    *items = (queue){.lock = PTHREAD_MUTEX_INITIALIZER, .end = &items->first, .most_bytes = most_bytes};
    pthread_condattr_t steady;
    pthread_condattr_init(&steady);
    pthread_condattr_setclock(&steady, CLOCK_MONOTONIC);
    pthread_cond_init(&items->has_changed, &steady);
    pthread_condattr_destroy(&steady);
}

void destroy_queue(queue *items) {
    pthread_cond_destroy(&items->has_changed);
    pthread_mutex_destroy(&items->lock);
}

/* With the lock held. False once the time is over. */
static bool wait_for_change(queue *items, double until_s) {
    if (!(seconds_now() < until_s))
        return false;
    until_s = fmin(until_s, 1e15);
    const struct timespec until = {(time_t)until_s, (long)(1e9 * (until_s - floor(until_s)))};
    pthread_cond_timedwait(&items->has_changed, &items->lock, &until);
    return true;
}

/* Waking the others after the lock is free saves them a second wait. */
static void unlock_and_wake(queue *items) {
    pthread_mutex_unlock(&items->lock);
    pthread_cond_broadcast(&items->has_changed);
}

static bool has_room(const queue *items, const queue_item *item) {
    return !items->first || items->has_ended || items->bytes + item->bytes <= items->most_bytes;
}

static void append(queue *items, queue_item *item) {
    item->next = NULL;
    *items->end = item;
    items->end = &item->next;
    items->bytes += item->bytes;
}

bool offer_item(queue *items, queue_item *item, double seconds) {
    pthread_mutex_lock(&items->lock);
    for (const double until_s = seconds_now() + seconds; !has_room(items, item) && wait_for_change(items, until_s);)
        continue;
    const bool fits = has_room(items, item);
    if (fits)
        append(items, item);
    unlock_and_wake(items);
    return fits;
}

void force_item(queue *items, queue_item *item) {
    pthread_mutex_lock(&items->lock);
    append(items, item);
    unlock_and_wake(items);
}

void end_queue(queue *items) {
    pthread_mutex_lock(&items->lock);
    items->has_ended = true;
    unlock_and_wake(items);
}

static bool lock_and_wait(queue *items, double seconds) {
    pthread_mutex_lock(&items->lock);
    for (const double until_s = seconds_now() + seconds; !items->first && !items->has_ended;)
        if (!wait_for_change(items, until_s))
            return false;
    return true;
}

bool wait_for_item(queue *items, double seconds) {
    const bool is_ready = lock_and_wait(items, seconds);
    pthread_mutex_unlock(&items->lock);
    return is_ready;
}

queue_item *take_item(queue *items, double seconds) {
    lock_and_wait(items, seconds);
    queue_item *item = items->first;
    if (item) {
        items->first = item->next;
        items->end = items->first ? items->end : &items->first;
        items->bytes -= item->bytes;
    }
    unlock_and_wake(items);
    return item;
}

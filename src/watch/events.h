/* Turns frames with and without motion into events. */
#ifndef TP_EVENTS_H
#define TP_EVENTS_H

#include <stdbool.h>
#include <tripod/watch.h>

typedef struct tp_events {
    double min_length, post_event;
    int64_t count;
    bool open;
    tripod_event current, ended;
} tp_events;

/* Both return the event that is now over, or NULL. */
const tripod_event *tp_events_add(tp_events *events, int64_t frame, double time_s, const tripod_blob *objects,
                                  size_t count);
const tripod_event *tp_events_close(tp_events *events);

/* The event in progress, if it is long enough to count. */
const tripod_event *tp_events_ongoing(const tp_events *events);

/* Differences of timestamps carry rounding errors: 0.3 - 0.2 is less than 0.1. */
static inline bool tp_has_lasted(double from_s, double to_s, double seconds) { return to_s - from_s >= seconds - 1e-6; }

#endif

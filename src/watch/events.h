/* Turns the activity of tracks into events. */
#ifndef TP_EVENTS_H
#define TP_EVENTS_H

#include "track/tracker.h"
#include "watch/boxes.h"

/* Starts zeroed, but for the first five. */
typedef struct tp_events {
    double min_length, post_event;
    tripod_polygon *zones; /* If there are any, only what is in them counts. */
    size_t zone_count;
    tripod_anchor anchor;
    int64_t count;
    bool open, is_announced;
    tripod_event current, ended;
} tp_events;

/* Both return the event that is now over, or NULL. */
const tripod_event *tp_events_add(tp_events *events, const tp_tracker *tracker);
const tripod_event *tp_events_close(tp_events *events, const tp_tracker *tracker);

/* Replaces the list by the tracks that count in this frame. */
tripod_status tp_list_present(tripod_context *ctx, const tp_events *events, const tp_tracker *tracker, tp_boxes *list);

/* The event in progress, if it is long enough to count. */
const tripod_event *tp_events_ongoing(const tp_events *events);

#endif

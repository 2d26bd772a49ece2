/* Lines and zones: turns the sightings of tracks into crossings and visits. */
#ifndef TP_COUNTER_H
#define TP_COUNTER_H

#include "device/list.h"

#include <tripod/counter.h>

/* The state of one track at one line. Sides are -1 for left and 1 for right. */
typedef struct tp_line_state {
    int side;                /* Where the track was last clear of the line, or 0. */
    int net_crossings;       /* Its steps over the line since then: those to the right, less those to the left. */
    double distance, margin; /* Its signed distance from the line, and how far away counts as clear. */
    tripod_crossing last;    /* The latest of those steps. */
} tp_line_state;

/* The state of one track in one zone. */
typedef struct tp_zone_state {
    bool is_inside;
    tripod_visit visit;
} tp_zone_state;

typedef struct tp_counted_track {
    s64 track, sightings;
    tripod_sighting last;
    int class_index;
    double x, y, step_x, step_y; /* Of its anchor. A step takes one frame. */
    tp_line_state *line_states;  /* With the zone states after them, in one block. */
    tp_zone_state *zone_states;
} tp_counted_track;

typedef struct tp_pending_crossing {
    tripod_crossing crossing;
    int class_index;
} tp_pending_crossing;

typedef struct tp_counter {
    tripod_context *ctx;
    tripod_anchor anchor;
    double width, height; /* Of the picture, or 0. */
    s64 first_frame;      /* The first that was counted, once `has_started`. */
    bool has_started;
    TP_LIST(tripod_line) lines;
    tripod_polygon *zones;
    size_t zone_count;
    const char **line_names, **zone_names; /* Either may be NULL. */
    TP_LIST(tripod_line_totals) line_totals;
    TP_LIST(tripod_zone_totals) zone_totals;
    TP_LIST(tp_counted_track) tracks;
    TP_LIST(tp_pending_crossing) pending; /* Held back until no earlier one can still be confirmed. By time. */
    TP_LIST(tripod_crossing) crossings;
    TP_LIST(tripod_visit) visits;
    TP_LIST(int32_t) crossing_classes, visit_classes;
} tp_counter;

/* *counter must be released even after a failure. */
tripod_status tp_start_counter(tripod_context *ctx, const tripod_counter_params *params, tp_counter *counter);
tripod_status tp_fit_counter(tp_counter *counter, s64 width, s64 height);

/* These add to `crossings` and `visits`. The last ends all tracks. */
tripod_status tp_count_tracked_frame(tp_counter *counter, const tripod_tracked_frame *frame);
tripod_status tp_count_ending(tp_counter *counter, s64 track);
tripod_status tp_count_end(tp_counter *counter);

/* Empties those two. */
void tp_clear_counted(tp_counter *counter);

void tp_release_counter(tp_counter *counter);

#endif

/* Lines and zones: turns the sightings of tracks into crossings and visits. */
#ifndef TP_COUNTS_H
#define TP_COUNTS_H

#include "device/list.h"

#include <tripod/watch.h>

/* One track, and one line. Sides are -1 for left and 1 for right. */
typedef struct tp_passage {
    int side;  /* Where it was last clear of the line, or 0. */
    int turns; /* The sum of its steps between the line's ends since then. */
    double distance, margin;
    tripod_crossing last; /* The latest of those steps. */
} tp_passage;

typedef struct tp_stay {
    bool is_inside;
    tripod_visit visit;
} tp_stay;

typedef struct tp_walker {
    s64 track;
    double x, y;
    tp_passage *passages; /* With the stays after them, in one block. */
    tp_stay *stays;
} tp_walker;

typedef struct tp_counts {
    tripod_context *ctx;
    TP_LIST(tripod_line) lines;
    tripod_polygon *zones;
    size_t zone_count;
    const char **line_names, **zone_names; /* Either may be NULL. */
    TP_LIST(tripod_line_totals) line_totals;
    TP_LIST(tripod_zone_totals) zone_totals;
    TP_LIST(tp_walker) walkers;
    TP_LIST(tripod_crossing) waiting; /* For earlier ones that may yet count. By time. */
    TP_LIST(tripod_crossing) crossings;
    TP_LIST(tripod_visit) visits;
} tp_counts;

/* *counts must be released even after a failure. */
tripod_status tp_start_counts(tripod_context *ctx, const tripod_watcher_params *params, tp_counts *counts);
tripod_status tp_check_counts_fit(const tp_counts *counts, s64 width, s64 height);

/* A frame is its sightings, the tracks that ended in it, and its end. They add to `crossings` and `visits`. */
tripod_status tp_count_sighting(tp_counts *counts, const tripod_sighting *sighting);
tripod_status tp_count_ending(tp_counts *counts, s64 track);
tripod_status tp_count_frame(tp_counts *counts, double time_s);

void tp_release_counts(tp_counts *counts);

#endif

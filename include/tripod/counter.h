/* The watcher's lines and zones alone, for tracks from any tracker: boxes with ids go in; crossings and visits come
 * out. */
#ifndef TRIPOD_COUNTER_H
#define TRIPOD_COUNTER_H

#include <tripod/watch.h>

typedef struct tripod_counter tripod_counter;

typedef struct tripod_counter_params {
    size_t struct_size; /* Set by tripod_counter_defaults; do not change it. */
    /* Of the picture. With these, a track that comes or goes at its edge also crosses a line that is close to that
     * edge, and shapes outside it are refused. The default, 0, is for a picture without edges. */
    int width, height;
    const tripod_line *lines; /* These six are as for a watcher. */
    size_t line_count;
    const tripod_polygon *zones;
    size_t zone_count;
    const char *const *line_names;
    const char *const *zone_names;
    tripod_anchor anchor; /* Default TRIPOD_ANCHOR_FEET. */
    double lost_time;     /* Seconds after which a track without a box has ended. It may be INFINITY. Default 3. */
} tripod_counter_params;

/* What a frame brought. The counter owns it, and all that it points to, until its next call. */
typedef struct tripod_count_result {
    const tripod_crossing *crossings; /* By time. One may be held back for up to TRIPOD_CROSSING_DELAY_S. */
    size_t crossing_count;
    const tripod_visit *visits; /* Those that have ended. */
    size_t visit_count;
    const int32_t *crossing_classes, *visit_classes; /* One for each item of those lists. */
    const tripod_line_totals *lines;                 /* These two are totals so far, for every line and zone. */
    size_t line_count;
    const tripod_zone_totals *zones;
    size_t zone_count;
    const tripod_visit *ongoing; /* The visits in progress. */
    size_t ongoing_count;
} tripod_count_result;

/* Fills *params with the defaults. Pass sizeof *params as size. */
TRIPOD_API tripod_status tripod_counter_defaults(tripod_counter_params *params, size_t size);

/* Copies *params and its lists. You own *out; ctx, which may be of any device, must outlive it. */
TRIPOD_API tripod_status tripod_counter_create(tripod_context *ctx, const tripod_counter_params *params,
                                               tripod_counter **out);

/* Counts the next frame's boxes, of which it needs the frame, the track, the time and the place. Frames may be left
 * out, but their numbers and times must not go back. */
TRIPOD_API tripod_status tripod_counter_push(tripod_counter *counter, const tripod_tracked_frame *frame,
                                             const tripod_count_result **result);

/* Ends all tracks, and gives all that was held back. Call it after the last frame, or before a gap. */
TRIPOD_API tripod_status tripod_counter_flush(tripod_counter *counter, const tripod_count_result **result);

/* NULL is allowed. */
TRIPOD_API void tripod_counter_destroy(tripod_counter *counter);

#endif

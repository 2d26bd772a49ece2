/* The watcher counts its frames, events and tracks from 1. After --start or --resume, the results count on from there.
 * They also count the frames that --skim kept from the watcher. */
#ifndef RUN_RENUMBER_H
#define RUN_RENUMBER_H

#include "output/totals.h"

typedef struct left_out {
    int64_t after;  /* The watcher's frame. */
    int64_t frames; /* In all, up to there. */
} left_out;

/* Starts zeroed. */
typedef struct renumbered {
    tripod_watch_result result;
    tripod_event ended, ongoing;
    void *lists;
    size_t room;
    int64_t last_frame; /* The watcher's. */
    left_out *skips;
    int skip_count;
} renumbered;

/* Makes copy->result the watcher's, with `before` added to its numbers. False if there is no memory. */
bool renumber(const tripod_watch_result *result, numbering before, renumbered *copy);
/* So many follow the last result. That loses its findings, and keeps its totals. */
bool leave_frames_out(renumbered *copy, int64_t frames);
void free_renumbered(renumbered *copy);

#endif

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
    void *lists, *tracked_lists;
    size_t room, tracked_room;
    int64_t last_frame; /* The watcher's. */
    left_out *skips;
    int skip_count;
} renumbered;

/* Makes copy->result the watcher's, with `before` added to its numbers, and without its visits, which the study
 * finds itself. False if there is no memory. */
bool renumber(const tripod_watch_result *result, numbering before, renumbered *copy);
/* The same for one of its tracked frames, which then lasts until the next call. */
bool renumber_tracked(tripod_tracked_frame *frame, numbering before, renumbered *copy);
/* So many follow the last result. That loses its findings, and keeps its totals. */
bool leave_frames_out(renumbered *copy, int64_t frames);
void free_renumbered(renumbered *copy);

#endif

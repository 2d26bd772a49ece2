/* The watcher counts its frames, events and tracks from 1. After --start or --resume, the results count on from there.
 */
#ifndef RUN_RENUMBER_H
#define RUN_RENUMBER_H

#include "output/totals.h"

/* Starts zeroed. */
typedef struct renumbered {
    tripod_watch_result result;
    tripod_event ended, ongoing;
    void *lists;
    size_t room;
} renumbered;

/* Makes copy->result the watcher's, with `before` added to its numbers. False if there is no memory. */
bool renumber(const tripod_watch_result *result, numbering before, renumbered *copy);
void free_renumbered(renumbered *copy);

#endif

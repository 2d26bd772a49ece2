/* Keeps index.html up to date while the cameras of a run work. Any thread may call these. */
#ifndef RUN_LIVE_INDEX_H
#define RUN_LIVE_INDEX_H

#include "output/index.h"
#include "settings/plan.h"

typedef struct live_index {
    const run_plan *plan;
    index_entry *entries; /* Of each camera. */
    pthread_mutex_t lock;
    double due_s;
} live_index;

/* It must be freed even after a failure. */
outcome start_live_index(live_index *index, const run_plan *plan);
/* Writes it, if the plan has one. */
outcome write_live_index(live_index *index);
/* The same if it is time, and no other thread is at it. A failure is left for the last write to report. */
void refresh_live_index(live_index *index);
void note_camera_ended(live_index *index, int camera, tripod_exit_code code);
/* Gives the most serious code of the cameras. */
tripod_exit_code free_live_index(live_index *index);

#endif

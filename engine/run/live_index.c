#include "run/live_index.h"

#include "base/clock.h"

#include <math.h>
#include <stdlib.h>

/* It reads every summary, so a large archive waits longer. */
static const double least_wait_s = 10, most_time_share = 0.02;

outcome start_live_index(live_index *index, const run_plan *plan) {
    *index = (live_index){plan, calloc(plan->camera_count, sizeof *index->entries), .lock = PTHREAD_MUTEX_INITIALIZER};
    for (int i = 0; index->entries && i < plan->camera_count; i++)
        index->entries[i].name = plan->cameras[i].name;
    return index->entries ? DONE : out_of_memory();
}

outcome write_live_index(live_index *index) {
    const run_plan *plan = index->plan;
    const double started_s = seconds_now();
    outcome result = plan->has_index ? write_index(plan->settings.output, index->entries, plan->camera_count) : DONE;
    index->due_s = started_s + fmax(least_wait_s, (seconds_now() - started_s) / most_time_share);
    return result;
}

void refresh_live_index(live_index *index) {
    if (pthread_mutex_trylock(&index->lock) != 0)
        return;
    if (seconds_now() >= index->due_s)
        free_outcome(write_live_index(index), NULL);
    pthread_mutex_unlock(&index->lock);
}

void note_camera_ended(live_index *index, int camera, tripod_exit_code code) {
    pthread_mutex_lock(&index->lock);
    index->entries[camera].has_ended = true;
    index->entries[camera].code = code;
    pthread_mutex_unlock(&index->lock);
}

tripod_exit_code free_live_index(live_index *index) {
    tripod_exit_code code = TRIPOD_DONE;
    for (int i = 0; index->entries && i < index->plan->camera_count; i++)
        code = worse_code(code, index->entries[i].code);
    free(index->entries);
    pthread_mutex_destroy(&index->lock);
    return code;
}

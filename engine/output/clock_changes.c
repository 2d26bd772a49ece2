#include "output/clock_changes.h"

#include "base/list.h"

double unix_time_at(const clock_changes *clock, double time_s) {
    double origin = clock->origin;
    for (int i = clock->count - 1; i >= 0 && time_s < clock->earlier[i].until_s; i--)
        origin = clock->earlier[i].origin;
    return origin + time_s;
}

bool follow_clock(clock_changes *clock, double time_s, double unix_time) {
    if (!(unix_time - time_s - clock->origin > 1))
        return true;
    const clock_change ended = {clock->origin, time_s};
    clock->origin = unix_time - time_s;
    return APPEND(clock->earlier, clock->count, ended);
}

void free_clock_changes(clock_changes *clock) { av_free(clock->earlier); }

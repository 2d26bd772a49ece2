#include "media/wall_clock.h"

#include "base/clock.h"

#include <math.h>

/* Less than this is the time between reading the two clocks. */
static const double least_step_s = 0.25;

void note_arrival(wall_clock *wall, double arrived_s, double time_s, double burst_s) {
    const double late_s = arrived_s - wall->origin_s - time_s;
    if (!wall->is_set || late_s < -most_drift_s || late_s > most_drift_s + burst_s)
        wall->origin_s += late_s;
    wall->is_set = true;
}

double unix_origin(wall_clock *wall) {
    const double offset = clock_now() - seconds_now();
    wall->offset = fabs(offset - wall->offset) < least_step_s ? wall->offset : offset;
    return wall->origin_s + wall->offset;
}

void note_delay(arrival_clock *arrivals, double time_s, double burst_s) {
    /* Well above the drift of any camera's clock. */
    static const double fastest_drift = 1e-3;
    const double late_s = seconds_now() - arrivals->origin_s - time_s;
    const bool starts_anew = !arrivals->is_set || late_s > most_drift_s + burst_s;
    arrivals->origin_s += starts_anew ? late_s : fmin(late_s, fastest_drift * fmax(time_s - arrivals->last_s, 0));
    arrivals->last_s = time_s;
    arrivals->is_set = true;
}

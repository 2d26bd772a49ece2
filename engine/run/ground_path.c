#include "run/ground_path.h"

#include "base/list.h"

#include <math.h>
#include <string.h>

/* The path is made of the mean places in each step of time, where those are a share of the box's size apart. */
static const double step_s = 0.4, least_step = 0.15, least_step_px = 2;
static const double kept_s = TRIPOD_CROSSING_DELAY_S + 2;

static double metres_between(const ground_plane *ground, anchor_place from, anchor_place to) {
    const ground_point a = on_ground(ground, from.x, from.y), b = on_ground(ground, to.x, to.y);
    return hypot(b.x - a.x, b.y - a.y);
}

static bool is_a_step(anchor_place from, anchor_place to) {
    return hypot(to.x - from.x, to.y - from.y) > fmax(least_step * to.size, least_step_px);
}

static void end_step(ground_path *path, const ground_plane *ground) {
    const anchor_place mean = {path->sum.x / path->summed, path->sum.y / path->summed, path->sum.size / path->summed};
    path->is_moving = is_a_step(path->corner, mean);
    if (path->is_moving) {
        path->distance_m += metres_between(ground, path->corner, mean);
        path->corner = mean;
    }
    path->sum = (anchor_place){0};
    path->summed = 0;
}

static void forget_old_samples(ground_path *path, double time_s) {
    int old = 0;
    if (time_s - path->recent->time_s < 2 * kept_s)
        return;
    while (old + 2 < path->recent_count && time_s - path->recent[old].time_s > kept_s)
        old++;
    path->recent_count -= old;
    memmove(path->recent, path->recent + old, path->recent_count * sizeof *path->recent);
}

bool add_to_path(ground_path *path, const ground_plane *ground, anchor_place at, double time_s) {
    const path_sample sample = {time_s, on_ground(ground, at.x, at.y)};
    if (isnan(sample.at.x))
        return true;
    if (!path->recent_count)
        path->corner = at;
    else
        forget_old_samples(path, time_s);
    if (path->summed && time_s - path->summed_from_s >= step_s - 1e-6)
        end_step(path, ground);
    path->summed_from_s = path->summed++ ? path->summed_from_s : time_s;
    path->sum = (anchor_place){path->sum.x + at.x, path->sum.y + at.y, path->sum.size + at.size};
    path->last = at;
    return APPEND(path->recent, path->recent_count, sample);
}

double speed_at(const ground_path *path, double time_s) {
    double count = 0, times = 0, squares = 0;
    ground_point places = {0}, products = {0};
    for (int i = 0; i < path->recent_count; i++) {
        const path_sample *one = &path->recent[i];
        const double time = one->time_s - time_s;
        /* At a low frame rate, the frame before it is needed too. */
        const bool is_just_before = time < 0 && i + 1 < path->recent_count && one[1].time_s >= time_s;
        if (fabs(time) > speed_reach_s + 1e-6 && !is_just_before)
            continue;
        count++;
        times += time;
        squares += time * time;
        const ground_point at = {one->at.x - path->recent->at.x, one->at.y - path->recent->at.y};
        places = (ground_point){places.x + at.x, places.y + at.y};
        products = (ground_point){products.x + time * at.x, products.y + time * at.y};
    }
    const double spread = count * squares - times * times;
    return spread > 1e-9 ? hypot(count * products.x - times * places.x, count * products.y - times * places.y) / spread
                         : NAN;
}

double whole_distance(const ground_path *path, const ground_plane *ground) {
    if (!path->recent_count)
        return NAN;
    const bool goes_on = path->is_moving || is_a_step(path->corner, path->last);
    return path->distance_m + (goes_on ? metres_between(ground, path->corner, path->last) : 0);
}

void free_path(ground_path *path) { av_free(path->recent); }

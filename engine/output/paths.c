/* The sleeve method (Zhao and Saalfeld, 1997), which needs no look back. */
#include "output/paths.h"

#include "base/list.h"

#include <libavutil/common.h>
#include <math.h>
#include <stdlib.h>

enum { MOST_COARSENING = 3 };

static int append(path_list *paths, path_point next) {
    /* A failure frees the list. */
    if (APPEND(paths->points, paths->count, next))
        return paths->count - 1;
    paths->is_partial = true;
    return 0;
}

/* Narrows the directions, and gives false if the point is not within them, or has turned back. */
static bool goes_straight(open_path *path, path_point from, path_point next, double tolerance) {
    const double x = next.x - from.x, y = next.y - from.y;
    if (path->reach == 0) {
        const double length = sqrt(x * x + y * y);
        if (length <= tolerance)
            return true;
        *path = (open_path){path->track, path->from, path->to, {x / length, y / length}, length, -INFINITY, INFINITY};
    }
    const double reach = x * path->along[0] + y * path->along[1], aside = y * path->along[0] - x * path->along[1];
    if (reach < FFMAX(path->reach - tolerance, tolerance / 2) || aside < path->low * reach ||
        aside > path->high * reach)
        return false;
    path->low = FFMAX(path->low, (aside - tolerance) / reach);
    path->high = FFMIN(path->high, (aside + tolerance) / reach);
    path->reach = FFMAX(path->reach, reach);
    return true;
}

static void extend(path_list *paths, path_point next, double tolerance) {
    open_path *path = &paths->open[(uint64_t)next.track % OPEN_PATHS];
    if (path->track != next.track || !path->to) {
        const int first = append(paths, next);
        *path = (open_path){next.track, first, .to = paths->is_partial ? 0 : append(paths, next)};
        return;
    }
    const path_point last = paths->points[path->to];
    if (last.x == next.x && last.y == next.y)
        return;
    if (goes_straight(path, paths->points[path->from], next, tolerance)) {
        paths->points[path->to] = next;
        return;
    }
    *path = (open_path){next.track, path->to, .to = append(paths, next)};
    goes_straight(path, last, next, tolerance);
}

static void coarsen(path_list *paths, double tolerance) {
    path_list fine = *paths;
    *paths = (path_list){.coarsening = fine.coarsening + 1, .open = calloc(OPEN_PATHS, sizeof *paths->open)};
    paths->is_partial = !paths->open;
    for (int i = 0; i < fine.count && !paths->is_partial; i++)
        extend(paths, fine.points[i], ldexp(tolerance, paths->coarsening));
    free_paths(&fine);
}

void add_path_point(path_list *paths, path_point next, double tolerance) {
    while (paths->count >= MOST_PATH_POINTS && paths->coarsening < MOST_COARSENING)
        coarsen(paths, tolerance);
    paths->open = paths->open ? paths->open : calloc(OPEN_PATHS, sizeof *paths->open);
    paths->is_partial |= !paths->open || paths->count >= MOST_PATH_POINTS;
    if (!paths->is_partial)
        extend(paths, next, ldexp(tolerance, paths->coarsening));
}

void free_paths(path_list *paths) {
    av_free(paths->points);
    free(paths->open); // NOLINT(clang-analyzer-unix.Malloc): it misses that `coarsen` gives the list a new one.
}

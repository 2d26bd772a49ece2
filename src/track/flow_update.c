/* Measures the speed of tracks by optical flow, where their boxes are missing or cannot be trusted. */
#include "track/median.h"
#include "track/tracker.h"

enum { COLUMNS = 3, ROWS = 4, FEWEST_POINTS = 3 };
static const double longest_followed_s = 1, flow_error = 0.05 /* In heights of the box. */;

static bool is_in_view(const tp_tracker *tracker, const tp_track *track) {
    return (is_established(track) ||
            ((track->naming.is_carried || tracker->has_sparse_searches) && !track->has_ended)) &&
           !track->rest.has_template && tracker->time_s - track->seen_s < longest_followed_s;
}

static bool needs_flow(const tp_tracker *tracker, const tp_track *track) {
    if (!is_in_view(tracker, track))
        return false;
    TP_EACH(other, tracker->tracks) {
        if (other != track && is_in_view(tracker, other) &&
            fraction_inside(box_of_track(track), box_of_track(other)) > 0)
            return true;
    }
    return track->seen_frame < tracker->frame - 1 || track->naming.is_carried || track->naming.named_frame ||
           tracker->has_sparse_searches;
}

/* Whoever stands lower in the picture is nearer. */
static bool is_occluded(const tp_tracker *tracker, const tp_track *track, double x, double y) {
    TP_EACH(other, tracker->tracks) {
        const tp_box box = box_of_track(other);
        if (other != track && is_in_view(tracker, other) && (other->naming.is_carried || !track->naming.is_carried) &&
            bottom_of(box) > bottom_of(box_of_track(track)) - 0.05 * box.height && 2 * fabs(x - box.x) < box.width &&
            2 * fabs(y - box.y) < box.height)
            return true;
    }
    return false;
}

/* The points lie in the upper part of the box, since legs swing. */
static tripod_status add_flow_points(tp_tracker *tracker, tp_track *track) {
    const tp_box box = box_of_track(track);
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++) {
            const double x = box.x + box.width * 0.25 * (column - 1), y = top_of(box) + box.height * 0.15 * (row + 1);
            if (is_occluded(tracker, track, x, y))
                continue;
            TP_APPEND(tracker->ctx, tracker->sampler->points, (tripod_point){(float)x, (float)y});
            track->flow_points++;
        }
    return TRIPOD_OK;
}

static int gather(const tp_track *track, const tp_displacement *points, bool takes_background, float *across,
                  float *down) {
    int count = 0;
    for (int i = 0; i < track->flow_points; i++)
        if (points[i].is_found && (points[i].is_foreground || takes_background)) {
            across[count] = points[i].x;
            down[count++] = points[i].y;
        }
    return count;
}

/* What a detector has found may be part of the background, if it was there from the start. */
static void update_speed(const tp_tracker *tracker, tp_track *track, const tp_displacement *points) {
    float across[COLUMNS * ROWS], down[COLUMNS * ROWS];
    int count = gather(track, points, false, across, down);
    if (count < FEWEST_POINTS && track->naming.is_carried && track->traits.area < 0.25 * box_area(box_of_track(track)))
        count = gather(track, points, true, across, down);
    track->has_flow = count >= FEWEST_POINTS;
    if (!track->has_flow)
        return;
    const double error = flow_error * track->height / tracker->step_s;
    kalman_update_speed(&track->x, median_of(across, count) / tracker->step_s, error);
    kalman_update_speed(&track->y, median_of(down, count) / tracker->step_s, error);
}

tripod_status tp_update_speeds_by_flow(tp_tracker *tracker) {
    TP_EACH(track, tracker->tracks) {
        track->flow_points = 0;
        track->has_flow = false;
        if (tracker->step_s > 1e-6 && needs_flow(tracker, track))
            TP_TRY(add_flow_points(tracker, track));
    }
    const tp_displacement *displacements;
    TP_TRY(tp_follow_points(tracker->sampler, &displacements));
    for (size_t i = 0; displacements && i < tracker->tracks.count;
         displacements += tracker->tracks.items[i++].flow_points)
        update_speed(tracker, &tracker->tracks.items[i], displacements);
    return TRIPOD_OK;
}

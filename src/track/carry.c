#include "track/tracker.h"

enum { COLUMNS = 3, ROWS = 4, FEWEST_PLACES = 3 };
static const double longest_carried_s = 1, flow_error = 0.05 /* In heights of the box. */;

static bool is_in_view(const tp_tracker *tracker, const tp_track *track) {
    return track->is_confirmed && !track->has_ended && tracker->time_s - track->seen_s < longest_carried_s;
}

static bool needs_flow(const tp_tracker *tracker, const tp_track *track) {
    if (!is_in_view(tracker, track))
        return false;
    TP_EACH(other, tracker->tracks) {
        if (other != track && is_in_view(tracker, other) && share_inside(box_of_track(track), box_of_track(other)) > 0)
            return true;
    }
    return track->seen_frame < tracker->frame - 1;
}

/* Whoever stands lower in the picture is nearer. */
static bool is_hidden(const tp_tracker *tracker, const tp_track *track, double x, double y) {
    TP_EACH(other, tracker->tracks) {
        const tp_box box = box_of_track(other);
        if (other != track && is_in_view(tracker, other) &&
            bottom_of(box) > bottom_of(box_of_track(track)) - 0.05 * box.height && 2 * fabs(x - box.x) < box.width &&
            2 * fabs(y - box.y) < box.height)
            return true;
    }
    return false;
}

/* On the body, since legs swing. */
static tripod_status add_places(tp_tracker *tracker, tp_track *track) {
    const tp_box box = box_of_track(track);
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++) {
            const double x = box.x + box.width * 0.25 * (column - 1), y = top_of(box) + box.height * 0.15 * (row + 1);
            if (is_hidden(tracker, track, x, y))
                continue;
            TP_APPEND(tracker->ctx, tracker->senses->places, (tripod_point){(float)x, (float)y});
            track->flow_places++;
        }
    return TRIPOD_OK;
}

static double median(float *values, int count) {
    for (int i = 1; i < count; i++)
        for (int k = i; k && values[k] < values[k - 1]; k--) {
            const float larger = values[k - 1];
            values[k - 1] = values[k];
            values[k] = larger;
        }
    return ((double)values[(count - 1) / 2] + values[count / 2]) / 2;
}

static void take_moves(const tp_tracker *tracker, tp_track *track, const tripod_point *moves) {
    float across[COLUMNS * ROWS], down[COLUMNS * ROWS];
    int count = 0;
    for (int i = 0; i < track->flow_places; i++)
        if (!isnan(moves[i].x)) {
            across[count] = moves[i].x;
            down[count++] = moves[i].y;
        }
    if (count < FEWEST_PLACES)
        return;
    const double error = flow_error * track->height / tracker->step_s;
    kalman_see_speed(&track->x, median(across, count) / tracker->step_s, error);
    kalman_see_speed(&track->y, median(down, count) / tracker->step_s, error);
}

tripod_status tp_carry_by_flow(tp_tracker *tracker) {
    TP_EACH(track, tracker->tracks) {
        track->flow_places = 0;
        if (tracker->step_s > 1e-6 && needs_flow(tracker, track))
            TP_TRY(add_places(tracker, track));
    }
    const tripod_point *moves;
    TP_TRY(tp_follow_places(tracker->senses, &moves));
    for (size_t i = 0; moves && i < tracker->tracks.count; moves += tracker->tracks.items[i++].flow_places)
        take_moves(tracker, &tracker->tracks.items[i], moves);
    return TRIPOD_OK;
}

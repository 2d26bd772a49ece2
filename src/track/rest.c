/* Objects that stand still. A track is active while its pixels change or its box moves. One that has come to rest is
 * held in place for as long as the picture there looks the same, even once the model has taken it for background. */
#include "track/tracker.h"

#include <string.h>

static const double settling_s = 1, least_likeness = 0.7, least_stirring = 0.03;
/* It takes more to wake what is parked. */
static const double waking_stirring = 0.3, waking_likeness = 0.8;

static bool is_overlapped(const tp_tracker *tracker, const tp_track *track, double share) {
    TP_EACH(other, tracker->tracks) {
        if (other != track && is_followed(other) && !other->rest.has_template &&
            tracker->time_s - other->seen_s < 0.5 && fraction_inside(box_of_track(track), box_of_track(other)) > share)
            return true;
    }
    return false;
}

void tp_note_activity(const tp_tracker *tracker) {
    TP_EACH(track, tracker->tracks) {
        if (!is_followed(track) || !is_updated(tracker, track))
            continue;
        tp_rest *rest = &track->rest;
        const tp_box box = box_of_track(track);
        const tp_region region = tp_measure_region(tracker->regions, box);
        /* What passes in front of a resting object changes its pixels too. */
        const double changed =
            rest->has_template && is_overlapped(tracker, track, 0) ? 0 : region.changed / box_area(box);
        /* A drop of rain changes a few pixels once, so a small change must recur. */
        const bool stirs =
            changed > 0.5 || (changed > 0 && rest->stirring > 0 && rest->stirring + changed > least_stirring);
        const bool wakes = !is_parked(tracker, track) ||
                           (rest->stirring + changed > waking_stirring && rest->likeness < waking_likeness);
        rest->stirring = rest->stirring * exp2(-tracker->step_s / 0.5) + changed;
        /* A detector's box that has never moved may be a poster, however it jitters and whatever passes it. */
        const bool is_doubtful = track->naming.finds && !rest->active_frame;
        const bool has_arrived = is_doubtful && tp_has_arrived(tracker, track),
                   may_be_fixed = is_doubtful && !has_arrived;
        const double least_step =
            may_be_fixed ? 0.4 * box_size(box) + 4 / tracker->regions->to_x : 0.25 * box_size(box);
        const bool has_moved = centre_distance(box, rest->box) > least_step &&
                               (!track->naming.is_carried || region.area > 0.1 * box_area(box));
        const bool is_named = tracker->needs_names && track->naming.named_frame == tracker->frame;
        const bool is_new = (track->confirmed_frame == tracker->frame && tracker->follows_blobs) ||
                            (is_named && !is_parked(tracker, track));
        if (has_moved || has_arrived || (!may_be_fixed && (is_new || (stirs && wakes)))) {
            rest->woken_from_s = rest->active_frame && !is_named ? fmax(rest->woken_from_s, rest->held_s)
                                 : rest->held_s                  ? rest->held_s
                                                                 : -INFINITY;
            rest->woken_frame = is_parked(tracker, track) || is_named ? tracker->frame : rest->woken_frame;
            rest->active_s = tracker->time_s;
            rest->active_frame = tracker->frame;
        }
        if (has_moved) {
            rest->box = box;
            rest->since_s = tracker->time_s;
        }
    }
}

bool tp_has_lingerer(const tp_tracker *tracker, double seconds) {
    TP_EACH(track, tracker->tracks) {
        if (is_followed(track) && !is_parked(tracker, track) &&
            fmin(track->rest.active_s, tracker->time_s) - track->rest.since_s > seconds)
            return true;
    }
    return false;
}

static bool may_rest(const tp_tracker *tracker, const tp_track *track) {
    const tp_traits *own = &track->traits;
    return is_followed(track) && track->seen_frame == tracker->frame - 1 &&
           (track->naming.is_carried ? !track->naming.misses : own->sharp > own->soft) &&
           tracker->time_s - fmax(track->rest.active_s, track->rest.since_s) >= settling_s &&
           (track->naming.is_carried || own->area > 0.5 * track->sized_area) && !is_overlapped(tracker, track, 0);
}

static bool is_watched(const tp_tracker *tracker, const tp_track *track) {
    return is_followed(track) && (track->rest.has_template || may_rest(tracker, track));
}

/* The grid reaches beyond the box, so that a plain object has its outline to be known by. */
static tripod_status add_template_points(tp_tracker *tracker, tp_box box) {
    for (int i = 0; i < TEMPLATE_POINTS; i++) {
        const int column = i % TEMPLATE_SIDE, row = i / TEMPLATE_SIDE;
        const double across = (column + (row % 2 ? 0.75 : 0.25)) / TEMPLATE_SIDE - 0.5;
        const double down = (row + (column % 2 ? 0.75 : 0.25)) / TEMPLATE_SIDE - 0.5;
        TP_APPEND(tracker->ctx, tracker->sampler->points,
                  (tripod_point){(float)(box.x + 1.3 * box.width * across), (float)(box.y + 1.3 * box.height * down)});
    }
    return TRIPOD_OK;
}

/* Their correlation, which a change of light leaves alone. */
static double likeness_of(const u32 *first, const u32 *second) {
    double products = 0, squares[2] = {0};
    for (int shift = 0; shift < 24; shift += 8) {
        double sums[2] = {0};
        for (int i = 0; i < TEMPLATE_POINTS; i++) {
            const double a = first[i] >> shift & 255, b = second[i] >> shift & 255;
            sums[0] += a;
            sums[1] += b;
            products += a * b;
            squares[0] += a * a;
            squares[1] += b * b;
        }
        products -= sums[0] * sums[1] / TEMPLATE_POINTS;
        for (int i = 0; i < 2; i++)
            squares[i] -= squared(sums[i]) / TEMPLATE_POINTS;
    }
    return products / sqrt(fmax(squares[0] * squares[1], 1));
}

static tripod_status hold_in_place(tp_tracker *tracker, tp_track *track) {
    const tp_box box = track->rest.place;
    track->x.value = box.x;
    track->y.value = box.y;
    track->x.speed = track->y.speed = 0;
    track->width = box.width;
    track->height = box.height;
    track->strong_s = tracker->time_s;
    TP_EACH(observation, tracker->observations) {
        observation->is_used |= fraction_inside(observation->box, box_grown(box, 0.1)) > 0.7;
    }
    return tp_correct_track(tracker, track, box, last_measurement(track)->score, 0.1);
}

tripod_status tp_hold_resting_tracks(tp_tracker *tracker) {
    TP_EACH(track, tracker->tracks) {
        tp_rest *rest = &track->rest;
        rest->is_sampled = is_watched(tracker, track);
        if (rest->is_sampled && !rest->has_template)
            rest->place = last_measurement(track)->box;
        TP_TRY(rest->is_sampled ? add_template_points(tracker, rest->place) : TRIPOD_OK);
    }
    const u32 *colors;
    TP_TRY(tp_read_colors(tracker->sampler, &colors));
    TP_EACH(track, tracker->tracks) {
        tp_rest *rest = &track->rest;
        if (!rest->is_sampled)
            continue;
        if (!rest->has_template)
            memcpy(rest->colors, colors, sizeof rest->colors);
        rest->has_template = true;
        const double likeness = rest->likeness = likeness_of(rest->colors, colors);
        rest->held_s = likeness > 0.9 ? tracker->time_s : rest->held_s;
        const tp_region region = tp_measure_region(tracker->regions, rest->place);
        colors += TEMPLATE_POINTS;
        /* While it is still foreground, and stirs, its blob says better where it is. */
        const bool is_tracked = region.area > 0.7 * track->traits.area && rest->active_frame == tracker->frame - 1;
        if (is_overlapped(tracker, track, 0.05) || (likeness >= least_likeness && !is_tracked))
            TP_TRY(hold_in_place(tracker, track));
        else if (is_tracked || tracker->time_s - track->seen_s > 0)
            rest->has_template = region.area == 0 && tracker->time_s - track->seen_s < 3;
    }
    return TRIPOD_OK;
}

/* Pairs tracks with observations by their likelihood: the sure ones first, then the weak (Zhang and others, 2022). A
 * lost track grows uncertain, so it has to earn an observation by its colours. */
#include "track/tracker.h"

#include <stdlib.h>
#include <string.h>

/* What a source of boxes is like, in sizes of the box and in seconds. */
typedef struct habits {
    double place_error, size_error, first_speed;
    double reshaping;   /* How much a change of shape moves the centre. */
    double look_weight; /* Of each level by which colours differ. */
} habits;

static const habits of_blobs = {0.1, 0.25, 2.5, 0.25, 0.3}, of_detections = {0.09, 0.1, 1, 0, 0.6};
static const double wander = 0.3, gate = 16, usual_look = 18, most_look = 50;
static const double longest_lost_s = 3, longest_unconfirmed_s = 0.25, longest_weak_s = 2;

static const habits *habits_of(const tp_tracker *tracker) {
    return tracker->follows_blobs ? &of_blobs : &of_detections;
}

/* Detectors repeat their mistakes for some frames. Waiting longer costs nothing where the start is filled in later. */
static double enough_evidence(const tp_tracker *tracker) {
    return !tracker->follows_blobs && tracker->look_ahead_s >= 1 ? 5 : 3;
}

static bool touches_edge(const tp_tracker *tracker, tp_box box) {
    return left_of(box) < 1 || top_of(box) < 1 || right_of(box) > tracker->width - 1 ||
           bottom_of(box) > tracker->height - 1;
}

static bool is_over(const tp_tracker *tracker, const tp_track *track) {
    const double lost_s = tracker->time_s - track->seen_s;
    /* Weak observations can be found near anyone, and must not keep a track alive for ever. */
    if (!tracker->follows_blobs && tracker->time_s - track->sure_s > fmax(longest_weak_s, 3 * tracker->step_s))
        return true;
    if (tracker->frame - track->seen_frame <= 2)
        return false;
    const tp_box whole = box_from_sides(0, 0, tracker->width, tracker->height);
    return lost_s > (track->is_confirmed ? longest_lost_s : longest_unconfirmed_s) ||
           share_inside(box_of_track(track), whole) < 0.3;
}

tripod_status tp_predict_tracks(tp_tracker *tracker, double time_s) {
    tracker->step_s = tracker->frame ? fmin(time_s - tracker->time_s, 1e3) : 0;
    tracker->time_s = tracker->times[++tracker->frame % TP_COUNT(tracker->times)] = time_s;
    tracker->observations.count = 0;
    TP_TRY(tp_carry_by_flow(tracker));
    TP_EACH(track, tracker->tracks) {
        const double size = box_size(box_of_track(track));
        const double speed = sqrt(squared(track->x.speed) + squared(track->y.speed));
        kalman_predict(&track->x, tracker->step_s, wander * fmax(size, speed / 2));
        kalman_predict(&track->y, tracker->step_s, wander * fmax(size / 2, speed / 2));
        track->has_ended |= is_over(tracker, track);
    }
    return TRIPOD_OK;
}

tripod_status tp_mark_track(tp_tracker *tracker, tp_track *track, tp_box box, float score, double error) {
    kalman_see_value(&track->x, box.x, error * box_size(box));
    kalman_see_value(&track->y, box.y, error * box_size(box));
    track->seen_s = tracker->time_s;
    track->seen_frame = tracker->frame;
    TP_APPEND(tracker->ctx, track->marks, (tp_mark){tracker->frame, tracker->time_s, box, score});
    return TRIPOD_OK;
}

static tripod_status observe(tp_tracker *tracker, tp_track *track, tp_observation *seen) {
    const double since_s = tracker->time_s - track->seen_s;
    const double share = track->is_confirmed && !touches_edge(tracker, seen->box) ? fmin(0.1 + 2 * since_s, 0.5) : 0.6;
    track->width += share * (seen->box.width - track->width);
    track->height += share * (seen->box.height - track->height);
    for (int i = 0; !seen->is_crowded && i < 3 * LOOK_STRIPS; i++) {
        double *value = &track->look.strips[i / 3][i % 3];
        *value += (track->has_look ? 0.15 : 1) * (seen->look.strips[i / 3][i % 3] - *value);
    }
    track->has_look |= !seen->is_crowded;
    /* At high rates, frames are much alike, and say less each. */
    track->evidence += (seen->is_weak ? 0.25 : 1) * TP_CLAMP(tracker->step_s * 10, 0.5, 1);
    track->is_confirmed |= track->evidence >= enough_evidence(tracker);
    track->sure_s = seen->is_weak ? track->sure_s : tracker->time_s;
    seen->is_taken = true;
    return tp_mark_track(tracker, track, seen->box, seen->score,
                         habits_of(tracker)->place_error * (seen->is_weak ? 1.5 : 1));
}

/* Twice the negative log of the likelihood, from that at which a new track is as likely. */
static float pair_cost(const tp_tracker *tracker, const tp_track *track, const tp_observation *seen) {
    const tp_box box = box_of_track(track);
    const double error = squared(habits_of(tracker)->place_error * box_size(box));
    const double slack = habits_of(tracker)->reshaping;
    const double across = track->x.variance + error + slack * squared(seen->box.width - box.width);
    const double down = track->y.variance + error + slack * squared(seen->box.height - box.height);
    double cost = squared(seen->box.x - box.x) / across + squared(seen->box.y - box.y) / down - gate;
    if (cost > 2 * gate)
        return 0;
    const double ratio = (seen->box.height - box.height) / fmax(seen->box.height, box.height);
    cost += log(across * down / squared(error)) + squared(ratio / habits_of(tracker)->size_error) +
            (track->is_confirmed ? 0 : 2);
    if (!track->has_look)
        return (float)cost;
    const double unlike = habits_of(tracker)->look_weight * (seen->is_crowded ? 0.5 : 1) *
                          (fmin(tp_look_distance(&track->look, &seen->look), most_look) - usual_look);
    /* Something may pass in front of a track that was never lost, so colours alone do not end it. */
    cost += track->seen_frame == tracker->frame - 1 ? fmin(unlike, 0.8 * gate) : unlike;
    return (float)cost;
}

static tripod_status pair_up(tp_tracker *tracker, bool weak) {
    tp_assignment *work = &tracker->assignment;
    const int rows = (int)tracker->observations.count, columns = (int)tracker->tracks.count;
    TP_TRY(TP_MAKE_ROOM(tracker->ctx, work->costs, (size_t)rows * columns));
    float *cost = work->costs.items;
    TP_EACH(seen, tracker->observations) {
        TP_EACH(track, tracker->tracks) {
            const bool is_free =
                !track->has_ended && !is_fresh(tracker, track) && !seen->is_taken && seen->is_weak == weak;
            *cost++ = is_free ? pair_cost(tracker, track, seen) + (weak ? 3 : 0) : 0;
        }
    }
    TP_TRY(tp_assign(tracker->ctx, work, rows, columns));
    for (int i = 0; i < columns; i++)
        if (work->columns.items[i].row >= 0)
            TP_TRY(
                observe(tracker, &tracker->tracks.items[i], &tracker->observations.items[work->columns.items[i].row]));
    return TRIPOD_OK;
}

static int surer_first(const void *first, const void *second) {
    const tp_observation *a = first, *b = second;
    const double differences[] = {b->score - a->score, box_area(b->box) - box_area(a->box), a->box.x - b->box.x,
                                  a->box.y - b->box.y, a->box.width - b->box.width};
    for (size_t i = 0; i < TP_COUNT(differences); i++)
        if (differences[i] != 0)
            return differences[i] < 0 ? -1 : 1;
    return 0;
}

/* Detectors' scores have no common scale, so one is weak if it is low among the recent ones. A weak box on a
 * surer one is mostly a second find of the same object, and is dropped. */
static void judge_scores(tp_tracker *tracker) {
    TP_EACH(seen, tracker->observations) { tracker->scores[tracker->score_count++ % SCORES_REMEMBERED] = seen->score; }
    const int known = (int)TP_MIN(tracker->score_count, SCORES_REMEMBERED);
    double usual = 0;
    for (int i = 0; i < known; i++)
        usual += (double)tracker->scores[i] / known;
    TP_EACH(seen, tracker->observations) {
        int better = 0;
        for (int i = 0; i < known; i++)
            better += tracker->scores[i] > seen->score;
        seen->is_weak |= better > 0.7 * known && seen->score < usual - 0.4 * fabs(usual);
        for (const tp_observation *surer = tracker->observations.items; seen->is_weak && surer < seen; surer++)
            seen->is_taken |= share_inside(seen->box, surer->box) > 0.2;
    }
}

static tripod_status describe_observations(tp_tracker *tracker) {
    TP_EACH(seen, tracker->observations) { TP_TRY(tp_add_look_places(tracker->senses, seen->box)); }
    const u32 *colors;
    TP_TRY(tp_read_colors(tracker->senses, &colors));
    TP_EACH(seen, tracker->observations) {
        seen->look = tp_look_from(colors + (seen - tracker->observations.items) * LOOK_PLACES);
        TP_EACH(other, tracker->observations) {
            seen->is_crowded |= other != seen && share_inside(seen->box, other->box) > 0.25;
        }
    }
    return TRIPOD_OK;
}

static tripod_status start_track(tp_tracker *tracker, tp_observation *seen) {
    const double size = box_size(seen->box);
    TP_APPEND(tracker->ctx, tracker->tracks,
              (tp_track){.x = kalman_start(seen->box.x, size, habits_of(tracker)->first_speed * size),
                         .y = kalman_start(seen->box.y, size, habits_of(tracker)->first_speed * size / 2),
                         .width = seen->box.width,
                         .height = seen->box.height,
                         .seen_s = tracker->time_s});
    return observe(tracker, &tracker->tracks.items[tracker->tracks.count - 1], seen);
}

tripod_status tp_update_tracks(tp_tracker *tracker) {
    if (!tracker->observations.count)
        return TRIPOD_OK;
    qsort(tracker->observations.items, tracker->observations.count, sizeof(tp_observation), surer_first);
    tracker->observations.count = TP_MIN(tracker->observations.count, MOST_OBSERVATIONS);
    if (tracker->follows_blobs)
        TP_TRY(tp_untangle_blobs(tracker));
    else
        judge_scores(tracker);
    TP_TRY(describe_observations(tracker));
    TP_TRY(pair_up(tracker, false));
    TP_TRY(pair_up(tracker, true));
    TP_EACH(seen, tracker->observations) {
        if (!seen->is_taken && !seen->is_weak)
            TP_TRY(start_track(tracker, seen));
    }
    return TRIPOD_OK;
}

void tp_end_tracks(tp_tracker *tracker) {
    TP_EACH(track, tracker->tracks) { track->has_ended = true; }
}

void tp_release_tracker(tp_tracker *tracker) {
    TP_EACH(track, tracker->tracks) { free(track->marks.items); }
    free(tracker->tracks.items);
    free(tracker->observations.items);
    free(tracker->sightings.items);
    free(tracker->ended.items);
    tp_release_assignment(&tracker->assignment);
}

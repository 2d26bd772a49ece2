/* Associates tracks with observations by their likelihood: the strong ones first, then the weak (Zhang and others,
 * 2022). The position of a lost track grows uncertain, so it is matched again only if its appearance agrees. */
#include "track/tracker.h"

#include "core/order.h"

#include <stdlib.h>
#include <string.h>

/* The errors of a source of boxes, in sizes of the box and in seconds. */
typedef struct noise_model {
    double position_error, size_error, initial_speed_error;
    double shape_change_weight; /* How much a change of shape moves the centre. */
    double appearance_weight;   /* The cost of each gray level of appearance distance. */
} noise_model;

static const noise_model blob_noise = {0.1, 0.25, 2.5, 0.25, 0.3}, detection_noise = {0.09, 0.1, 1, 0, 0.6};
static const double process_noise = 0.3, gate = 16, usual_appearance_distance = 18, max_appearance_distance = 50;
static const double longest_lost_s = 3, longest_unconfirmed_s = 0.25, longest_weak_s = 2, least_scale_px = 8;

static const noise_model *noise_of(const tp_tracker *tracker, const tp_observation *observation) {
    return tracker->follows_blobs && !observation->certainty ? &blob_noise : &detection_noise;
}

/* What errors and speeds are measured in. Those of a speck depend on the pixels, and not on its size. */
static double scale_of(const tp_tracker *tracker, tp_box box) {
    return fmax(box_size(box), tracker->follows_blobs ? least_scale_px / tracker->regions->to_x : 0);
}

static bool should_end(const tp_tracker *tracker, const tp_track *track) {
    const double lost_s = tracker->time_s - track->seen_s;
    /* Weak observations can be found near anyone, and must not keep a track alive for ever. */
    if (!tracker->follows_blobs && tracker->time_s - track->strong_s > fmax(longest_weak_s, 3 * tracker->step_s))
        return true;
    if (tracker->frame - track->seen_frame <= 2)
        return false;
    const tp_box whole = box_from_sides(0, 0, tracker->width, tracker->height);
    return lost_s >
               (track->is_confirmed ? longest_lost_s : longest_unconfirmed_s * (1 + tracker->has_sparse_searches)) ||
           fraction_inside(box_of_track(track), whole) < 0.3;
}

tripod_status tp_predict_tracks(tp_tracker *tracker, double time_s) {
    tracker->step_s = tracker->frame ? fmin(time_s - tracker->time_s, 1e3) : 0;
    tracker->time_s = tracker->times[++tracker->frame % TP_COUNT(tracker->times)] = time_s;
    tracker->updated_s = tracker->frame == 1 ? time_s : tracker->updated_s;
    tracker->observations.count = tracker->detections.count = 0;
    TP_TRY(tp_update_speeds_by_flow(tracker));
    TP_EACH(track, tracker->tracks) {
        const double size = scale_of(tracker, box_of_track(track));
        const double speed = sqrt(squared(track->x.speed) + squared(track->y.speed));
        kalman_predict(&track->x, tracker->step_s, process_noise * fmax(size, speed / 2));
        kalman_predict(&track->y, tracker->step_s, process_noise * fmax(size / 2, speed / 2));
        if (!track->has_ended && should_end(tracker, track)) {
            track->has_ended = true;
            tp_note_failure(tracker, track);
        }
    }
    return TRIPOD_OK;
}

tripod_status tp_correct_track(tp_tracker *tracker, tp_track *track, tp_box box, float score, double error) {
    kalman_update_value(&track->x, box.x, error * scale_of(tracker, box));
    kalman_update_value(&track->y, box.y, error * scale_of(tracker, box));
    track->seen_s = tracker->time_s;
    track->seen_frame = tracker->frame;
    TP_APPEND(tracker->ctx, track->history, (tp_measurement){tracker->frame, tracker->time_s, box, score});
    return TRIPOD_OK;
}

/* The error is so large that the filters stay as they are. */
tripod_status tp_coast_track(tp_tracker *tracker, tp_track *track) {
    return tp_correct_track(tracker, track, box_of_track(track), last_measurement(track)->score, 3);
}

/* Only an object on the move and in full view tells what is usual, once for each of its own lengths. */
static void learn_size(tp_tracker *tracker, tp_track *track, const tp_observation *observation) {
    const tp_box box = observation->box;
    if (centre_distance(box, track->sized) < 0.5 * box_size(box))
        return;
    track->sized = box;
    track->sized_area = observation->region.area;
    if (track->is_confirmed && !observation->is_overlapped &&
        (!touches_edge(box, tracker->width, tracker->height) || box.height > tracker->height / 2))
        tp_remember_size(&tracker->sizes, box_of_track(track));
}

tripod_status tp_apply_observation(tp_tracker *tracker, tp_track *track, tp_observation *observation) {
    const double since_s =
        observation->certainty ? INFINITY : tracker->time_s - fmin(track->seen_s, tracker->updated_s);
    const double share = is_established(track) && !touches_edge(observation->box, tracker->width, tracker->height)
                             ? fmin(0.1 + 2 * since_s, 0.5)
                             : 0.6;
    track->width += share * (observation->box.width - track->width);
    track->height += share * (observation->box.height - track->height);
    for (int i = 0; !observation->is_overlapped && i < 3 * APPEARANCE_STRIPS; i++) {
        double *value = &track->appearance.strips[i / 3][i % 3];
        *value += (track->has_appearance ? 0.15 : 1) * (observation->appearance.strips[i / 3][i % 3] - *value);
    }
    track->has_appearance |= !observation->is_overlapped;
    /* At high frame rates, successive frames are much alike, so each counts for less. One stands for those that were
     * not searched too. */
    const bool follows_gap = tracker->time_s - tracker->updated_s > 1.5 * tracker->step_s;
    track->hits += (observation->is_weak ? 0.25 : 1) * TP_CLAMP(tracker->step_s * 10, 0.5, 1) * (follows_gap ? 2 : 1);
    if (tracker->follows_blobs)
        tp_update_traits(tracker, track, observation);
    else if (observation->class_index != TRIPOD_NO_CLASS)
        tp_add_vote(&track->naming.votes, observation->class_index, observation->is_weak ? 0.25 : 1);
    learn_size(tracker, track, observation);
    track->is_weak &= observation->is_weak || track->is_confirmed;
    track->strong_s = observation->is_weak && !track->is_weak ? track->strong_s : tracker->time_s;
    observation->is_used = true;
    return tp_correct_track(tracker, track, observation->box,
                            track->naming.finds ? track->naming.score : observation->score,
                            noise_of(tracker, observation)->position_error * (observation->is_weak ? 1.5 : 1));
}

/* Twice the negative log likelihood of the pair. It is below 0 where the pair is likelier than a new track. */
static float likelihood_cost(const tp_tracker *tracker, const tp_track *track, const tp_observation *observation) {
    const tp_box box = box_of_track(track);
    const double error = squared(noise_of(tracker, observation)->position_error * scale_of(tracker, box));
    const double shape_weight = noise_of(tracker, observation)->shape_change_weight;
    const double across = track->x.variance + error + shape_weight * squared(observation->box.width - box.width);
    const double down = track->y.variance + error + shape_weight * squared(observation->box.height - box.height);
    double cost = squared(observation->box.x - box.x) / across + squared(observation->box.y - box.y) / down - gate;
    if (cost > 2 * gate)
        return 0;
    const double ratio = (observation->box.height - box.height) / fmax(observation->box.height, box.height);
    cost += log(across * down / squared(error)) + squared(ratio / noise_of(tracker, observation)->size_error) +
            (is_established(track) ? 0 : 2);
    if (noise_of(tracker, observation) == &blob_noise) {
        const double areas[] = {observation->region.area * observation->region.contrast, track->traits.mass};
        cost += squared((areas[0] - areas[1]) / fmax(fmax(areas[0], areas[1]), 1)) * 8;
    }
    if (!track->has_appearance)
        return (float)cost;
    const double appearance_cost =
        noise_of(tracker, observation)->appearance_weight * (observation->is_overlapped ? 0.5 : 1) *
        (fmin(tp_appearance_distance(&track->appearance, &observation->appearance), max_appearance_distance) -
         usual_appearance_distance);
    /* Something may pass in front of a track that was never lost, so colours alone do not end it. */
    cost += track->seen_frame == tracker->frame - 1 ? fmin(appearance_cost, 0.8 * gate) : appearance_cost;
    return (float)cost;
}

float tp_association_cost(const tp_tracker *tracker, const tp_track *track, const tp_observation *observation) {
    return likelihood_cost(tracker, track, observation) + (observation->is_weak ? 3 : 0);
}

tripod_status tp_associate(tp_tracker *tracker, tp_observation *items, size_t count, tp_pair_cost *cost_of,
                           tp_pair_action *join) {
    tp_assignment *work = &tracker->assignment;
    const int rows = (int)count, columns = (int)tracker->tracks.count;
    TP_TRY(TP_MAKE_ROOM(tracker->ctx, work->costs, count * columns));
    for (int weak = 0; weak <= 1; weak++) {
        float *cost = work->costs.items;
        for (int row = 0; row < rows; row++) {
            const bool is_free = !items[row].is_used && items[row].is_weak == weak;
            TP_EACH(track, tracker->tracks) {
                *cost++ = is_free && !track->has_ended ? cost_of(tracker, track, &items[row]) : 0;
            }
        }
        TP_TRY(tp_assign(tracker->ctx, work, rows, columns));
        for (int i = 0; i < columns; i++)
            if (work->columns.items[i].row >= 0)
                TP_TRY(join(tracker, &tracker->tracks.items[i], &items[work->columns.items[i].row]));
    }
    return TRIPOD_OK;
}

static float observation_cost(const tp_tracker *tracker, const tp_track *track, const tp_observation *observation) {
    return is_updated(tracker, track) || track->naming.is_carried ? 0
                                                                  : tp_association_cost(tracker, track, observation);
}

static int best_score_first(const void *first, const void *second) {
    const tp_observation *a = first, *b = second;
    const double differences[] = {b->score - a->score,         box_area(b->box) - box_area(a->box),
                                  a->box.x - b->box.x,         a->box.y - b->box.y,
                                  a->box.width - b->box.width, a->class_index - b->class_index};
    return tp_order_by(differences, TP_COUNT(differences));
}

static bool have_one_shape(tp_box a, tp_box b) {
    const double ratio = a.width * b.height / (a.height * b.width);
    return fmax(ratio, 1 / ratio) < 2;
}

/* Scores have no common scale, not even for the classes of one detector. So one is weak if it is low among the recent
 * ones of boxes with its shape. */
static bool is_low(const tp_tracker *tracker, const tp_observation *observation) {
    int known = 0, better = 0;
    double sum = 0;
    for (s64 i = 0; i < TP_MIN(tracker->scored_count, SCORES_REMEMBERED); i++)
        if (have_one_shape(tracker->scored[i].box, observation->box)) {
            known++;
            better += tracker->scored[i].score > observation->score;
            sum += tracker->scored[i].score;
        }
    return better > 0.7 * known && observation->score * known < sum - 0.4 * fabs(sum);
}

/* A weak box on a stronger one is mostly a second detection of the same object, and is dropped. */
static void flag_weak_detections(tp_tracker *tracker) {
    TP_EACH(observation, tracker->observations) {
        tracker->scored[tracker->scored_count++ % SCORES_REMEMBERED] =
            (tp_scored_box){observation->box, observation->score};
    }
    TP_EACH(observation, tracker->observations) {
        observation->is_weak |= is_low(tracker, observation);
        for (const tp_observation *stronger = tracker->observations.items;
             observation->is_weak && stronger < observation; stronger++)
            observation->is_used |= fraction_inside(observation->box, stronger->box) > 0.2;
    }
}

tripod_status tp_sample_appearances(tp_tracker *tracker, tp_observation *items, size_t count) {
    for (size_t i = 0; i < count; i++)
        TP_TRY(tp_add_appearance_points(tracker->sampler, items[i].box));
    const u32 *colors;
    TP_TRY(tp_read_colors(tracker->sampler, &colors));
    for (size_t i = 0; i < count; i++) {
        items[i].appearance = tp_appearance_from(colors + i * APPEARANCE_POINTS);
        for (size_t other = 0; other < count; other++)
            items[i].is_overlapped |= other != i && fraction_inside(items[i].box, items[other].box) > 0.25;
    }
    return TRIPOD_OK;
}

tripod_status tp_add_track(tp_tracker *tracker, const tp_observation *observation) {
    const double size = scale_of(tracker, observation->box);
    const double speed_error = noise_of(tracker, observation)->initial_speed_error * size;
    TP_APPEND(tracker->ctx, tracker->tracks,
              (tp_track){.x = kalman_start(observation->box.x, size, speed_error),
                         .y = kalman_start(observation->box.y, size, speed_error / 2),
                         .width = observation->box.width,
                         .height = observation->box.height,
                         .seen_s = tracker->time_s,
                         .is_weak = true,
                         .first = {tracker->frame, tracker->time_s, observation->box, observation->score},
                         .rest = {.box = observation->box, .since_s = tracker->time_s}});
    return TRIPOD_OK;
}

static tripod_status use_observations(tp_tracker *tracker) {
    if (tracker->follows_blobs) {
        TP_TRY(tp_merge_and_split_blobs(tracker));
        TP_TRY(tp_explain_blobs(tracker));
    } else {
        flag_weak_detections(tracker);
    }
    TP_TRY(tp_sample_appearances(tracker, tracker->observations.items, tracker->observations.count));
    TP_TRY(tp_associate(tracker, tracker->observations.items, tracker->observations.count, observation_cost,
                        tp_apply_observation));
    TP_EACH(observation, tracker->observations) {
        if (observation->is_used)
            continue;
        TP_TRY(tp_add_track(tracker, observation));
        TP_TRY(tp_apply_observation(tracker, &tracker->tracks.items[tracker->tracks.count - 1], observation));
    }
    return TRIPOD_OK;
}

void tp_sort_observations(tp_observation *items, size_t *count) {
    if (*count)
        qsort(items, *count, sizeof *items, best_score_first);
    *count = TP_MIN(*count, MOST_OBSERVATIONS);
}

tripod_status tp_update_tracks(tp_tracker *tracker) {
    tp_sort_observations(tracker->observations.items, &tracker->observations.count);
    tp_sort_observations(tracker->detections.items, &tracker->detections.count);
    tracker->unexplained.count = 0;
    if (tracker->follows_blobs) {
        TP_TRY(tp_hold_resting_tracks(tracker));
        TP_TRY(tp_use_detections(tracker));
        TP_TRY(tp_carry_tracks(tracker));
    }
    TP_TRY(tracker->observations.count ? use_observations(tracker) : TRIPOD_OK);
    TP_TRY(tracker->observations.count || tracker->detections.count ? tp_confirm_tracks(tracker) : TRIPOD_OK);
    tp_note_activity(tracker);
    tracker->updated_s = tracker->time_s;
    return TRIPOD_OK;
}

tripod_status tp_skip_update(tp_tracker *tracker) {
    TP_EACH(track, tracker->tracks) {
        if (!track->has_ended && track->seen_frame == tracker->frame - 1)
            TP_TRY(tp_coast_track(tracker, track));
    }
    tp_note_activity(tracker);
    return TRIPOD_OK;
}

void tp_pass_time(tp_tracker *tracker, double time_s) {
    const double passed_s = time_s - tracker->time_s;
    tracker->time_s = time_s;
    tracker->updated_s += passed_s;
    TP_EACH(track, tracker->tracks) {
        track->has_ended |= !track->is_confirmed;
        track->seen_s += track->has_ended ? 0 : passed_s;
        track->strong_s += track->has_ended ? 0 : passed_s;
    }
}

void tp_end_tracks(tp_tracker *tracker) {
    TP_EACH(track, tracker->tracks) { track->has_ended = true; }
}

void tp_release_track(tp_track *track) {
    free(track->history.items);
    free(track->past.items);
}

void tp_release_tracker(tp_tracker *tracker) {
    TP_EACH(track, tracker->tracks) { tp_release_track(track); }
    free(tracker->detections.items);
    free(tracker->unexplained.items);
    free(tracker->tracks.items);
    free(tracker->observations.items);
    free(tracker->sightings.items);
    free(tracker->origins.items);
    free(tracker->ended.items);
    tp_release_assignment(&tracker->assignment);
}

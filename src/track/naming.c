/* Joins a detector to the tracks of motion. The detector looks only now and then, and not everywhere. A track that it
 * finds gets a name and the detector's box. Until the next look it follows its blob, if it has one to itself, and is
 * otherwise carried by flow. */
#include "track/tracker.h"

static const double sure_score = 0.5, least_starting_score = 0.3, longest_unfound_s = 2;
static const double moving_doubt = 0.03, still_doubt = 0.5;
enum { MOST_MISSES_UNCONFIRMED = 2, MOST_MISSES_UNMOVED = 5 };

/* A blob may be a part of its object, or hold its shadow or its neighbours too. */
static double cost_by_overlap(const tp_track *track, const tp_observation *detection) {
    const tp_box box = box_of_track(track);
    const double overlap = overlap_of(box, detection->box);
    const bool is_nested = fmax(fraction_inside(box, detection->box), fraction_inside(detection->box, box)) > 0.75;
    const bool may_differ = is_nested && detection->certainty >= sure_score && !track->naming.named_frame;
    return overlap > (may_differ ? 0.2 : 0.4) ? -(track->is_confirmed ? 8 : 4) * overlap : 0;
}

static float detection_cost(const tp_tracker *tracker, const tp_track *track, const tp_observation *detection) {
    if (track->naming.found_frame == tracker->frame)
        return 0;
    const double by_overlap = track->seen_frame >= tracker->frame - 3 ? cost_by_overlap(track, detection) : 0;
    return (float)(track->naming.finds ? fmin(tp_association_cost(tracker, track, detection), by_overlap) : by_overlap);
}

static bool is_foreground(const tp_observation *detection) {
    return detection->region.area > 0.2 * box_area(detection->box);
}

/* Motion and a detector seldom make the same mistake. But a detector repeats its own, so a still box must be surer. */
static double evidence_of(const tp_observation *detection) {
    const double score = detection->certainty;
    return !is_foreground(detection) ? score - still_doubt : detection->is_weak ? score - moving_doubt : score;
}

static void note_find(const tp_tracker *tracker, tp_track *track, const tp_observation *detection) {
    tp_naming *naming = &track->naming;
    tp_add_vote(&naming->votes, detection->class_index, detection->certainty);
    naming->evidence = fmax(naming->evidence + evidence_of(detection), 0);
    naming->finds++;
    naming->found_frame = tracker->frame;
    naming->support += detection->certainty;
    const double enough = track->rest.active_frame ? least_starting_score : sure_score;
    if (!naming->named_frame && naming->evidence >= enough && naming->support > naming->doubt &&
        box_area(detection->box) >= tracker->least_area)
        naming->named_frame = tracker->frame;
}

/* A doubtful box is a vote, but is often only a part of its object. */
static tripod_status take_detection(tp_tracker *tracker, tp_track *track, tp_observation *detection) {
    tp_naming *naming = &track->naming;
    const bool was_carried = naming->is_carried, is_new = !track->history.count;
    note_find(tracker, track, detection);
    detection->is_used = true;
    if (!is_new && (evidence_of(detection) < 0 ? !track->rest.active_frame : detection->is_weak && !was_carried))
        return TRIPOD_OK;
    naming->is_carried = true;
    naming->misses = 0;
    naming->found_s = tracker->time_s;
    naming->score = detection->score;
    if (is_updated(tracker, track))
        return TRIPOD_OK;
    if (!was_carried) {
        track->x.value = detection->box.x;
        track->y.value = detection->box.y;
        track->width = detection->box.width;
        track->height = detection->box.height;
    }
    return tp_apply_observation(tracker, track, detection);
}

/* A head or a pair of legs, found beside the whole. */
static bool may_start_track(const tp_tracker *tracker, const tp_observation *detection) {
    TP_EACH(track, tracker->tracks) {
        const tp_box box = box_of_track(track);
        if (track->naming.named_frame && !track->has_ended && track->seen_frame >= tracker->frame - 1 &&
            fraction_inside(detection->box, box) > 0.6 &&
            (detection->certainty < 0.7 || detection->box.height < 0.7 * box.height ||
             detection->box.width < 0.4 * box.width))
            return false;
    }
    return !detection->is_used && !detection->is_weak && evidence_of(detection) > 0 &&
           box_area(detection->box) >= tracker->least_area;
}

/* Only a name that has not been reported can be taken back. */
static void note_rival(const tp_tracker *tracker, const tp_observation *rival) {
    TP_EACH(track, tracker->tracks) {
        tp_naming *naming = &track->naming;
        naming->doubt += overlap_of(box_of_track(track), rival->box) > 0.4 ? fmax(rival->certainty - 0.1, 0) : 0;
        naming->named_frame = !track->id && naming->doubt > 2 * naming->support ? 0 : naming->named_frame;
    }
}

static void note_miss(const tp_tracker *tracker, tp_track *track) {
    tp_naming *naming = &track->naming;
    naming->misses++;
    naming->evidence *= naming->is_carried && !track->rest.active_frame ? 0.5 : 0.99;
    /* Only the detector has ever vouched for these. */
    if (naming->is_carried && !track->rest.active_frame)
        track->has_ended |= naming->misses >= (track->is_confirmed ? MOST_MISSES_UNMOVED : MOST_MISSES_UNCONFIRMED);
}

tripod_status tp_use_detections(tp_tracker *tracker) {
    TP_EACH(detection, tracker->detections) {
        detection->is_used = detection->class_index == TRIPOD_NO_CLASS;
        if (detection->is_used)
            note_rival(tracker, detection);
        detection->region = tp_measure_region(tracker->regions, detection->box);
        detection->is_weak = detection->certainty < least_starting_score;
        for (const tp_observation *stronger = tracker->detections.items; detection->is_weak && stronger < detection;
             stronger++)
            detection->is_used |=
                stronger->class_index != TRIPOD_NO_CLASS && fraction_inside(detection->box, stronger->box) > 0.5;
    }
    TP_TRY(tp_sample_appearances(tracker, tracker->detections.items, tracker->detections.count));
    TP_TRY(tp_associate(tracker, tracker->detections.items, tracker->detections.count, detection_cost, take_detection));
    TP_EACH(track, tracker->tracks) {
        if (track->naming.searched_frame == tracker->frame &&
            (track->naming.found_s < tracker->time_s || !track->naming.is_carried))
            note_miss(tracker, track);
    }
    TP_EACH(detection, tracker->detections) {
        if (!may_start_track(tracker, detection))
            continue;
        TP_TRY(tp_add_track(tracker, detection));
        tp_track *track = &tracker->tracks.items[tracker->tracks.count - 1];
        track->naming.searched_s = tracker->time_s;
        TP_TRY(take_detection(tracker, track, detection));
    }
    return TRIPOD_OK;
}

/* A blob is measured anew in each frame, so it is better than flow if the track has it to itself. */
static bool has_own_blob(const tp_tracker *tracker, const tp_track *track) {
    TP_EACH(blob, tracker->observations) {
        if (overlap_of(blob->box, box_of_track(track)) > 0.5)
            return true;
    }
    return false;
}

/* Once the detector has missed it, flow would follow whatever hides it. */
static tripod_status carry(tp_tracker *tracker, tp_track *track) {
    tp_naming *naming = &track->naming;
    naming->is_carried = tracker->time_s - naming->found_s < (naming->misses ? longest_unfound_s : INFINITY) &&
                         !has_own_blob(tracker, track);
    if (!naming->is_carried || !track->has_flow || naming->misses)
        return TRIPOD_OK;
    const tp_box box = box_of_track(track);
    tp_update_traits(tracker, track, &(tp_observation){box, .region = tp_measure_region(tracker->regions, box)});
    return tp_coast_track(tracker, track);
}

/* A blob that holds a carried track starts none. True if it holds much more, which the detector is then asked about. */
static bool leaves_unexplained(const tp_tracker *tracker, tp_observation *blob) {
    double explained = 0, largest = 0;
    TP_EACH(track, tracker->tracks) {
        const tp_box box = box_of_track(track);
        if (!track->naming.is_carried || track->has_ended || fraction_inside(box, blob->box) == 0)
            continue;
        explained += tp_measure_region(tracker->regions, box_shared(box_grown(box, 0.05), blob->box)).area;
        largest = fmax(largest, track->traits.area);
    }
    blob->is_used |= explained > 0.25 * blob->region.area;
    return blob->is_used && explained > 0 && blob->region.area - explained > 0.3 * largest;
}

tripod_status tp_carry_tracks(tp_tracker *tracker) {
    TP_EACH(track, tracker->tracks) {
        if ((track->naming.is_carried || (track->naming.named_frame && !track->naming.misses)) && !track->has_ended &&
            !is_updated(tracker, track))
            TP_TRY(carry(tracker, track));
    }
    return TRIPOD_OK;
}

tripod_status tp_explain_blobs(tp_tracker *tracker) {
    TP_EACH(blob, tracker->observations) {
        if (leaves_unexplained(tracker, blob))
            TP_APPEND(tracker->ctx, tracker->unexplained, blob->box);
    }
    return TRIPOD_OK;
}

tp_naming tp_join_namings(const tp_naming *old, const tp_naming *new) {
    tp_naming both = new->finds ? *new : *old;
    both.votes = old->votes;
    for (int i = 0; i < CLASSES_REMEMBERED; i++)
        if (new->votes.weights[i] > 0)
            tp_add_vote(&both.votes, new->votes.classes[i], new->votes.weights[i]);
    both.evidence = old->evidence + new->evidence;
    both.support = old->support + new->support;
    both.doubt = old->doubt + new->doubt;
    both.named_frame = old->named_frame ? old->named_frame : new->named_frame;
    both.is_carried = new->is_carried;
    return both;
}

/* Which tracks are reported, and under whose identity. */
#include "track/tracker.h"

static const double longest_handover_s = 1, longest_mistake_s = 3, longest_glimpse_s = 0.3;

/* Detectors repeat their mistakes for some frames. Waiting longer costs nothing where the start is filled in later.
 * What has had only low scores must also have left its place, as mistakes seldom do. */
static bool has_proved_itself(const tp_tracker *tracker, tp_track *track) {
    if (tracker->follows_blobs)
        return track->naming.named_frame || (!track->naming.is_carried && tp_is_object(tracker, track));
    return track->hits >= (tracker->look_ahead_s >= 1 ? 5 : 3) &&
           (!track->is_weak || fraction_inside(track->first.box, box_of_track(track)) == 0);
}

/* The old track keeps its identity and its past, and goes on as the new one. */
static tripod_status take_over(tp_tracker *tracker, tp_track *old, tp_track *new) {
    const s64 from = TP_MAX(new->first.frame, tracker->settled_frame + 1);
    while (old->history.count > 1 && last_measurement(old)->frame >= from)
        old->history.count--;
    TP_EACH(measurement, new->history) {
        if (measurement->frame > last_measurement(old)->frame)
            TP_APPEND(tracker->ctx, old->history, *measurement);
    }
    old->x = new->x;
    old->y = new->y;
    old->width = new->width;
    old->height = new->height;
    old->traits = new->traits;
    old->naming = tp_join_namings(&old->naming, &new->naming);
    old->seen_s = old->strong_s = new->seen_s;
    old->seen_frame = new->seen_frame;
    old->rest.woken_from_s = new->first.time_s;
    old->rest.has_template = false;
    new->has_ended = true;
    return TRIPOD_OK;
}

/* The other has stayed behind on a ghost, a shadow or a reflection, and its object has gone on as this track. */
static bool is_remnant_of(const tp_track *other, const tp_track *track) {
    return !other->naming.is_carried && other->first.frame < track->first.frame &&
           other->traits.sharp < 0.7 * other->traits.soft &&
           2 * other->traits.mass < fmin(other->peak_mass, track->peak_mass) &&
           track->peak_mass < 1.6 * other->peak_mass;
}

/* A track that was lost where and when this one began. With a limit on objects, any that is lost nearby will do. */
static tp_track *find_predecessor(const tp_tracker *tracker, const tp_track *track, bool is_full, bool is_proved) {
    tp_track *best = NULL;
    double least = is_full ? 3 : tracker->follows_blobs ? 0.6 : 0;
    TP_EACH(other, tracker->tracks) {
        if (!is_followed(other))
            continue;
        const tp_measurement *last = last_measurement(other);
        const double distance =
            centre_distance(last->box, track->first.box) / fmax(box_size(last->box), other->peak_size);
        const bool is_timely =
            is_full || fabs(last->time_s - track->first.time_s) < longest_handover_s + tracker->step_s;
        if (distance < least && (is_updated(tracker, other) ? is_remnant_of(other, track) : is_proved && is_timely)) {
            best = other;
            least = distance;
        }
    }
    return best;
}

/* Where there is no room for one more, a track that is lost, or else a far smaller one, makes way. */
static bool make_room(const tp_tracker *tracker, const tp_track *track) {
    tp_track *weakest = NULL;
    double least = box_area(box_of_track(track)) / 2;
    TP_EACH(other, tracker->tracks) {
        const double area = is_updated(tracker, other) ? box_area(box_of_track(other)) : 0;
        if (is_followed(other) && is_reported(tracker, other) && area < least) {
            weakest = other;
            least = area;
        }
    }
    if (weakest)
        weakest->has_ended = true;
    return weakest;
}

/* Looking ahead reports a track from before it was confirmed, but not while too many others were in view. */
static s64 first_free_frame(const tp_tracker *tracker, const tp_track *track) {
    for (s64 frame = tracker->frame; frame >= TP_MAX(track->first.frame, tracker->settled_frame + 1); frame--) {
        int others = 0;
        TP_EACH(other, tracker->tracks) {
            others += other != track && is_reported(tracker, other) &&
                      TP_MAX(other->first.frame, other->shown_from) <= frame &&
                      (!other->has_ended || other->seen_frame >= frame);
        }
        if (others >= tracker->max_objects)
            return frame + 1;
    }
    return 0;
}

/* It was confirmed before its object was, and has dwindled beside it since. */
static bool was_mistaken(const tp_tracker *tracker, const tp_track *track) {
    return is_followed(track) && !track->naming.named_frame &&
           tracker->time_s - track->first.time_s < longest_mistake_s && track->traits.mass < 0.3 * track->peak_mass &&
           2 * track->traits.sharp < track->traits.soft && tp_is_companion(tracker, track);
}

/* A detector named it at once, and it was lost as quickly. Its object has probably gone on as another track. */
static bool was_a_glimpse(const tp_tracker *tracker, const tp_track *track) {
    return is_followed(track) && !track->id && track->naming.named_frame && tracker->step_s < longest_glimpse_s &&
           track->seen_s - track->first.time_s < longest_glimpse_s &&
           tracker->time_s - track->seen_s > 2 * longest_glimpse_s;
}

tripod_status tp_confirm_tracks(tp_tracker *tracker) {
    int followed = 0;
    TP_EACH(track, tracker->tracks) {
        /* Only what has not been reported can be taken back. */
        if (was_mistaken(tracker, track) || was_a_glimpse(tracker, track))
            track->is_confirmed = track->has_ended = track->id != 0;
        /* With its name it comes to count against the limit, so it must pass that now. */
        if (tracker->max_objects && tracker->needs_names && track->naming.named_frame == tracker->frame)
            track->is_confirmed = false;
        followed += is_reported(tracker, track) && !track->has_ended;
    }
    TP_EACH(track, tracker->tracks) {
        if (track->is_confirmed || track->has_ended || !is_updated(tracker, track))
            continue;
        const bool is_proved = has_proved_itself(tracker, track),
                   counts = !tracker->needs_names || track->naming.named_frame,
                   is_full = counts && tracker->max_objects && followed >= tracker->max_objects;
        tp_track *predecessor =
            is_proved || is_established(track) ? find_predecessor(tracker, track, is_full, is_proved) : NULL;
        if (predecessor) {
            TP_TRY(take_over(tracker, predecessor, track));
        } else if (is_proved && (track->naming.named_frame || !tp_is_fragment(tracker, track)) &&
                   (!is_full || make_room(tracker, track))) {
            track->is_confirmed = true;
            track->confirmed_frame = tracker->frame;
            track->shown_from = tracker->max_objects ? first_free_frame(tracker, track) : 0;
            followed += counts && !is_full;
        }
    }
    return TRIPOD_OK;
}

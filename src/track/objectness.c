/* Whether a track of blobs follows an object. Rain, flicker, leaves and a clock all make blobs, but an object has a
 * sharp outline, keeps its shape from frame to frame, and either goes somewhere or is too large and solid to be
 * anything else. Lengths are shares of the picture's shorter side, unless their names say otherwise. */
#include "track/tracker.h"

static const double outline_halving_s = 0.5, peak_halving_s = 2, jitter_px = 3, time_lapse_step_s = 1.5;
static const double solid_thickness = 0.065, sure_sharpness = 0.6, plain_sharpness = 0.75, plain_clutter = 0.4;
static const double doubtful_wait_s = 0.8, thickness_of_a_second = 0.025, undoubted_side = 0.08;
static const double loitering_s = 2, loitering_steps = 8;

static tp_box as_shares(const tp_tracker *tracker, tp_box box) {
    return (tp_box){box.x / tracker->width, box.y / tracker->height, box.width / tracker->width,
                    box.height / tracker->height};
}

void tp_note_failure(tp_tracker *tracker, const tp_track *track) {
    if (tracker->follows_blobs && !track->is_confirmed)
        tp_add_clutter(&tracker->clutter, as_shares(tracker, box_grown(last_measurement(track)->box, 0.5)),
                       track->traits.area, tracker->time_s);
}

static bool keeps_shape(const tp_tracker *tracker, const tp_track *track, tp_box last, const tp_observation *now) {
    const double area = now->region.area, step = centre_distance(last, now->box);
    const bool enters = touches_edge(last, tracker->width, tracker->height) && fraction_inside(last, now->box) > 0.8;
    const bool is_alike = 2 * fmin(area, track->traits.area) > fmax(area, track->traits.area) &&
                          step < 1.5 * box_size(now->box) + 4 / tracker->regions->to_x;
    return track->seen_frame >= tracker->frame - 2 && (enters || is_alike);
}

void tp_update_traits(const tp_tracker *tracker, tp_track *track, const tp_observation *observation) {
    tp_traits *own = &track->traits;
    const tp_region *region = &observation->region;
    const bool is_first = !track->history.count;
    const tp_box box = observation->box, last = is_first ? box : last_measurement(track)->box;
    if (is_first || !keeps_shape(tracker, track, last, observation)) {
        own->origin = box;
        own->steady_s = own->most_area = own->steps = 0;
    } else {
        own->steady_s += tracker->step_s;
        own->steps += centre_distance(last, box) * tracker->regions->to_x >= 0.5 &&
                      (box.x - last.x) * (box.x - own->origin.x) + (box.y - last.y) * (box.y - own->origin.y) > 0;
    }
    const double kept = exp2(-tracker->step_s / outline_halving_s), peak_kept = exp2(-tracker->step_s / peak_halving_s);
    own->sharp = kept * own->sharp + region->sharp;
    own->soft = kept * own->soft + region->soft;
    own->contrast += (is_first ? 1 : 1 - kept) * (region->contrast - own->contrast);
    own->clutter = tp_clutter_at(&tracker->clutter, as_shares(tracker, box), region->area, tracker->time_s);
    own->area = region->area;
    own->most_area = fmax(own->most_area, own->area);
    own->mass = region->area * region->contrast;
    track->peak_mass = fmax(own->mass, peak_kept * track->peak_mass);
    track->peak_size = fmax(box_size(box), peak_kept * track->peak_size);
}

bool tp_may_be_object(const tp_tracker *tracker, const tp_track *track) {
    const tp_traits *own = &track->traits;
    return own->sharp >= 0.2 * own->soft && own->most_area >= tracker->least_area - 1e-6 &&
           own->area >= 0.7 * tracker->least_area;
}

/* Is the other an object in view, no further away than this share of its size? */
static bool is_beside(const tp_tracker *tracker, const tp_track *track, const tp_track *other, double reach) {
    const tp_box box = box_of_track(other);
    return is_followed(other) && is_updated(tracker, other) &&
           fraction_inside(box_of_track(track), box_grown(box, reach * other->peak_size / box_size(box))) > 0;
}

bool tp_is_fragment(const tp_tracker *tracker, const tp_track *track) {
    TP_EACH(other, tracker->tracks) {
        if (is_beside(tracker, track, other, 0.3) && other->traits.mass < 0.9 * other->peak_mass &&
            track->traits.mass + other->traits.mass < 1.35 * other->peak_mass)
            return true;
    }
    return false;
}

bool tp_is_companion(const tp_tracker *tracker, const tp_track *track) {
    TP_EACH(other, tracker->tracks) {
        const bool is_faint = track->traits.contrast < 0.55 * other->traits.contrast;
        if (other->traits.area >= (is_faint ? 1.5 : 10) * track->traits.area && is_beside(tracker, track, other, 0.4))
            return true;
    }
    return false;
}

static bool touches_an_object(const tp_tracker *tracker, const tp_track *track) {
    TP_EACH(other, tracker->tracks) {
        if (is_beside(tracker, track, other, 0.1))
            return true;
    }
    return false;
}

/* How far both ends of a side have moved the same way. Growing alone moves one. An end on the picture's edge cannot
 * move, so the other speaks for it, unless the blob is only a sliver there. */
static double shift_between(double first, double end, double new_first, double new_end, double side) {
    const double low = new_first - first, high = new_end - end;
    if (fmax(first, new_first) < 1 || fmin(end, new_end) > side - 1)
        return new_end - new_first > undoubted_side * side ? (low + high) / 2 : 0;
    return low * high <= 0 ? 0 : fabs(low) < fabs(high) ? low : high;
}

/* Has the box moved by this share of its own width or height, and by more than its outline jitters? */
static bool has_travelled(const tp_tracker *tracker, tp_box from, tp_box to, double share) {
    const double across = shift_between(left_of(from), right_of(from), left_of(to), right_of(to), tracker->width);
    const double down = shift_between(top_of(from), bottom_of(from), top_of(to), bottom_of(to), tracker->height);
    const double jitter = jitter_px / tracker->regions->to_x;
    return squared(across / (share * fmin(1.4 * from.width, to.width) + jitter)) +
               squared(down / (share * fmin(1.4 * from.height, to.height) + jitter)) >=
           1;
}

/* Someone far away who steps out of a gate goes nowhere, but keeps shifting for longer than any drop or insect lasts.
 */
static bool has_loitered(const tp_tracker *tracker, const tp_traits *own, tp_box box) {
    return !touches_edge(box, tracker->width, tracker->height) && own->steady_s >= loitering_s &&
           own->steps >= loitering_steps && own->area >= 2 * tracker->least_area &&
           centre_distance(own->origin, box) >= 0.5 * sqrt(own->area) + jitter_px / tracker->regions->to_x;
}

bool tp_is_object(const tp_tracker *tracker, tp_track *track) {
    tp_traits *own = &track->traits;
    if (!tp_may_be_object(tracker, track))
        return false;
    /* In a time lapse, nothing can be followed from frame to frame. */
    if (tracker->step_s >= time_lapse_step_s)
        return true;
    if (tp_is_companion(tracker, track)) {
        own->steady_s = 0;
        return false;
    }
    const tp_box box = last_measurement(track)->box;
    const double side = fmin(tracker->width, tracker->height), thickness = own->area / box_size(box) / side;
    const double sharpness = own->sharp / fmax(own->sharp + own->soft, 1e-9), steady_s = own->steady_s + 1e-6;
    const bool is_solid = thickness > solid_thickness && 2 * own->area > box_area(box) && sharpness >= sure_sharpness;
    const bool is_plain =
        sharpness >= plain_sharpness && own->clutter < plain_clutter && !touches_an_object(tracker, track);
    if (is_solid && steady_s >= tracker->least_lasting_s + (is_plain ? 0 : doubtful_wait_s))
        return true;
    if (sharpness >= sure_sharpness && own->clutter < plain_clutter && has_loitered(tracker, own, box))
        return true;
    /* The smaller a thing is, the more it could be rain or an insect, and the longer it must last. It must go further
     * if it is among clutter, has a soft outline, or has long been there with one. */
    const double age_s = tracker->time_s - track->first.time_s;
    const double doubt =
        1.5 * own->clutter + 2 * fmax(sure_sharpness - sharpness, 0) + (sharpness < 0.5 ? fmin(age_s / 10, 1) : 0);
    return steady_s >= TP_CLAMP(thickness_of_a_second / thickness, 0.2, 1.2) && own->steps >= 3 &&
           has_travelled(tracker, own->origin, box, 0.5 + doubt * fmin(1, undoubted_side * side / sqrt(own->area)));
}

bool tp_has_arrived(const tp_tracker *tracker, tp_track *track) {
    const tp_traits *own = &track->traits;
    return tp_is_object(tracker, track) ||
           (own->steady_s >= 0.5 && own->area > 0.3 * box_area(box_of_track(track)) &&
            own->area >= tracker->least_area && own->sharp > 2 * own->soft && own->clutter < plain_clutter);
}

/* One blob is not always one object: an object may break into several, and objects that meet form one. */
#include "track/tracker.h"

enum { NO_BLOB = -1 };
static const double longest_absent_s = 0.5, group_error = 0.08 /* In sizes of the box. */;

static bool is_present(const tp_tracker *tracker, const tp_track *track) {
    return is_established(track) && tracker->time_s - track->seen_s < fmax(longest_absent_s, 1.5 * tracker->step_s);
}

/* Fragments lie one above the other, or one is small. Two large ones side by side are objects that part. */
static bool are_fragments(const tp_tracker *tracker, tp_box a, tp_box b) {
    const bool stacked =
        overlap_width(a, b) > 0.3 * fmin(a.width, b.width) && overlap_height(a, b) < 0.5 * fmin(a.height, b.height);
    const tp_box both = box_around(a, b);
    if (!stacked && fmin(box_area(a), box_area(b)) > 0.3 * fmax(box_area(a), box_area(b)) &&
        both.width > 0.4 * both.height)
        return false;
    bool fit_a_track = false;
    TP_EACH(track, tracker->tracks) {
        if (!is_present(tracker, track))
            continue;
        const tp_box box = box_of_track(track), around = box_grown(box, 0.1);
        if (fraction_inside(a, around) > 0.75 && fraction_inside(b, around) > 0.75)
            fit_a_track = true;
        else if (fmax(fraction_inside(box, a), fraction_inside(box, b)) > 0.6)
            return false;
    }
    return fit_a_track;
}

static void merge_fragments(tp_tracker *tracker) {
    tp_observation *all = tracker->observations.items;
    size_t kept = 0;
    for (size_t i = 0; i < tracker->observations.count; i++) {
        size_t whole = 0;
        while (whole < kept && !(!all[i].is_used && !all[whole].is_used &&
                                 fraction_inside(all[i].box, box_grown(all[whole].box, 1)) > 0 &&
                                 are_fragments(tracker, all[whole].box, all[i].box)))
            whole++;
        if (whole < kept)
            all[whole].box = box_around(all[whole].box, all[i].box);
        else
            all[kept++] = all[i];
    }
    tracker->observations.count = kept;
}

/* One that is not yet confirmed keeps its own place in a blob only for a while. */
static bool may_share_blob(const tp_tracker *tracker, const tp_track *track) {
    return is_present(tracker, track) &&
           (track->is_confirmed || (tracker->time_s - track->strong_s < 1 && track->traits.steady_s > 0.3 &&
                                    tp_may_be_object(tracker, track)));
}

static int blob_under(const tp_tracker *tracker, const tp_track *track) {
    int best = NO_BLOB;
    double most = 0.4;
    const size_t count = may_share_blob(tracker, track) ? tracker->observations.count : 0;
    for (size_t i = 0; i < count; i++) {
        const double share = fraction_inside(box_of_track(track), tracker->observations.items[i].box);
        best = share > most ? (int)i : best;
        most = fmax(most, share);
    }
    return best;
}

/* Places one of a group of tracks in their blob, along one axis. The outermost tracks go to the blob's ends. */
static double position_in_blob(double centre, double length, double group_centre, double group_length,
                               double blob_centre, double blob_length) {
    const double slack = fmax(blob_length - length, 0) / 2, old_slack = (group_length - length) / 2 - 1e-6,
                 off = centre - group_centre;
    if (old_slack <= 0)
        return blob_centre;
    return fabs(off) >= old_slack ? blob_centre + copysign(slack, off)
                                  : TP_CLAMP(centre, blob_centre - slack, blob_centre + slack);
}

/* A track that has been inside a larger one for longer than it was ever seen alone was only a piece of it. */
static bool is_duplicate(const tp_tracker *tracker, const tp_track *track) {
    const tp_box box = box_of_track(track);
    if (tracker->time_s - track->strong_s < fmin(track->hits * 0.05, 3))
        return false;
    TP_EACH(other, tracker->tracks) {
        if (other->blob == track->blob && box_area(box_of_track(other)) > box_area(box) &&
            fraction_inside(box, box_of_track(other)) > 0.7)
            return true;
    }
    return false;
}

static tripod_status split_blob(tp_tracker *tracker, int index) {
    tp_observation *blob = &tracker->observations.items[index];
    const tp_box all = blob->box;
    TP_EACH(track, tracker->tracks) {
        if (track->blob == index && !track->naming.is_carried && is_duplicate(tracker, track)) {
            track->blob = NO_BLOB;
            track->has_ended = true;
        }
    }
    tp_box group = {0};
    int members = 0;
    double explained = 0;
    TP_EACH(track, tracker->tracks) {
        if (track->blob != index)
            continue;
        group = members++ ? box_around(group, box_of_track(track)) : box_of_track(track);
        explained += track->traits.area;
    }
    if (members < 2 || blob->is_used || explained < 0.55 * blob->region.area)
        return TRIPOD_OK;
    TP_EACH(track, tracker->tracks) {
        if (track->blob != index || is_updated(tracker, track) || track->naming.is_carried)
            continue;
        tp_box box = box_of_track(track);
        /* One that has nearly the group's height grows and shrinks with it. */
        const double pace = box.height > 0.75 * all.height ? fmin(0.5 * tracker->step_s, 1) : 0;
        const double growth = 1 + pace * (all.height / box.height - 1);
        box.x = position_in_blob(box.x, box.width, group.x, group.width, all.x, all.width);
        box.y = position_in_blob(box.y, box.height, group.y, group.height, all.y, all.height);
        track->width = box.width *= growth;
        track->height = box.height *= growth;
        TP_TRY(tp_correct_track(tracker, track, box, last_measurement(track)->score, group_error));
    }
    blob->is_used = true;
    return TRIPOD_OK;
}

/* How narrow a neck must be to part two objects, as a share of their breadth. The longer the blob is for one object,
 * the wider it may be. */
static double widest_neck_by_size(tp_box whole, const tp_cut *cut, int axis, tp_box usual) {
    for (const tp_box *part = cut->parts; part < cut->parts + 2; part++) {
        const double across = part->width / usual.width, down = part->height / usual.height;
        if (across < 0.6 || down < 0.65 || (axis ? across : down) > 1.7)
            return 0;
    }
    const double lengths = axis ? whole.height / usual.height : whole.width / usual.width;
    return fmin(1.5 * (lengths - 1.2), 0.8);
}

/* Until the usual size is known, only parts that stand side by side are cut, and upright ones more readily. */
static double widest_neck_by_shape(tp_box whole, const tp_cut *cut, int axis) {
    const tp_box a = cut->parts[0], b = cut->parts[1];
    if (axis || whole.width < 0.4 * whole.height ||
        fmin(box_area(a), box_area(b)) < 0.3 * fmax(box_area(a), box_area(b)))
        return 0;
    const bool are_upright =
        fmin(a.height, b.height) > 0.7 * whole.height && fmax(a.height / a.width, b.height / b.width) > 1.8;
    return are_upright && whole.width > 0.52 * whole.height ? 0.85 : 0.4;
}

static double widest_neck(tp_box whole, const tp_cut *cut, int axis, tp_box usual) {
    return usual.height > 0 ? widest_neck_by_size(whole, cut, axis, usual) : widest_neck_by_shape(whole, cut, axis);
}

/* Cuts a blob at its neck for as long as that gives parts that could each be an object. */
static tripod_status cut_blob(tp_tracker *tracker, size_t index) {
    while (!tracker->observations.items[index].is_used && tracker->observations.count < MOST_OBSERVATIONS) {
        const tp_box whole = tracker->observations.items[index].box, usual = tp_usual_size(&tracker->sizes, whole);
        tp_cut best = {0};
        double most_room = 0;
        for (int axis = 0; axis < 2; axis++) {
            const double shortest = usual.height ? 0.6 * (axis ? usual.height : usual.width) : 0.2 * whole.height;
            const tp_cut cut = tp_find_neck(tracker->regions, whole, axis, shortest);
            const double room = cut.neck < 1 ? widest_neck(whole, &cut, axis, usual) - cut.neck : 0;
            best = room > most_room ? cut : best;
            most_room = fmax(room, most_room);
        }
        if (most_room <= 0)
            break;
        tracker->observations.items[index].box = best.parts[0];
        TP_APPEND(tracker->ctx, tracker->observations, (tp_observation){.box = best.parts[1], .score = 1});
    }
    return TRIPOD_OK;
}

tripod_status tp_merge_and_split_blobs(tp_tracker *tracker) {
    TP_EACH(blob, tracker->observations) { blob->box = tp_trim_region(tracker->regions, blob->box); }
    merge_fragments(tracker);
    for (size_t i = 0; i < tracker->observations.count; i++)
        TP_TRY(cut_blob(tracker, i));
    TP_EACH(blob, tracker->observations) { blob->region = tp_measure_region(tracker->regions, blob->box); }
    TP_EACH(track, tracker->tracks) { track->blob = blob_under(tracker, track); }
    for (size_t i = 0; i < tracker->observations.count; i++)
        TP_TRY(split_blob(tracker, (int)i));
    return TRIPOD_OK;
}

#include "track/tracker.h"

enum { NO_BLOB = -1 };
static const double longest_absent_s = 0.5, group_error = 0.08 /* In sizes of the box. */;

static bool is_present(const tp_tracker *tracker, const tp_track *track) {
    return track->is_confirmed && !track->has_ended &&
           tracker->time_s - track->seen_s < fmax(longest_absent_s, 1.5 * tracker->step_s);
}

/* Pieces lie one above the other, or one is small. Two large ones side by side are objects that part. */
static bool are_pieces(const tp_tracker *tracker, tp_box a, tp_box b) {
    const bool stacked =
        shared_width(a, b) > 0.3 * fmin(a.width, b.width) && shared_height(a, b) < 0.5 * fmin(a.height, b.height);
    const tp_box both = box_around(a, b);
    if (!stacked && fmin(box_area(a), box_area(b)) > 0.3 * fmax(box_area(a), box_area(b)) &&
        both.width > 0.4 * both.height)
        return false;
    bool fit_a_track = false;
    TP_EACH(track, tracker->tracks) {
        if (!is_present(tracker, track))
            continue;
        const tp_box box = box_of_track(track), around = box_grown(box, 0.1);
        if (share_inside(a, around) > 0.75 && share_inside(b, around) > 0.75)
            fit_a_track = true;
        else if (fmax(share_inside(box, a), share_inside(box, b)) > 0.6)
            return false;
    }
    return fit_a_track;
}

static void join_pieces(tp_tracker *tracker) {
    tp_observation *all = tracker->observations.items;
    size_t kept = 0;
    for (size_t i = 0; i < tracker->observations.count; i++) {
        size_t whole = 0;
        while (whole < kept && !(share_inside(all[i].box, box_grown(all[whole].box, 1)) > 0 &&
                                 are_pieces(tracker, all[whole].box, all[i].box)))
            whole++;
        if (whole < kept)
            all[whole].box = box_around(all[whole].box, all[i].box);
        else
            all[kept++] = all[i];
    }
    tracker->observations.count = kept;
}

static int blob_under(const tp_tracker *tracker, const tp_track *track) {
    int best = NO_BLOB;
    double most = 0.4;
    for (size_t i = 0; is_present(tracker, track) && i < tracker->observations.count; i++) {
        const double share = share_inside(box_of_track(track), tracker->observations.items[i].box);
        best = share > most ? (int)i : best;
        most = fmax(most, share);
    }
    return best;
}

/* Where a member of a group is along one direction. The group's ends are those of its outermost members. */
static double fit_into(double centre, double length, double group_centre, double group_length, double blob_centre,
                       double blob_length) {
    const double play = fmax(blob_length - length, 0) / 2, old_play = (group_length - length) / 2 - 1e-6,
                 off = centre - group_centre;
    if (old_play <= 0)
        return blob_centre;
    return fabs(off) >= old_play ? blob_centre + copysign(play, off)
                                 : TP_CLAMP(centre, blob_centre - play, blob_centre + play);
}

/* A track that has been inside a larger one for longer than it was ever seen alone was only a piece of it. */
static bool is_duplicate(const tp_tracker *tracker, const tp_track *track) {
    const tp_box box = box_of_track(track);
    if (tracker->time_s - track->sure_s < fmin(track->evidence * 0.05, 3))
        return false;
    TP_EACH(other, tracker->tracks) {
        if (other->blob == track->blob && box_area(box_of_track(other)) > box_area(box) &&
            share_inside(box, box_of_track(other)) > 0.7)
            return true;
    }
    return false;
}

static tripod_status share_out(tp_tracker *tracker, int index) {
    tp_observation *blob = &tracker->observations.items[index];
    const tp_box all = blob->box;
    TP_EACH(track, tracker->tracks) {
        if (track->blob == index && is_duplicate(tracker, track)) {
            track->blob = NO_BLOB;
            track->has_ended = true;
        }
    }
    tp_box group = {0};
    int members = 0;
    TP_EACH(track, tracker->tracks) {
        if (track->blob == index)
            group = members++ ? box_around(group, box_of_track(track)) : box_of_track(track);
    }
    if (members < 2)
        return TRIPOD_OK;
    TP_EACH(track, tracker->tracks) {
        if (track->blob != index)
            continue;
        tp_box box = box_of_track(track);
        /* One that has nearly the group's height grows and shrinks with it. */
        const double pace = box.height > 0.75 * all.height ? fmin(0.5 * tracker->step_s, 1) : 0;
        const double growth = 1 + pace * (all.height / box.height - 1);
        box.x = fit_into(box.x, box.width, group.x, group.width, all.x, all.width);
        box.y = fit_into(box.y, box.height, group.y, group.height, all.y, all.height);
        track->width = box.width *= growth;
        track->height = box.height *= growth;
        TP_TRY(tp_mark_track(tracker, track, box, blob->score, group_error));
    }
    blob->is_taken = true;
    return TRIPOD_OK;
}

tripod_status tp_untangle_blobs(tp_tracker *tracker) {
    join_pieces(tracker);
    TP_EACH(track, tracker->tracks) { track->blob = blob_under(tracker, track); }
    for (size_t i = 0; i < tracker->observations.count; i++)
        TP_TRY(share_out(tracker, (int)i));
    return TRIPOD_OK;
}

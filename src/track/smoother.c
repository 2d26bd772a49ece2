/* Fixed-lag smoothing: a track's box in one frame comes from its measurements before and after that frame. */
#include "track/tracker.h"

#include <stdlib.h>
#include <string.h>

static const double smoothing_s = 0.6, longest_coast_s = 0.25, hits_to_coast = 5;
enum { LONGEST_PAST = 1024 };

bool tp_can_report(const tp_tracker *tracker, bool at_end) {
    const s64 next = tracker->settled_frame + 1;
    return next <= tracker->frame && (at_end || tracker->frame - next >= MOST_FRAMES_AHEAD ||
                                      tracker->time_s - tp_time_of(tracker, next) >= tracker->look_ahead_s - 1e-6);
}

/* Fits a straight line to the measurements around `centre`. Unlike a mean, that does not lag at a track's ends. */
static tp_box smoothed(const tp_track *track, const tp_measurement *centre) {
    double total = 0, times = 0, squares = 0, sums[4] = {0}, products[2] = {0};
    TP_EACH(measurement, track->history) {
        const double time = measurement->time_s - centre->time_s, weight = 1 - fabs(time) / smoothing_s;
        if (weight <= 0 || (time == 0 && measurement != centre))
            continue;
        const double values[] = {measurement->box.x, measurement->box.y, measurement->box.width,
                                 measurement->box.height};
        total += weight;
        times += weight * time;
        squares += weight * time * time;
        for (int i = 0; i < 4; i++)
            sums[i] += weight * values[i];
        for (int i = 0; i < 2; i++)
            products[i] += weight * time * values[i];
    }
    const double spread = total * squares - times * times;
    double position[2];
    for (int i = 0; i < 2; i++)
        position[i] = spread > 1e-9 ? (sums[i] * squares - products[i] * times) / spread : sums[i] / total;
    return (tp_box){position[0], position[1], sums[2] / total, sums[3] / total};
}

/* False if the track is not known to be anywhere. */
static bool locate(const tp_tracker *tracker, const tp_track *track, s64 frame, tp_box *box,
                   const tp_measurement **before) {
    const tp_measurement *after = track->history.items, *end = after + track->history.count;
    while (after < end && after->frame < frame)
        after++;
    if (after == end) {
        /* Without the frames to come, a short gap is bridged by the prediction. */
        *before = end - 1;
        *box = box_of_track(track);
        return frame == tracker->frame && !track->has_ended && tracker->time_s - track->seen_s < longest_coast_s &&
               track->hits > hits_to_coast;
    }
    *before = after->frame == frame || after == track->history.items ? after : after - 1;
    const tp_box from = smoothed(track, *before), to = after == *before ? from : smoothed(track, after);
    const double span_s = after->time_s - (*before)->time_s;
    const double share = span_s > 0 ? (tp_time_of(tracker, frame) - (*before)->time_s) / span_s : 0;
    *box = (tp_box){from.x + share * (to.x - from.x), from.y + share * (to.y - from.y),
                    from.width + share * (to.width - from.width), from.height + share * (to.height - from.height)};
    return (*before)->frame <= frame;
}

static tp_report report_of(const tp_tracker *tracker, const tp_track *track, tp_measurement at, bool was_seen) {
    const double left = fmax(left_of(at.box), 0), width = fmin(right_of(at.box), tracker->width) - left;
    const double top = fmax(top_of(at.box), 0), height = fmin(bottom_of(at.box), tracker->height) - top;
    return (tp_report){
        {at.frame, track->id, at.time_s, {(float)left, (float)top, (float)width, (float)height, at.score}, was_seen},
        class_of(tracker, track)};
}

/* A long past is thinned. */
static tripod_status add_to_past(tp_tracker *tracker, tp_track *track, tp_measurement at) {
    if (track->past.count == LONGEST_PAST) {
        track->past.count /= 2;
        for (size_t i = 0; i < track->past.count; i++)
            track->past.items[i] = track->past.items[2 * i];
    }
    TP_APPEND(tracker->ctx, track->past, at);
    return TRIPOD_OK;
}

static tripod_status report_origins(tp_tracker *tracker, const tp_track *track, s64 frame) {
    if (track->first.frame < (track->past.count ? track->past.items->frame : frame) && !track->shown_from)
        TP_APPEND(tracker->ctx, tracker->origins, report_of(tracker, track, track->first, true));
    TP_EACH(at, track->past) { TP_APPEND(tracker->ctx, tracker->origins, report_of(tracker, track, *at, true)); }
    return TRIPOD_OK;
}

static tripod_status report_track(tp_tracker *tracker, tp_track *track, s64 frame) {
    tp_measurement at = {.frame = frame, .time_s = tp_time_of(tracker, frame)};
    const tp_measurement *measurement;
    if (!track->is_confirmed || frame < track->shown_from || !locate(tracker, track, frame, &at.box, &measurement))
        return TRIPOD_OK;
    at.score = measurement->score;
    tp_report report = report_of(tracker, track, at, measurement->frame == frame);
    if (report.seen.box.width < 1 || report.seen.box.height < 1)
        return TRIPOD_OK;
    if (!is_reported(tracker, track))
        return add_to_past(tracker, track, at);
    if (!track->id) {
        report.seen.track = track->id = ++tracker->track_count;
        TP_TRY(report_origins(tracker, track, frame));
    }
    TP_APPEND(tracker->ctx, tracker->sightings, report);
    return TRIPOD_OK;
}

/* Keeps the last measurement up to the frame, those that are needed to smooth it, and all later ones. */
static void trim_history(const tp_tracker *tracker, tp_track *track, s64 frame) {
    const tp_measurement *history = track->history.items;
    size_t last = 0, first = 0;
    while (last + 1 < track->history.count && history[last + 1].frame <= frame)
        last++;
    const double kept_s = track->rest.active_frame && is_reported(tracker, track) ? smoothing_s : TRIPOD_EVENT_DELAY_S;
    while (first < last && (history[last].time_s - history[first].time_s >= kept_s || last - first > MOST_FRAMES_AHEAD))
        first++;
    track->history.count -= first;
    memmove(track->history.items, history + first, track->history.count * sizeof *history);
}

static int by_track(const void *first, const void *second) {
    const tp_report *a = first, *b = second;
    return (a->seen.track > b->seen.track) - (a->seen.track < b->seen.track);
}

tripod_status tp_report_frame(tp_tracker *tracker) {
    const s64 frame = ++tracker->settled_frame;
    tracker->origins.count = tracker->sightings.count = 0;
    TP_EACH(track, tracker->tracks) { TP_TRY(report_track(tracker, track, frame)); }
    if (tracker->sightings.count)
        qsort(tracker->sightings.items, tracker->sightings.count, sizeof(tp_report), by_track);
    TP_TRY(TP_MAKE_ROOM(tracker->ctx, tracker->ended, tracker->tracks.count));
    size_t kept = tracker->ended.count = 0;
    TP_EACH(track, tracker->tracks) {
        if (track->has_ended && (!track->is_confirmed || track->seen_frame <= frame)) {
            if (track->id)
                tracker->ended.items[tracker->ended.count++] = track->id;
            tp_release_track(track);
        } else {
            trim_history(tracker, track, frame);
            tracker->tracks.items[kept++] = *track;
        }
    }
    tracker->tracks.count = kept;
    return TRIPOD_OK;
}

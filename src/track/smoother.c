/* Fixed-lag smoothing: a track's box in one frame comes from its measurements before and after that frame. */
#include "track/tracker.h"

#include <stdlib.h>
#include <string.h>

static const double smoothing_s = 0.6, longest_coast_s = 0.25, hits_to_coast = 5;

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

static tripod_sighting sighting_of(const tp_tracker *tracker, const tp_track *track, tp_measurement at, bool was_seen) {
    const double left = fmax(left_of(at.box), 0), width = fmin(right_of(at.box), tracker->width) - left;
    const double top = fmax(top_of(at.box), 0), height = fmin(bottom_of(at.box), tracker->height) - top;
    return (tripod_sighting){
        at.frame, track->id, at.time_s, {(float)left, (float)top, (float)width, (float)height, at.score}, was_seen};
}

static tripod_status report_track(tp_tracker *tracker, tp_track *track, s64 frame) {
    tp_box box;
    const tp_measurement *measurement;
    if (!track->is_confirmed || frame < track->shown_from || !locate(tracker, track, frame, &box, &measurement))
        return TRIPOD_OK;
    tripod_sighting sighting =
        sighting_of(tracker, track, (tp_measurement){frame, tp_time_of(tracker, frame), box, measurement->score},
                    measurement->frame == frame);
    if (sighting.box.width < 1 || sighting.box.height < 1)
        return TRIPOD_OK;
    if (!track->id) {
        sighting.track = track->id = ++tracker->track_count;
        if (track->first.frame < frame && !track->shown_from)
            TP_APPEND(tracker->ctx, tracker->origins, sighting_of(tracker, track, track->first, true));
    }
    TP_APPEND(tracker->ctx, tracker->sightings, sighting);
    return TRIPOD_OK;
}

/* Keeps the last measurement up to the frame, those that are needed to smooth it, and all later ones. */
static void trim_history(tp_track *track, s64 frame) {
    const tp_measurement *history = track->history.items;
    size_t last = 0, first = 0;
    while (last + 1 < track->history.count && history[last + 1].frame <= frame)
        last++;
    const double kept_s = track->rest.active_frame ? smoothing_s : TRIPOD_EVENT_DELAY_S;
    while (first < last && (history[last].time_s - history[first].time_s >= kept_s || last - first > MOST_FRAMES_AHEAD))
        first++;
    track->history.count -= first;
    memmove(track->history.items, history + first, track->history.count * sizeof *history);
}

static int by_track(const void *first, const void *second) {
    const tripod_sighting *a = first, *b = second;
    return (a->track > b->track) - (a->track < b->track);
}

tripod_status tp_report_frame(tp_tracker *tracker) {
    const s64 frame = ++tracker->settled_frame;
    const size_t first = tracker->sightings.count;
    tracker->origins.count = 0;
    TP_EACH(track, tracker->tracks) { TP_TRY(report_track(tracker, track, frame)); }
    if (tracker->sightings.count > first)
        qsort(tracker->sightings.items + first, tracker->sightings.count - first, sizeof(tripod_sighting), by_track);
    TP_TRY(TP_MAKE_ROOM(tracker->ctx, tracker->ended, tracker->tracks.count));
    size_t kept = tracker->ended.count = 0;
    TP_EACH(track, tracker->tracks) {
        if (track->has_ended && (!track->is_confirmed || track->seen_frame <= frame)) {
            if (track->id)
                tracker->ended.items[tracker->ended.count++] = track->id;
            free(track->history.items);
        } else {
            trim_history(track, frame);
            tracker->tracks.items[kept++] = *track;
        }
    }
    tracker->tracks.count = kept;
    return TRIPOD_OK;
}

#include "watch/tracked_frames.h"

#include <stdlib.h>

static tripod_status add_reports(tripod_context *ctx, tp_tracked_frames *all, const tp_report *reports, size_t count) {
    for (size_t i = 0; i < count; i++) {
        TP_APPEND(ctx, all->sightings, reports[i].seen);
        TP_APPEND(ctx, all->classes, reports[i].class_index);
    }
    return TRIPOD_OK;
}

static tripod_status add_frame(tp_tracked_frames *all, const tp_tracker *tracker) {
    tripod_context *ctx = tracker->ctx;
    TP_TRY(add_reports(ctx, all, tracker->origins.items, tracker->origins.count));
    TP_TRY(add_reports(ctx, all, tracker->sightings.items, tracker->sightings.count));
    TP_EACH(track, tracker->ended) { TP_APPEND(ctx, all->ended, *track); }
    TP_APPEND(ctx, all->frames,
              (tripod_tracked_frame){tracker->settled_frame, tp_time_of(tracker, tracker->settled_frame),
                                     .sighting_count = tracker->origins.count + tracker->sightings.count,
                                     .ended_count = tracker->ended.count});
    return TRIPOD_OK;
}

tripod_status tp_settle_frames(tp_tracked_frames *all, tp_tracker *tracker, bool at_end) {
    all->frames.count = all->sightings.count = all->classes.count = all->ended.count = 0;
    while (tp_can_report(tracker, at_end)) {
        TP_TRY(tp_report_frame(tracker));
        TP_TRY(add_frame(all, tracker));
    }
    /* Only now have the lists stopped moving. */
    size_t sightings = 0, ended = 0;
    TP_EACH(frame, all->frames) {
        frame->sightings = frame->sighting_count ? all->sightings.items + sightings : NULL;
        frame->classes = frame->sighting_count ? all->classes.items + sightings : NULL;
        frame->ended = frame->ended_count ? all->ended.items + ended : NULL;
        sightings += frame->sighting_count;
        ended += frame->ended_count;
    }
    return TRIPOD_OK;
}

void tp_release_tracked_frames(tp_tracked_frames *all) {
    free(all->frames.items);
    free(all->sightings.items);
    free(all->classes.items);
    free(all->ended.items);
}

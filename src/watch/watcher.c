/* The pipeline: preprocessing, motion and events, detection, tracking, and counting. */
#include "watch/counter.h"
#include "watch/detection.h"
#include "watch/events.h"
#include "watch/finding.h"
#include "watch/motion.h"
#include "watch/polygon.h"
#include "watch/stillness.h"
#include "watch/tracked_frames.h"

#include <stdlib.h>

static const double longest_lasting_s = 0.3;

struct tripod_watcher {
    tripod_context *ctx;
    tripod_track_source source;
    tp_preprocessor preprocessor;
    tp_motion motion;
    tp_events events;
    tp_detection detection;
    tp_finding finding;
    tp_searches searches;
    tp_boxes given, found; /* For the next frame, and of the last. */
    tp_boxes present;
    tp_sampler sampler;
    tp_regions regions;
    tp_tracker tracker;      /* Of the source. */
    tp_tracker blob_tracker; /* Used for events only, where they come from motion and the source is another. */
    tp_tracker *for_events;
    tp_tracked_frames settled;
    tp_counter counter;
    tp_stillness stillness;
    bool is_at_rest;
    TP_LIST(tripod_sighting) sightings;
    TP_LIST(int32_t) sighting_classes;
    tripod_watch_result result;
};

static const tripod_watcher_params default_params = {.struct_size = sizeof default_params,
                                                     .sensitivity = 50,
                                                     .min_size = 3,
                                                     .min_event_length = 0.1,
                                                     .time_post_event = 2,
                                                     .hold_time = 60,
                                                     .pixel_aspect = 1,
                                                     .analysis_size = 360,
                                                     .finder_width = 640,
                                                     .finder_height = 640};

tripod_status tripod_watcher_defaults(tripod_watcher_params *params, size_t size) {
    return tp_give_defaults(params, size, &default_params);
}

static tripod_status set_up(tripod_watcher *watcher, const tripod_watcher_params *given) {
    tripod_context *ctx = watcher->ctx;
    tripod_watcher_params params = default_params;
    TP_TRY(tp_take_params(&ctx->device.message, &params, given));
    TP_TRY(TP_CHECK_RANGE(ctx, "sensitivity", params.sensitivity, 0, 100));
    TP_TRY(TP_CHECK_RANGE(ctx, "min_size", params.min_size, 0, 100));
    TP_TRY(TP_CHECK_RANGE(ctx, "min_event_length", params.min_event_length, 0, INFINITY));
    TP_TRY(TP_CHECK_RANGE(ctx, "time_post_event", params.time_post_event, 0, INFINITY));
    TP_TRY(TP_CHECK_RANGE(ctx, "hold_time", params.hold_time, 0, INFINITY));
    TP_TRY(TP_CHECK_RANGE(ctx, "look_ahead", params.look_ahead, 0, 60));
    TP_TRY(TP_CHECK_RANGE(ctx, "source", params.source, TRIPOD_TRACK_MOTION, TRIPOD_TRACK_OBJECTS));
    TP_TRY(TP_CHECK_RANGE(ctx, "min_height", params.min_height, 0, TRIPOD_MAX_SIDE));
    TP_TRY(TP_CHECK_RANGE(ctx, "pixel_aspect", params.pixel_aspect, 0.25, 4));
    TP_TRY(TP_CHECK_RANGE(ctx, "analysis_size", params.analysis_size, 16, TRIPOD_MAX_SIDE));
    TP_TRY(TP_CHECK_RANGE(ctx, "max_objects", params.max_objects, 0, MOST_OBSERVATIONS));
    TP_TRY(TP_CHECK_RANGE(ctx, "anchor", params.anchor, TRIPOD_ANCHOR_FEET, TRIPOD_ANCHOR_CENTRE));
    TP_TRY(TP_CHECK_RANGE(ctx, "events", params.events, TRIPOD_EVENTS_FROM_MOTION, TRIPOD_EVENTS_FROM_OBJECTS));
    watcher->source = params.source;
    watcher->sampler.ctx = watcher->regions.ctx = ctx;
    const bool needs_track = params.events == TRIPOD_EVENTS_FROM_OBJECTS;
    watcher->blob_tracker =
        (tp_tracker){ctx,
                     &watcher->sampler,
                     &watcher->regions,
                     .follows_blobs = true,
                     .longest_pause_s = fmin(TRIPOD_LONGEST_PAUSE_S, params.hold_time),
                     .least_lasting_s = needs_track ? INFINITY : fmin(params.min_event_length, longest_lasting_s)};
    watcher->tracker = watcher->blob_tracker;
    watcher->tracker.follows_blobs = params.source == TRIPOD_TRACK_MOTION || params.source == TRIPOD_TRACK_OBJECTS;
    watcher->tracker.needs_names = params.source == TRIPOD_TRACK_OBJECTS && !params.keeps_unnamed;
    watcher->tracker.has_sparse_searches = params.source == TRIPOD_TRACK_DETECTOR;
    watcher->tracker.max_objects = params.max_objects;
    watcher->tracker.look_ahead_s = params.look_ahead;
    watcher->for_events =
        needs_track || params.source == TRIPOD_TRACK_MOTION ? &watcher->tracker : &watcher->blob_tracker;
    watcher->events = (tp_events){params.min_event_length, params.time_post_event, .anchor = params.anchor};
    TP_TRY(
        tp_copy_polygons(ctx, "event zone", NULL, params.event_zones, params.event_zone_count, &watcher->events.zones));
    watcher->events.zone_count = params.event_zone_count;
    TP_TRY(tp_start_motion(ctx, &params, &watcher->motion));
    watcher->stillness.least_contrast = watcher->motion.background->params.radius;
    const tripod_counter_params counting = {.lines = params.lines,
                                            .line_count = params.line_count,
                                            .zones = params.zones,
                                            .zone_count = params.zone_count,
                                            .line_names = params.line_names,
                                            .zone_names = params.zone_names,
                                            .anchor = params.anchor};
    TP_TRY(tp_start_counter(ctx, &counting, &watcher->counter));
    TP_TRY(tp_start_finding(ctx, &params, &watcher->finding));
    return tp_start_detection(ctx, &params, &watcher->detection);
}

tripod_status tripod_watcher_create(tripod_context *ctx, const tripod_watcher_params *params, tripod_watcher **out) {
    TP_TRY(TP_CLEAR_OUT(ctx, out));
    tripod_watcher *watcher = calloc(1, sizeof *watcher);
    if (!watcher)
        return TP_ERROR(ctx, TRIPOD_OUT_OF_MEMORY, "no memory for a watcher");
    watcher->ctx = ctx;
    const tripod_status status = set_up(watcher, params);
    if (status == TRIPOD_OK)
        *out = watcher;
    else
        tripod_watcher_destroy(watcher);
    return status;
}

void tripod_watcher_destroy(tripod_watcher *watcher) {
    if (!watcher)
        return;
    tp_release_tracked_frames(&watcher->settled);
    tp_release_counter(&watcher->counter);
    tp_release_tracker(&watcher->tracker);
    tp_release_tracker(&watcher->blob_tracker);
    tp_release_regions(&watcher->regions);
    free(watcher->events.zones);
    tp_release_sampler(&watcher->sampler);
    tp_release_detection(&watcher->detection);
    tp_release_motion(&watcher->motion);
    tp_release_preprocessor(watcher->ctx, &watcher->preprocessor);
    tp_release_finding(&watcher->finding);
    tp_release_boxes(&watcher->given);
    tp_release_boxes(&watcher->found);
    tp_release_boxes(&watcher->present);
    free(watcher->searches.wishes.items);
    tp_release_stillness(&watcher->stillness);
    free(watcher->sightings.items);
    free(watcher->sighting_classes.items);
    free(watcher);
}

static tripod_status fit_to_source(tripod_watcher *watcher, s64 width, s64 height) {
    TP_TRY(tp_fit_counter(&watcher->counter, width, height));
    TP_TRY(tp_fit_motion(&watcher->motion, width, height));
    const tripod_image *mask = &watcher->motion.mask;
    watcher->tracker.width = watcher->blob_tracker.width = (double)width;
    watcher->tracker.height = watcher->blob_tracker.height = (double)height;
    watcher->sampler.to_x = watcher->regions.to_x = (double)mask->width / (double)width;
    watcher->sampler.to_y = watcher->regions.to_y = (double)mask->height / (double)height;
    watcher->tracker.least_area = watcher->blob_tracker.least_area =
        watcher->motion.min_area / (watcher->regions.to_x * watcher->regions.to_y);
    return tp_fit_regions(&watcher->regions, mask->width, mask->height);
}

static bool is_ignored(const tripod_watcher *watcher, tp_box box) {
    for (size_t i = 0; i < watcher->motion.ignore_count; i++)
        if (tp_is_in_polygon(&watcher->motion.ignore[i], box.x, box.y))
            return true;
    return false;
}

static tripod_status search(tripod_watcher *watcher, const tripod_frame *frame) {
    tp_tracker *tracker = &watcher->tracker;
    TP_TRY(tp_plan_search(&watcher->searches, tracker));
    if (!watcher->searches.wishes.count)
        return TRIPOD_OK;
    TP_TRY(tp_pack_wishes(&watcher->finding.mosaic, &watcher->searches, tracker));
    watcher->finding.scaler.white = watcher->motion.scaler.white;
    return watcher->finding.finder ? tp_find_objects(&watcher->finding, frame, tracker, &watcher->found) : TRIPOD_OK;
}

static tripod_status observe_boxes(tripod_watcher *watcher, const tripod_frame *frame) {
    tp_tracker *tracker = &watcher->tracker;
    const tp_boxes last = watcher->found;
    watcher->found = watcher->given;
    watcher->given = last;
    tp_clear_boxes(&watcher->given);
    TP_TRY(watcher->source == TRIPOD_TRACK_OBJECTS ? search(watcher, frame) : TRIPOD_OK);
    if (watcher->source == TRIPOD_TRACK_DETECTOR)
        TP_TRY(tp_run_detector(&watcher->detection, frame, &watcher->motion, tracker, &watcher->found));
    TP_EACH(found, watcher->found.boxes) {
        tp_observation seen = {box_of(*found), found->score,
                               .class_index = watcher->found.classes.items[found - watcher->found.boxes.items]};
        if (is_ignored(watcher, seen.box))
            continue;
        if (!tracker->follows_blobs) {
            seen.is_weak = watcher->source == TRIPOD_TRACK_DETECTOR && seen.score < watcher->detection.strong_score;
            TP_APPEND(watcher->ctx, tracker->observations, seen);
            continue;
        }
        seen.certainty = TP_CLAMP(seen.score, 0.1, 1);
        TP_APPEND(watcher->ctx, tracker->detections, seen);
    }
    return TRIPOD_OK;
}

static tripod_status observe_blobs(const tripod_watcher *watcher, tp_tracker *tracker) {
    TP_EACH(blob, watcher->motion.blobs) {
        const tp_box box = box_from_sides(blob->left, blob->top, blob->left + blob->width, blob->top + blob->height);
        TP_APPEND(watcher->ctx, tracker->observations, (tp_observation){.box = box, .score = 1});
    }
    return TRIPOD_OK;
}

static tripod_status follow(tripod_watcher *watcher, tp_tracker *tracker, const tripod_frame *frame, double time_s) {
    TP_TRY(tp_predict_tracks(tracker, time_s));
    TP_TRY(tracker->follows_blobs ? observe_blobs(watcher, tracker) : TRIPOD_OK);
    if (tracker == &watcher->tracker && watcher->source != TRIPOD_TRACK_MOTION)
        TP_TRY(observe_boxes(watcher, frame));
    return tracker->has_sparse_searches && watcher->detection.searched_frame < tracker->frame
               ? tp_skip_update(tracker)
               : tp_update_tracks(tracker);
}

static tripod_status report_and_count(tripod_watcher *watcher, bool at_end) {
    watcher->sightings.count = watcher->sighting_classes.count = 0;
    tp_clear_counted(&watcher->counter);
    TP_TRY(tp_settle_frames(&watcher->settled, &watcher->tracker, at_end));
    TP_EACH(frame, watcher->settled.frames) {
        TP_TRY(tp_count_tracked_frame(&watcher->counter, frame));
        for (size_t i = 0; i < frame->sighting_count; i++) {
            if (frame->sightings[i].frame != frame->frame)
                continue;
            TP_APPEND(watcher->ctx, watcher->sightings, frame->sightings[i]);
            TP_APPEND(watcher->ctx, watcher->sighting_classes, frame->classes[i]);
        }
    }
    return at_end ? tp_count_end(&watcher->counter) : TRIPOD_OK;
}

static tripod_found as_found(const tp_boxes *list) {
    return (tripod_found){list->boxes.items, list->classes.items, list->boxes.count};
}

static const tripod_watch_result *describe(tripod_watcher *watcher, size_t objects, const tripod_event *ended) {
    const tp_tracker *tracker = &watcher->tracker;
    const tp_counter *counter = &watcher->counter;
    watcher->result = (tripod_watch_result){tracker->frame,
                                            watcher->motion.objects.items,
                                            objects,
                                            ended,
                                            tp_events_ongoing(&watcher->events),
                                            tracker->settled_frame,
                                            tracker->track_count,
                                            watcher->sightings.items,
                                            watcher->sightings.count,
                                            counter->crossings.items,
                                            counter->crossings.count,
                                            counter->visits.items,
                                            counter->visits.count,
                                            counter->line_totals.items,
                                            counter->line_totals.count,
                                            counter->zone_totals.items,
                                            counter->zone_totals.count,
                                            watcher->sighting_classes.items,
                                            counter->crossing_classes.items,
                                            counter->visit_classes.items,
                                            as_found(&watcher->found),
                                            watcher->is_at_rest,
                                            watcher->settled.frames.items,
                                            watcher->settled.frames.count,
                                            as_found(&watcher->present)};
    return &watcher->result;
}

/* *ready is the frame as the later stages are to see it. */
static tripod_status find_motion(tripod_watcher *watcher, const tripod_frame *frame, double time_s,
                                 tripod_frame *ready) {
    const tp_tracker *tracker = &watcher->tracker;
    tp_motion *motion = &watcher->motion;
    const bool had_corrected = watcher->preprocessor.has_corrected;
    TP_TRY(tp_preprocess(watcher->ctx, &watcher->preprocessor, frame, ready));
    motion->relearns |= had_corrected != watcher->preprocessor.has_corrected;
    TP_TRY(tp_find_motion(motion, ready, tracker->frame ? time_s - tracker->time_s : 0));
    watcher->regions.mask = motion->flags;
    return TRIPOD_OK;
}

static tripod_status note_rest(tripod_watcher *watcher, double time_s) {
    tp_stillness *still = &watcher->stillness;
    const tp_motion *motion = &watcher->motion;
    const bool has_traffic =
        watcher->events.open || tp_has_traffic(&watcher->tracker) || tp_has_traffic(&watcher->blob_tracker);
    bool has_news;
    if (has_traffic)
        tp_note_traffic(still, time_s);
    else
        TP_TRY(tp_find_news(still, &watcher->tracker, motion, time_s, false, &has_news));
    tp_keep_blobs(still);
    watcher->is_at_rest = !has_traffic && tp_knows_scene(motion) && tp_has_calmed(still, time_s);
    return TRIPOD_OK;
}

static tripod_status analyse(tripod_watcher *watcher, const tripod_frame *frame, double time_s,
                             const tripod_event **ended) {
    tp_tracker *tracker = &watcher->tracker;
    tp_motion *motion = &watcher->motion;
    tripod_frame ready;
    TP_TRY(find_motion(watcher, frame, time_s, &ready));
    TP_TRY(tp_add_heat(motion));
    TP_TRY(tp_set_sampler_frame(&watcher->sampler, &motion->picture, &motion->mask,
                                tracker->tracks.count || watcher->blob_tracker.tracks.count ||
                                    watcher->source != TRIPOD_TRACK_MOTION));
    TP_TRY(follow(watcher, tracker, &ready, time_s));
    TP_TRY(watcher->for_events != tracker ? follow(watcher, watcher->for_events, &ready, time_s) : TRIPOD_OK);
    motion->holds_longer = tp_has_lingerer(watcher->for_events, motion->hold_s / 2);
    *ended = tp_events_add(&watcher->events, watcher->for_events);
    TP_TRY(tp_list_present(watcher->ctx, &watcher->events, watcher->for_events, &watcher->present));
    TP_TRY(watcher->for_events != tracker ? tp_report_frame(watcher->for_events) : TRIPOD_OK);
    TP_TRY(note_rest(watcher, time_s));
    return report_and_count(watcher, false);
}

static tripod_status check_frame(const tripod_watcher *watcher, const tripod_frame *frame, double time_s) {
    int planes;
    TP_TRY(tp_check_frame(watcher->ctx, frame, &planes));
    TP_TRY(tp_check_sides(watcher->ctx, "the frame", &frame->planes[0], TRIPOD_MAX_SIDE));
    if (!isfinite(time_s) || (watcher->tracker.frame && time_s < watcher->tracker.time_s))
        return TP_REFUSE(watcher->ctx, "time_s is %g, but must be finite and not before the last frame's", time_s);
    return TRIPOD_OK;
}

tripod_status tripod_watcher_push(tripod_watcher *watcher, const tripod_frame *frame, double time_s,
                                  const tripod_watch_result **result) {
    tripod_context *ctx = watcher ? watcher->ctx : NULL;
    TP_TRY(TP_CLEAR_OUT(ctx, result));
    TP_TRY(check_frame(watcher, frame, time_s));
    if (!watcher->tracker.frame)
        TP_TRY(fit_to_source(watcher, frame->planes[0].width, frame->planes[0].height));

    const tripod_event *ended = NULL;
    TP_TRY(tp_gather_launches(ctx, true));
    const tripod_status analysed = analyse(watcher, frame, time_s, &ended), sent = tp_gather_launches(ctx, false);
    TP_TRY(analysed ? analysed : sent);
    /* Queued work may still read the caller's frame. */
    TP_TRY(tripod_wait(ctx));
    *result = describe(watcher, watcher->motion.objects.count, ended);
    return TRIPOD_OK;
}

tripod_status tripod_watcher_glance(tripod_watcher *watcher, const tripod_frame *frame, double time_s,
                                    int *has_changed) {
    if (!watcher)
        return TRIPOD_BAD_ARGUMENT;
    if (!has_changed || !watcher->is_at_rest)
        return TP_REFUSE(watcher->ctx, "%s", has_changed ? "the watcher is not at rest" : "has_changed is NULL");
    TP_TRY(check_frame(watcher, frame, time_s));
    tp_stillness *still = &watcher->stillness;
    tp_motion *motion = &watcher->motion;
    tripod_frame ready;
    tp_frame_kind kind;
    bool has_news = true;
    TP_TRY(tp_begin_glance(motion));
    TP_TRY(find_motion(watcher, frame, time_s, &ready));
    TP_TRY(tp_last_frame_kind(motion->background, &kind));
    if (kind == TP_UNLIKE_SCENE)
        still->news_s = time_s;
    else
        TP_TRY(tp_find_news(still, &watcher->tracker, motion, time_s, kind == TP_WITHOUT_CHANGES, &has_news));
    tp_end_glance(motion, !has_news);
    *has_changed = has_news;
    watcher->is_at_rest = !has_news;
    if (has_news)
        return TRIPOD_OK;
    tp_pass_time(&watcher->tracker, time_s);
    tp_pass_time(&watcher->blob_tracker, time_s);
    tp_keep_blobs(still);
    return TRIPOD_OK;
}

tripod_status tripod_watcher_give_classes(tripod_watcher *watcher, const tripod_found *found) {
    if (!watcher)
        return TRIPOD_BAD_ARGUMENT;
    tripod_context *ctx = watcher->ctx;
    const bool takes_boxes =
        watcher->source == TRIPOD_TRACK_GIVEN || (watcher->source == TRIPOD_TRACK_OBJECTS && !watcher->finding.finder);
    if (!found || !takes_boxes)
        return TP_REFUSE(ctx, "%s", found ? "the watcher was not made to be given boxes" : "found is NULL");
    TP_TRY(tp_check_boxes(ctx, *found));
    tp_clear_boxes(&watcher->given);
    for (size_t i = 0; i < found->count; i++)
        TP_TRY(tp_add_box(ctx, &watcher->given, found->boxes[i], tp_class_at(*found, i)));
    return TRIPOD_OK;
}

tripod_status tripod_watcher_give(tripod_watcher *watcher, const tripod_detection *boxes, size_t count) {
    return tripod_watcher_give_classes(watcher, &(tripod_found){boxes, NULL, count});
}

tripod_status tripod_watcher_set_flatfield(tripod_watcher *watcher, tripod_flatfield *field, int uses) {
    if (!watcher)
        return TRIPOD_BAD_ARGUMENT;
    if (field && field->ctx != watcher->ctx)
        return TP_REFUSE(watcher->ctx, "the calibration has another context than the watcher");
    /* A frame cannot be both a flat and a dark. */
    TP_TRY(TP_CHECK_RANGE(watcher->ctx, "uses", uses, 0, TRIPOD_CORRECT | TRIPOD_ADD_DARKS));
    watcher->motion.relearns |= field != watcher->preprocessor.flatfield && watcher->preprocessor.has_corrected;
    watcher->preprocessor.flatfield = field;
    watcher->preprocessor.uses = uses;
    return TRIPOD_OK;
}

tripod_status tripod_watcher_flush(tripod_watcher *watcher, const tripod_watch_result **result) {
    tripod_context *ctx = watcher ? watcher->ctx : NULL;
    TP_TRY(TP_CLEAR_OUT(ctx, result));
    const tripod_event *ended = tp_events_close(&watcher->events, watcher->for_events);
    watcher->is_at_rest = false;
    tp_clear_boxes(&watcher->found);
    tp_clear_boxes(&watcher->present);
    tp_end_tracks(&watcher->tracker);
    tp_end_tracks(&watcher->blob_tracker);
    TP_TRY(report_and_count(watcher, true));
    *result = describe(watcher, 0, ended);
    return TRIPOD_OK;
}

tripod_status tripod_watcher_heat(tripod_watcher *watcher, tripod_image *heat, tripod_image *scene) {
    if (!watcher)
        return TRIPOD_BAD_ARGUMENT;
    if (!heat || !scene || !watcher->tracker.frame)
        return TP_REFUSE(watcher->ctx, "%s",
                         !heat    ? "heat is NULL"
                         : !scene ? "scene is NULL"
                                  : "the watcher has seen no frame yet");
    TP_TRY(tp_fetch_heat(&watcher->motion));
    *heat = watcher->motion.host_heat;
    *scene = watcher->motion.host_scene;
    return TRIPOD_OK;
}

tripod_status tripod_watcher_clear_heat(tripod_watcher *watcher) {
    if (!watcher)
        return TRIPOD_BAD_ARGUMENT;
    return watcher->tracker.frame ? tripod_fill(watcher->ctx, (const double[]){0}, &watcher->motion.heat) : TRIPOD_OK;
}

/* The pipeline: intake, background model, clean-up, blobs, events. */
#include "watch/events.h"
#include "watch/intake.h"
#include "watch/polygon.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <tripod/background.h>

/* With one size for all larger sources, noise, clean-up and sensitivity act the same on each. */
enum { ANALYSED_SIDE = 360, CLOSE_RADIUS = 2 };
static const double scene_change_share = 0.6, scene_change_s = 0.5;

struct tripod_watcher {
    tripod_context *ctx;
    tripod_watcher_params params;
    tripod_polygon *ignore;
    tripod_background *background;
    tp_intake intake;
    tp_events events;

    s64 source_width, source_height;
    int min_area, channels;
    s64 watched_area; /* What is left of the analysed picture outside the ignored polygons. */
    tripod_image keep, raw_mask, mask, heat, scene, host_heat, host_scene;

    double time_s, changed_since_s;
    bool scene_changed, relearns;
    tp_buffer objects;
    tripod_watch_result result;
};

static const tripod_watcher_params default_params = {.struct_size = sizeof default_params,
                                                     .sensitivity = 50,
                                                     .min_size = 3,
                                                     .min_event_length = 0.1,
                                                     .time_post_event = 2};

tripod_status tripod_watcher_defaults(tripod_watcher_params *params, size_t size) {
    return tp_give_defaults(params, size, &default_params);
}

static tripod_status set_up(tripod_watcher *watcher, const tripod_watcher_params *given) {
    tripod_context *ctx = watcher->ctx;
    tripod_watcher_params *params = &watcher->params;
    TP_TRY(tp_take_params(&ctx->device.message, params, given));
    TP_TRY(TP_CHECK_RANGE(ctx, "sensitivity", params->sensitivity, 0, 100));
    TP_TRY(TP_CHECK_RANGE(ctx, "min_size", params->min_size, 0, 100));
    TP_TRY(TP_CHECK_RANGE(ctx, "min_event_length", params->min_event_length, 0, INFINITY));
    TP_TRY(TP_CHECK_RANGE(ctx, "time_post_event", params->time_post_event, 0, INFINITY));
    TP_TRY(tp_copy_polygons(ctx, "ignore", params->ignore, params->ignore_count, &watcher->ignore));
    watcher->events = (tp_events){.min_length = params->min_event_length, .post_event = params->time_post_event};

    tripod_background_params model;
    tripod_background_defaults(&model, sizeof model);
    model.seed = params->seed;
    model.radius = (int)lround(model.radius * exp2((default_params.sensitivity - params->sensitivity) / 25));
    return tripod_background_create(ctx, &model, &watcher->background);
}

tripod_status tripod_watcher_create(tripod_context *ctx, const tripod_watcher_params *params, tripod_watcher **out) {
    TP_TRY(TP_CLEAR_OUT(ctx, out));
    tripod_watcher *watcher = malloc(sizeof *watcher);
    if (!watcher)
        return TP_ERROR(ctx, TRIPOD_OUT_OF_MEMORY, "no memory for a watcher");
    *watcher = (tripod_watcher){.ctx = ctx, .params = default_params};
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
    tripod_image *images[] = {&watcher->keep,  &watcher->raw_mask,  &watcher->mask,      &watcher->heat,
                              &watcher->scene, &watcher->host_heat, &watcher->host_scene};
    for (size_t i = 0; i < TP_COUNT(images); i++)
        tripod_image_destroy(watcher->ctx, images[i]);
    tp_release(watcher->ctx, &watcher->objects);
    tp_intake_release(watcher->ctx, &watcher->intake);
    tripod_background_destroy(watcher->background);
    free(watcher->ignore);
    free(watcher);
}

/* Makes `image` one of the analysed size. */
static tripod_status reserve_analysed(tripod_watcher *watcher, tripod_image *image, tp_place place, tripod_depth depth,
                                      int channels) {
    return tp_reserve_image(watcher->ctx, image, place, watcher->mask.width, watcher->mask.height, depth, channels);
}

static tripod_status draw_keep_mask(tripod_watcher *watcher) {
    tripod_image *drawn = &watcher->host_scene;
    TP_TRY(reserve_analysed(watcher, drawn, TP_PINNED, TRIPOD_U8, 1));
    memset(drawn->memory, 255, drawn->stride * drawn->height);
    for (size_t i = 0; i < watcher->params.ignore_count; i++)
        if (!tp_erase_polygon(&watcher->ignore[i], watcher->source_width, watcher->source_height, drawn))
            return TP_REFUSE(watcher->ctx, "ignore polygon %zu covers none of the %" PRId64 "x%" PRId64 " picture",
                             i + 1, watcher->source_width, watcher->source_height);
    for (s64 y = 0; y < drawn->height; y++)
        for (s64 x = 0; x < drawn->width; x++)
            watcher->watched_area -= !tp_host_row(drawn, y)[x];
    TP_TRY(reserve_analysed(watcher, &watcher->keep, TP_ON_DEVICE, TRIPOD_U8, 1));
    return tripod_copy(watcher->ctx, drawn, &watcher->keep);
}

static tripod_status fit_to_source(tripod_watcher *watcher, s64 width, s64 height) {
    watcher->source_width = width;
    watcher->source_height = height;
    const s64 shorter = TP_MIN(width, height);
    if (shorter > ANALYSED_SIDE) {
        /* Even sides keep the chroma planes in step. */
        width = (width * ANALYSED_SIDE + shorter) / (2 * shorter) * 2;
        height = (height * ANALYSED_SIDE + shorter) / (2 * shorter) * 2;
    }
    const double min_side = watcher->params.min_size / 100 * (double)TP_MIN(width, height);
    watcher->min_area = (int)lround(min_side * min_side);
    watcher->watched_area = width * height;
    TP_TRY(tp_reserve_image(watcher->ctx, &watcher->mask, TP_ON_DEVICE, width, height, TRIPOD_U8, 1));
    TP_TRY(reserve_analysed(watcher, &watcher->raw_mask, TP_ON_DEVICE, TRIPOD_U8, 1));
    TP_TRY(reserve_analysed(watcher, &watcher->heat, TP_ON_DEVICE, TRIPOD_U32, 1));
    return watcher->ignore ? draw_keep_mask(watcher) : TRIPOD_OK;
}

static tripod_status find_motion(tripod_watcher *watcher, const tripod_frame *frame, int planes,
                                 const tripod_blob **blobs, size_t *count) {
    tripod_context *ctx = watcher->ctx;
    tripod_image picture;
    TP_TRY(tp_intake_frame(ctx, &watcher->intake, frame, planes, watcher->mask.width, watcher->mask.height, &picture));
    const bool change_has_lasted =
        watcher->scene_changed && tp_has_lasted(watcher->changed_since_s, watcher->time_s, scene_change_s);
    if (change_has_lasted || watcher->relearns || picture.channels != watcher->channels)
        tripod_background_reset(watcher->background);
    watcher->relearns = false;
    watcher->channels = picture.channels;
    TP_TRY(tripod_background_apply(watcher->background, &picture, &watcher->raw_mask));
    TP_TRY(tripod_clean_mask(ctx, &watcher->raw_mask, watcher->ignore ? &watcher->keep : NULL, CLOSE_RADIUS,
                             &watcher->mask));
    return tripod_find_blobs(ctx, &watcher->mask, watcher->min_area, blobs, count);
}

static void note_scene_change(tripod_watcher *watcher, const tripod_blob *blobs, size_t count) {
    s64 area = 0;
    for (size_t i = 0; i < count; i++)
        area += blobs[i].area;
    if (!watcher->scene_changed)
        watcher->changed_since_s = watcher->time_s;
    /* A person may well fill a small watched doorway, so less than half the picture is never the scene. */
    const s64 scene_area = TP_MAX(watcher->watched_area, watcher->mask.width * watcher->mask.height / 2);
    watcher->scene_changed = (double)area > scene_change_share * (double)scene_area;
}

static tripod_blob in_source_pixels(const tripod_watcher *watcher, tripod_blob blob) {
    const s64 to_x = watcher->source_width, to_y = watcher->source_height;
    const s64 from_x = watcher->mask.width, from_y = watcher->mask.height;
    const s64 left = blob.left * to_x / from_x, right = TP_CEIL_DIV((blob.left + blob.width) * to_x, from_x);
    const s64 top = blob.top * to_y / from_y, bottom = TP_CEIL_DIV((blob.top + blob.height) * to_y, from_y);
    return (tripod_blob){(int)left, (int)top, (int)(right - left), (int)(bottom - top),
                         (int)(blob.area * to_x * to_y / (from_x * from_y))};
}

tripod_status tripod_watcher_push(tripod_watcher *watcher, const tripod_frame *frame, double time_s,
                                  const tripod_watch_result **result) {
    tripod_context *ctx = watcher ? watcher->ctx : NULL;
    int planes;
    TP_TRY(TP_CLEAR_OUT(ctx, result));
    TP_TRY(tp_check_frame(ctx, frame, &planes));
    TP_TRY(tp_check_sides(ctx, "the frame", &frame->planes[0], TRIPOD_MAX_SIDE));
    if (!isfinite(time_s) || (watcher->result.frame && time_s < watcher->time_s))
        return TP_REFUSE(ctx, "time_s is %g, but must be finite and not before the last frame's", time_s);
    if (!watcher->result.frame)
        TP_TRY(fit_to_source(watcher, frame->planes[0].width, frame->planes[0].height));
    watcher->time_s = time_s;

    const tripod_blob *blobs;
    size_t count;
    TP_TRY(find_motion(watcher, frame, planes, &blobs, &count));
    note_scene_change(watcher, blobs, count);
    count = watcher->scene_changed ? 0 : count;
    if (count * sizeof *blobs > watcher->objects.size)
        TP_TRY(tp_reserve(ctx, &watcher->objects, TP_ON_HOST, 4 * count * sizeof *blobs));
    tripod_blob *objects = watcher->objects.memory;
    for (size_t i = 0; i < count; i++)
        objects[i] = in_source_pixels(watcher, blobs[i]);
    if (count)
        TP_TRY(tripod_count_mask(ctx, &watcher->mask, &watcher->heat));

    const s64 number = watcher->result.frame + 1;
    watcher->result =
        (tripod_watch_result){number, objects, count, tp_events_add(&watcher->events, number, time_s, objects, count)};
    *result = &watcher->result;
    return TRIPOD_OK;
}

tripod_status tripod_watcher_set_flatfield(tripod_watcher *watcher, tripod_flatfield *field) {
    if (!watcher)
        return TRIPOD_BAD_ARGUMENT;
    if (field && field->ctx != watcher->ctx)
        return TP_REFUSE(watcher->ctx, "the calibration has another context than the watcher");
    watcher->relearns |= field != watcher->intake.flatfield;
    watcher->intake.flatfield = field;
    return TRIPOD_OK;
}

tripod_status tripod_watcher_flush(tripod_watcher *watcher, const tripod_watch_result **result) {
    tripod_context *ctx = watcher ? watcher->ctx : NULL;
    TP_TRY(TP_CLEAR_OUT(ctx, result));
    watcher->result = (tripod_watch_result){.frame = watcher->result.frame, .ended = tp_events_close(&watcher->events)};
    *result = &watcher->result;
    return TRIPOD_OK;
}

tripod_status tripod_watcher_heat(tripod_watcher *watcher, tripod_image *heat, tripod_image *scene) {
    if (!watcher)
        return TRIPOD_BAD_ARGUMENT;
    tripod_context *ctx = watcher->ctx;
    if (!heat || !scene || !watcher->result.frame)
        return TP_REFUSE(ctx, "%s",
                         !heat    ? "heat is NULL"
                         : !scene ? "scene is NULL"
                                  : "the watcher has seen no frame yet");
    TP_TRY(reserve_analysed(watcher, &watcher->scene, TP_ON_DEVICE, TRIPOD_U8, watcher->channels));
    TP_TRY(reserve_analysed(watcher, &watcher->host_scene, TP_PINNED, TRIPOD_U8, watcher->channels));
    TP_TRY(reserve_analysed(watcher, &watcher->host_heat, TP_PINNED, TRIPOD_U32, 1));
    TP_TRY(tripod_background_picture(watcher->background, &watcher->scene));
    TP_TRY(tripod_copy(ctx, &watcher->scene, &watcher->host_scene));
    TP_TRY(tripod_copy(ctx, &watcher->heat, &watcher->host_heat));
    *heat = watcher->host_heat;
    *scene = watcher->host_scene;
    return tripod_wait(ctx);
}

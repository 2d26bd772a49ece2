#include "watch/motion.h"

#include "background/adaptive_constants.h"
#include "watch/polygon.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const double least_fragment = 0.3 /* Of the least area of an object. */, lingering_holds = 10;

tripod_status tp_start_motion(tripod_context *ctx, const tripod_watcher_params *params, tp_motion *motion) {
    *motion = (tp_motion){
        .ctx = ctx, .analysis_size = params->analysis_size, .min_size = params->min_size, .hold_s = params->hold_time};
    TP_TRY(tp_copy_polygons(ctx, "ignore", NULL, params->ignore, params->ignore_count, &motion->ignore));
    motion->ignore_count = params->ignore_count;
    tripod_background_params model;
    tripod_background_defaults(&model, sizeof model);
    model.seed = params->seed;
    model.radius = (int)lround(model.radius * exp2((50 - params->sensitivity) / 25));
    TP_TRY(tripod_background_create(ctx, &model, &motion->background));
    motion->background->has_flags = true;
    return TRIPOD_OK;
}

void tp_release_motion(tp_motion *motion) {
    tripod_image *images[] = {&motion->keep,  &motion->whole_mask, &motion->mask,      &motion->heat,
                              &motion->scene, &motion->host_mask,  &motion->host_heat, &motion->host_scene};
    for (size_t i = 0; i < TP_COUNT(images); i++)
        tripod_image_destroy(motion->ctx, images[i]);
    tp_release_scaler(motion->ctx, &motion->scaler);
    tp_release(motion->ctx, &motion->saved.background.model);
    tripod_background_destroy(motion->background);
    free(motion->objects.items);
    free(motion->blobs.items);
    free(motion->ignore);
}

/* Makes `image` one of the analysed size. */
static tripod_status reserve_analysed(tp_motion *motion, tripod_image *image, tp_place place, tripod_depth depth,
                                      int channels) {
    return tp_reserve_image(motion->ctx, image, place, motion->mask.width, motion->mask.height, depth, channels);
}

static tripod_status draw_keep_mask(tp_motion *motion) {
    tripod_image *drawn = &motion->host_scene;
    TP_TRY(reserve_analysed(motion, drawn, TP_PINNED, TRIPOD_U8, 1));
    memset(drawn->memory, 1, drawn->stride * drawn->height);
    for (size_t i = 0; i < motion->ignore_count; i++)
        if (!tp_erase_polygon(&motion->ignore[i], motion->source_width, motion->source_height, drawn))
            return TP_REFUSE(motion->ctx, "ignore polygon %zu covers none of the %" PRId64 "x%" PRId64 " picture",
                             i + 1, motion->source_width, motion->source_height);
    TP_TRY(reserve_analysed(motion, &motion->whole_mask, TP_ON_DEVICE, TRIPOD_U8, 1));
    TP_TRY(reserve_analysed(motion, &motion->keep, TP_ON_DEVICE, TRIPOD_U8, 1));
    return tripod_copy(motion->ctx, drawn, &motion->keep);
}

tripod_status tp_fit_motion(tp_motion *motion, s64 width, s64 height) {
    motion->source_width = width;
    motion->source_height = height;
    tp_fit_scaler(&motion->scaler, width, height, motion->analysis_size / (double)TP_MIN(width, height));
    width = motion->scaler.width;
    height = motion->scaler.height;
    const double min_side = motion->min_size / 100 * (double)TP_MIN(width, height);
    motion->min_area = (int)lround(min_side * min_side);
    TP_TRY(tp_reserve_image(motion->ctx, &motion->mask, TP_ON_DEVICE, width, height, TRIPOD_U8, 1));
    TP_TRY(reserve_analysed(motion, &motion->heat, TP_ON_DEVICE, TRIPOD_U32, 1));
    return motion->ignore ? draw_keep_mask(motion) : TRIPOD_OK;
}

static tripod_blob in_source_pixels(const tp_motion *motion, tripod_blob blob) {
    const s64 to_x = motion->source_width, to_y = motion->source_height;
    const s64 from_x = motion->mask.width, from_y = motion->mask.height;
    const s64 left = blob.left * to_x / from_x, right = TP_CEIL_DIV((blob.left + blob.width) * to_x, from_x);
    const s64 top = blob.top * to_y / from_y, bottom = TP_CEIL_DIV((blob.top + blob.height) * to_y, from_y);
    return (tripod_blob){(int)left, (int)top, (int)(right - left), (int)(bottom - top),
                         (int)(blob.area * to_x * to_y / (from_x * from_y))};
}

/* The model counts frames, not seconds. The frame interval is averaged, so that one gap does not end every hold. */
static void update_hold_frames(tp_motion *motion, double step_s) {
    if (step_s <= 0)
        return;
    motion->step_s =
        motion->step_s ? motion->step_s + (fmin(step_s, 2 * motion->step_s) - motion->step_s) / 16 : step_s;
    motion->background->params.hold_frames =
        (int)TP_CLAMP((motion->holds_longer ? lingering_holds : 1) * motion->hold_s / motion->step_s, 2, INT32_MAX);
}

tripod_status tp_find_motion(tp_motion *motion, const tripod_frame *frame, double step_s) {
    tripod_context *ctx = motion->ctx;
    const int channels = motion->picture.channels;
    TP_TRY(tp_scale_frame(ctx, &motion->scaler, frame, &motion->picture));
    if (motion->relearns || motion->picture.channels != channels)
        tripod_background_reset(motion->background);
    motion->relearns = false;
    update_hold_frames(motion, step_s);
    TP_TRY(tripod_background_apply(motion->background, &motion->picture,
                                   motion->ignore ? &motion->whole_mask : &motion->mask));
    if (motion->ignore)
        TP_TRY(tripod_multiply(ctx, &motion->whole_mask, &motion->keep, 1, &motion->mask));
    const tripod_blob *blobs;
    size_t count;
    TP_TRY(tripod_find_blobs(ctx, &motion->mask, (int)(motion->min_area * least_fragment), &blobs, &count));
    motion->objects.count = motion->blobs.count = 0;
    for (size_t i = 0; i < count; i++) {
        TP_APPEND(ctx, motion->blobs, in_source_pixels(motion, blobs[i]));
        if (blobs[i].area >= motion->min_area)
            TP_APPEND(ctx, motion->objects, in_source_pixels(motion, blobs[i]));
    }
    motion->flags = !count ? NULL : tp_on_gpu(ctx) ? &motion->host_mask : &motion->mask;
    if (motion->flags == &motion->host_mask) {
        TP_TRY(reserve_analysed(motion, &motion->host_mask, TP_PINNED, TRIPOD_U8, 1));
        TP_TRY(tripod_copy(ctx, &motion->mask, &motion->host_mask));
        TP_TRY(tripod_wait(ctx));
    }
    return TRIPOD_OK;
}

tripod_status tp_add_heat(tp_motion *motion) {
    return motion->objects.count ? tripod_count_mask(motion->ctx, &motion->mask, &motion->heat) : TRIPOD_OK;
}

tripod_status tp_begin_glance(tp_motion *motion) {
    tp_buffer *model = &motion->background->model, copy = motion->saved.background.model;
    motion->saved = (tp_saved_motion){*motion->background, motion->picture.channels, motion->step_s};
    motion->saved.background.model = copy;
    motion->background->params.update_interval = 1;
    const s64 size = (s64)model->size;
    tripod_image from, to;
    TP_TRY(tp_reserve_view(motion->ctx, model, TP_ON_DEVICE, size, 1, TRIPOD_U8, 1, &from));
    TP_TRY(tp_reserve_view(motion->ctx, &motion->saved.background.model, TP_ON_DEVICE, size, 1, TRIPOD_U8, 1, &to));
    return tripod_copy(motion->ctx, &from, &to);
}

void tp_end_glance(tp_motion *motion, bool is_kept) {
    motion->background->params.update_interval = motion->saved.background.params.update_interval;
    if (is_kept)
        return;
    const tp_buffer spoilt = motion->background->model;
    *motion->background = motion->saved.background;
    motion->saved.background.model = spoilt;
    motion->picture.channels = motion->saved.channels;
    motion->step_s = motion->saved.step_s;
}

bool tp_knows_scene(const tp_motion *motion) { return motion->background->frames >= MOST_AGE / 2; }

tripod_status tp_fetch_heat(tp_motion *motion) {
    tripod_context *ctx = motion->ctx;
    TP_TRY(reserve_analysed(motion, &motion->scene, TP_ON_DEVICE, TRIPOD_U8, motion->picture.channels));
    TP_TRY(reserve_analysed(motion, &motion->host_scene, TP_PINNED, TRIPOD_U8, motion->picture.channels));
    TP_TRY(reserve_analysed(motion, &motion->host_heat, TP_PINNED, TRIPOD_U32, 1));
    TP_TRY(tripod_background_picture(motion->background, &motion->scene));
    TP_TRY(tripod_copy(ctx, &motion->scene, &motion->host_scene));
    TP_TRY(tripod_copy(ctx, &motion->heat, &motion->host_heat));
    return tripod_wait(ctx);
}

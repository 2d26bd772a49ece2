#include "background/background.h"

#include "background/vibe.h"

#include <stdlib.h>

static const tripod_background_params default_params = {.struct_size = sizeof default_params,
                                                        .samples = 20,
                                                        .matches = 2,
                                                        .radius = 20,
                                                        .update_interval = 16,
                                                        .hold_frames = 3000};

tripod_status tripod_background_defaults(tripod_background_params *params, size_t size) {
    return tp_give_defaults(params, size, &default_params);
}

tripod_status tripod_background_create(tripod_context *ctx, const tripod_background_params *given,
                                       tripod_background **out) {
    TP_TRY(TP_CLEAR_OUT(ctx, out));
    tripod_background_params params = default_params;
    TP_TRY(tp_take_params(&ctx->device.message, &params, given));
    TP_TRY(TP_CHECK_RANGE(ctx, "samples", params.samples, 2, VIBE_MOST_SAMPLES));
    TP_TRY(TP_CHECK_RANGE(ctx, "matches", params.matches, 1, params.samples));
    TP_TRY(TP_CHECK_RANGE(ctx, "radius", params.radius, 1, 255));
    TP_TRY(TP_CHECK_RANGE(ctx, "update_interval", params.update_interval, 1, 65536));
    TP_TRY(TP_CHECK_RANGE(ctx, "model", params.model, TRIPOD_ADAPTIVE, TRIPOD_VIBE));
    TP_TRY(TP_CHECK_RANGE(ctx, "hold_frames", params.hold_frames, 1, INT32_MAX));
    *out = malloc(sizeof **out);
    if (!*out)
        return TP_ERROR(ctx, TRIPOD_OUT_OF_MEMORY, "no memory for a background model");
    **out = (tripod_background){.ctx = ctx, .params = params};
    return TRIPOD_OK;
}

void tripod_background_reset(tripod_background *bg) {
    if (bg)
        bg->frames = 0;
}

void tripod_background_destroy(tripod_background *bg) {
    if (bg)
        tp_release(bg->ctx, &bg->model);
    free(bg);
}

static tripod_status check_frame(const tripod_background *bg, const char *name, const tripod_image *frame) {
    const unsigned channels = bg->frames ? TP_BIT(bg->channels) : TP_BIT(1) | TP_BIT(3) | TP_BIT(4);
    TP_TRY(tp_check_image(bg->ctx, name, frame, TP_BIT(TRIPOD_U8), channels));
    TP_TRY(tp_check_sides(bg->ctx, name, frame, TRIPOD_MAX_SIDE));
    return bg->frames ? tp_check_size(bg->ctx, name, frame, bg->width, bg->height) : TRIPOD_OK;
}

static tripod_status check_batch(tripod_background *const *models, const tripod_image *frames,
                                 const tripod_image *masks, size_t count) {
    tripod_context *ctx = models[0]->ctx;
    if (!frames || !masks)
        return TP_REFUSE(ctx, "the %s is NULL", frames ? "mask" : "frame");
    for (size_t i = 0; i < count; i++) {
        if (!models[i] || models[i]->ctx != ctx)
            return TP_REFUSE(ctx, "model %zu of the batch is NULL, or has another context", i);
        for (size_t earlier = 0; earlier < i; earlier++)
            if (models[earlier] == models[i])
                return TP_REFUSE(ctx, "models %zu and %zu of the batch are the same", earlier, i);
        TP_TRY(check_frame(models[i], "the frame", &frames[i]));
        TP_TRY(tp_check_matching(ctx, "the mask", &masks[i], &frames[i], TRIPOD_U8, 1));
        TP_TRY(tp_check_not_in_place(ctx, &frames[i], &masks[i]));
    }
    return TRIPOD_OK;
}

tripod_status tripod_background_apply_batch(tripod_background *const *models, const tripod_image *frames,
                                            const tripod_image *masks, size_t count) {
    if (!count)
        return TRIPOD_OK;
    if (!models || !models[0])
        return TRIPOD_BAD_ARGUMENT;
    TP_TRY(check_batch(models, frames, masks, count));
    for (size_t i = 0; i < count; i++) {
        tripod_background *bg = models[i];
        bg->width = (int)frames[i].width;
        bg->height = (int)frames[i].height;
        bg->channels = frames[i].channels;
        if (bg->params.model == TRIPOD_ADAPTIVE)
            TP_TRY(tp_apply_adaptive(bg, &frames[i], &masks[i]));
    }
    return tp_apply_vibe(models, frames, masks, count);
}

tripod_status tripod_background_apply(tripod_background *bg, const tripod_image *frame, const tripod_image *mask) {
    return tripod_background_apply_batch(&bg, frame, mask, 1);
}

tripod_status tripod_background_picture(tripod_background *bg, const tripod_image *picture) {
    if (!bg)
        return TRIPOD_BAD_ARGUMENT;
    if (!bg->frames)
        return TP_REFUSE(bg->ctx, "the background model has seen no frame yet");
    TP_TRY(check_frame(bg, "the picture", picture));
    return bg->params.model == TRIPOD_VIBE ? tp_draw_vibe(bg, picture) : tp_draw_adaptive(bg, picture);
}

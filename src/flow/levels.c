#include "flow/levels.h"

#include <inttypes.h>
#include <stdlib.h>

tripod_status tp_check_flow_picture(tripod_context *ctx, const char *name, const tripod_image *picture) {
    TP_TRY(tp_check_image(ctx, name, picture, TP_BIT(TRIPOD_U8) | TP_BIT(TRIPOD_U16) | TP_BIT(TRIPOD_F32),
                          TP_BIT(1) | TP_BIT(3) | TP_BIT(4)));
    return tp_check_sides(ctx, name, picture, TRIPOD_MAX_SIDE);
}

tripod_status tp_check_same_pictures(tripod_context *ctx, const tripod_image *a, const tripod_image *b) {
    if (a->width != b->width || a->height != b->height)
        return TP_REFUSE(ctx, "the pictures differ in size: %" PRId64 "x%" PRId64 " and %" PRId64 "x%" PRId64, a->width,
                         a->height, b->width, b->height);
    if (a->depth != b->depth || a->channels != b->channels)
        return TP_REFUSE(ctx, "the pictures differ in format: %d channels of %s and %d of %s", a->channels,
                         tp_depth_name(a->depth), b->channels, tp_depth_name(b->depth));
    return TRIPOD_OK;
}

tripod_status tp_check_black_and_white(tripod_context *ctx, double black, double white) {
    if ((black == 0 && white == 0) || (isfinite(white - black) && white > black))
        return TRIPOD_OK;
    return TP_REFUSE(ctx, "black is %g and white is %g, but they must be finite and rise", black, white);
}

tp_stretch tp_stretch_to(double top, tripod_depth depth, double black, double white) {
    if (depth == TRIPOD_U8 || white == black)
        return (tp_stretch){top / (depth == TRIPOD_U8 ? 255 : depth == TRIPOD_U16 ? 65535 : 1), 0};
    return (tp_stretch){top / (white - black), -black * top / (white - black)};
}

static const tripod_pyramid_params default_params = {.struct_size = sizeof default_params, .levels = 3};

tripod_status tripod_pyramid_defaults(tripod_pyramid_params *params, size_t size) {
    return tp_give_defaults(params, size, &default_params);
}

tripod_status tripod_pyramid_create(tripod_context *ctx, const tripod_pyramid_params *given, tripod_pyramid **out) {
    TP_TRY(TP_CLEAR_OUT(ctx, out));
    tripod_pyramid_params params = default_params;
    TP_TRY(tp_take_params(&ctx->device.message, &params, given));
    TP_TRY(TP_CHECK_RANGE(ctx, "levels", params.levels, 0, TP_MOST_LEVELS));
    TP_TRY(tp_check_black_and_white(ctx, params.black, params.white));
    *out = malloc(sizeof **out);
    if (!*out)
        return TP_ERROR(ctx, TRIPOD_OUT_OF_MEMORY, "no memory for a pyramid");
    **out = (tripod_pyramid){.ctx = ctx, .params = params};
    return TRIPOD_OK;
}

void tripod_pyramid_destroy(tripod_pyramid *pyramid) {
    if (pyramid)
        tripod_image_destroy(pyramid->ctx, &pyramid->stack);
    free(pyramid);
}

static tripod_status lay_out(tripod_pyramid *pyramid, const tripod_image *picture) {
    s64 rows = 0;
    for (int level = 0; level <= pyramid->params.levels; level++)
        rows += TP_CEIL_DIV(picture->height, 1 << level);
    TP_TRY(tp_reserve_image(pyramid->ctx, &pyramid->stack, TP_ON_DEVICE, picture->width, rows,
                            picture->depth == TRIPOD_U8 ? TRIPOD_U8 : TRIPOD_U16, picture->channels));
    rows = 0;
    for (int level = 0; level <= pyramid->params.levels; level++) {
        tripod_image *made = &pyramid->levels[level];
        *made = tripod_image_crop(&pyramid->stack, 0, rows, TP_CEIL_DIV(picture->width, 1 << level),
                                  TP_CEIL_DIV(picture->height, 1 << level));
        made->stride = TP_MIN(made->stride, TP_ROUND_UP(tp_row_bytes(made), 64));
        rows += made->height;
    }
    return TRIPOD_OK;
}

tripod_status tripod_pyramid_build(tripod_pyramid *pyramid, const tripod_image *picture) {
    tripod_context *ctx = pyramid ? pyramid->ctx : NULL;
    if (!ctx)
        return TRIPOD_BAD_ARGUMENT;
    TP_TRY(tp_check_flow_picture(ctx, "the picture", picture));
    pyramid->is_built = false;
    TP_TRY(lay_out(pyramid, picture));
    const tripod_image *base = pyramid->levels;
    if (picture->depth == TRIPOD_U8) {
        /* Unlike a copy, a kernel uses every thread, and on a GPU follows other kernels at once. */
        TP_TRY(tripod_convert(ctx, picture, 1, 0, base));
    } else {
        /* Saturating at 16 bits first keeps what lies beyond white within 12. */
        const tp_stretch stretch = tp_stretch_to(65535, picture->depth, pyramid->params.black, pyramid->params.white);
        TP_TRY(tripod_convert(ctx, picture, stretch.scale, stretch.offset, base));
        TP_TRY(tripod_convert(ctx, base, TP_DEEP_WHITE / 65535.0, 0, base));
    }
    for (int level = 0; level < pyramid->params.levels; level++)
        TP_TRY(tripod_pyr_down(ctx, &pyramid->levels[level], &pyramid->levels[level + 1]));
    pyramid->source_depth = picture->depth;
    pyramid->is_built = true;
    return TRIPOD_OK;
}

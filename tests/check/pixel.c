#include "checks.h"

tripod_status check_copy(trial *t) {
    const size extent = pick_size(t);
    const int depth = pick(t, TRIPOD_U8, TRIPOD_U64), channels = pick(t, 1, 4);
    describe(t, "%dx%dx%d %s", extent.width, extent.height, channels, tp_depth_name(depth));
    const tripod_image src = random_image(t, extent, depth, channels), dst = random_image(t, extent, depth, channels);
    const tripod_image by_host = random_image(t, extent, depth, channels);
    TP_TRY(tripod_copy(t->ctx, &src, &dst));
    TP_TRY(record_image(t, &dst));

    tripod_image pinned;
    TP_TRY(tripod_image_create_pinned(t->ctx, extent.width, extent.height, depth, channels, &pinned));
    tripod_status status = tripod_copy(t->ctx, &src, &pinned);
    if (status == TRIPOD_OK)
        status = tripod_copy(t->ctx, &pinned, &by_host);
    tripod_image_destroy(t->ctx, &pinned);
    return status ? status : record_image(t, &by_host);
}

tripod_status check_gray(trial *t) {
    const size extent = pick_size(t);
    const int channels = pick(t, 3, 4), order = pick(t, TRIPOD_BGR, TRIPOD_RGB);
    describe(t, "%dx%dx%d", extent.width, extent.height, channels);
    const tripod_image src = random_image(t, extent, TRIPOD_U8, channels), gray = random_image(t, extent, TRIPOD_U8, 1);
    TP_TRY(tripod_gray(t->ctx, &src, order, &gray));
    return record_image(t, &gray);
}

tripod_status check_from_yuv(trial *t) {
    const size extent = pick_size(t);
    const int shift_x = pick(t, 0, 1), shift_y = pick(t, 0, 1), interleaved = pick(t, 0, 1);
    const size chroma = {(extent.width + shift_x) >> shift_x, (extent.height + shift_y) >> shift_y};
    describe(t, "%dx%d, chroma %dx%dx%d", extent.width, extent.height, chroma.width, chroma.height, 1 + interleaved);
    tripod_frame frame = {.color = pick(t, TRIPOD_YUV_601, TRIPOD_YUV_709_FULL)};
    frame.planes[0] = random_image(t, extent, TRIPOD_U8, 1);
    for (int i = 1; i < 3 - interleaved; i++)
        frame.planes[i] = random_image(t, chroma, TRIPOD_U8, 1 + interleaved);
    const tripod_image dst = random_image(t, extent, TRIPOD_U8, 3);
    TP_TRY(tripod_from_yuv(t->ctx, &frame, pick(t, TRIPOD_BGR, TRIPOD_RGB), &dst));
    return record_image(t, &dst);
}

tripod_status check_resize(trial *t) {
    size from = pick_size(t), to = pick_size(t);
    const bool is_video = pick(t, 0, 1);
    const int ratio = is_video ? pick(t, 2, 6) : pick(t, 0, 12), channels = pick(t, 1, is_video ? 3 : 4);
    const int filter = is_video ? TRIPOD_AREA : pick(t, TRIPOD_AREA, TRIPOD_BILINEAR);
    const int depth = is_video ? TRIPOD_U8 : PICK_NARROW_DEPTH(t), ratio_down = pick(t, 0, 1) ? ratio : pick(t, 1, 17);
    if (ratio == 0)
        to = (size){4 * t->longest + to.width, 1 + to.height % 3};
    if (ratio >= 1 && ratio <= 6) {
        to = (size){TP_CEIL_DIV(from.width, ratio), TP_CEIL_DIV(from.height, ratio_down)};
        from = (size){to.width * ratio, to.height * ratio_down};
    }
    describe(t, "%dx%dx%d %s to %dx%d, filter %d", from.width, from.height, channels, tp_depth_name(depth), to.width,
             to.height, filter);
    const tripod_image src = random_image(t, from, depth, channels), dst = random_image(t, to, depth, channels);
    TP_TRY(tripod_resize(t->ctx, &src, filter, &dst));
    return record_image(t, &dst);
}

tripod_status check_luv(trial *t) {
    const size extent = pick_size(t);
    const int channels = pick(t, 3, 4), order = pick(t, TRIPOD_BGR, TRIPOD_RGB);
    describe(t, "%dx%dx%d", extent.width, extent.height, channels);
    const tripod_image src = random_image(t, extent, TRIPOD_U8, channels), luv = random_image(t, extent, TRIPOD_U8, 3);
    TP_TRY(tripod_luv(t->ctx, &src, order, &luv));
    return record_image(t, &luv);
}

static int pick_depth(trial *t) { return pick(t, 0, 2) ? PICK_NARROW_DEPTH(t) : pick(t, TRIPOD_U8, TRIPOD_U64); }

static double pick_factor(trial *t) {
    static const double factors[] = {1, 1, 0, 0.5, -1, 1.0 / 257, 3.7, -1e-4, 1e6, 1e-9, 1e30};
    return factors[pick(t, 0, TP_COUNT(factors) - 1)];
}

tripod_status check_arithmetic(trial *t) {
    const size extent = pick_size(t);
    const int channels = pick(t, 1, 4), from = pick_depth(t), other = pick_depth(t), to = pick_depth(t);
    const double scale = pick_factor(t), offset = pick_factor(t);
    describe(t, "%dx%dx%d, %s and %s to %s, %g, %g", extent.width, extent.height, channels, tp_depth_name(from),
             tp_depth_name(other), tp_depth_name(to), scale, offset);
    const tripod_image a = random_image(t, extent, from, channels), b = random_image(t, extent, other, channels);
    const tripod_image dst = random_image(t, extent, to, channels);
    TP_TRY(tripod_convert(t->ctx, &a, scale, offset, &dst));
    TP_TRY(record_image(t, &dst));
    TP_TRY(tripod_multiply(t->ctx, &a, &b, scale, &dst));
    TP_TRY(record_image(t, &dst));
    TP_TRY(tripod_multiply(t->ctx, &a, &b, scale, &b));
    return record_image(t, &b);
}

tripod_status check_fill(trial *t) {
    const size extent = pick_size(t);
    const int depth = pick(t, TRIPOD_U8, TRIPOD_U64), channels = pick(t, 1, 4);
    describe(t, "%dx%dx%d %s", extent.width, extent.height, channels, tp_depth_name(depth));
    const tripod_image dst = random_image(t, extent, depth, channels);
    TP_TRY(tripod_fill(t->ctx, (double[]){77.5, -3, 1e7, 0.3}, &dst));
    return record_image(t, &dst);
}

tripod_status check_transpose(trial *t) {
    const size extent = pick_size(t);
    const int depth = pick_depth(t), channels = PICK_OF(t, 1, 1, 1, 2, 3, 4);
    describe(t, "%dx%dx%d %s", extent.width, extent.height, channels, tp_depth_name(depth));
    const tripod_image src = random_image(t, extent, depth, channels),
                       dst = random_image(t, (size){extent.height, extent.width}, depth, channels);
    TP_TRY(tripod_transpose(t->ctx, &src, &dst));
    return record_image(t, &dst);
}

tripod_status check_pyr_down(trial *t) {
    const size extent = pick_size(t), half = {(extent.width + 1) / 2, (extent.height + 1) / 2};
    const bool is_tuned = pick(t, 0, 2);
    const int depth =
        is_tuned ? PICK_OF(t, TRIPOD_U8, TRIPOD_U8, TRIPOD_U16, TRIPOD_F32) : pick(t, TRIPOD_U8, TRIPOD_F32);
    const int channels = !is_tuned ? pick(t, 1, 4) : depth == TRIPOD_U8 ? PICK_OF(t, 1, 3) : 1;
    describe(t, "%dx%dx%d %s", extent.width, extent.height, channels, tp_depth_name(depth));
    const tripod_image src = random_image(t, extent, depth, channels), dst = random_image(t, half, depth, channels);
    TP_TRY(tripod_pyr_down(t->ctx, &src, &dst));
    return record_image(t, &dst);
}

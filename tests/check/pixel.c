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
    const int ratio = pick(t, 0, 8), channels = pick(t, 1, 4), filter = pick(t, TRIPOD_AREA, TRIPOD_BILINEAR);
    const int depth = PICK_OF(t, TRIPOD_U8, TRIPOD_U8, TRIPOD_S8, TRIPOD_U16, TRIPOD_S16, TRIPOD_F32);
    if (ratio == 0)
        to = (size){4 * t->longest + to.width, 1 + to.height % 3};
    if (ratio >= 1 && ratio <= 4) {
        to = (size){TP_CEIL_DIV(from.width, ratio), TP_CEIL_DIV(from.height, ratio)};
        from = (size){to.width * ratio, to.height * ratio};
    }
    describe(t, "%dx%dx%d %s to %dx%d, filter %d", from.width, from.height, channels, tp_depth_name(depth), to.width,
             to.height, filter);
    const tripod_image src = random_image(t, from, depth, channels), dst = random_image(t, to, depth, channels);
    TP_TRY(tripod_resize(t->ctx, &src, filter, &dst));
    return record_image(t, &dst);
}

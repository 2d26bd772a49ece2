#include "pixel/arithmetic.h"

#include <tripod/pixel.h>

static tripod_status check_operand(tripod_context *ctx, const char *name, const tripod_image *image,
                                   const tripod_image *dst) {
    TP_TRY(tp_check_image(ctx, name, image, TP_ANY_DEPTH, TP_ANY_CHANNELS));
    TP_TRY(tp_check_image(ctx, "dst", dst, TP_ANY_DEPTH, TP_BIT(image->channels)));
    TP_TRY(tp_check_size(ctx, "dst", dst, image->width, image->height));
    const bool lies_alike = tp_pixel_bytes(image) == tp_pixel_bytes(dst) && image->stride == dst->stride;
    return lies_alike ? TRIPOD_OK : tp_check_not_in_place(ctx, image, dst);
}

static bool has_gaps(const tripod_image *image) { return image->stride != tp_row_bytes(image); }

static tripod_status compute(tripod_context *ctx, int formula, const tripod_image *a, const tripod_image *b,
                             double scale, double offset, const tripod_image *dst) {
    static const tp_gpu_kernel narrow = TP_GPU_KERNEL(arithmetic, narrow_arithmetic, arithmetic_job, 3),
                               wide = TP_GPU_KERNEL(arithmetic, wide_arithmetic, arithmetic_job, 3);
    const unsigned depths = TP_BIT(a->depth) | TP_BIT(b->depth) | TP_BIT(dst->depth);
    const bool is_wide = depths & ~TP_NARROW_DEPTHS;
    TP_TRY(tp_check_features(ctx, tp_features_for(depths, is_wide)));
    /* Adding -0.0 changes nothing, not even a zero's sign. */
    offset = offset == 0 ? -0.0 : offset;
    arithmetic_job job = {tp_plane_of(a),
                          tp_plane_of(b),
                          tp_plane_of(dst),
                          a->width * a->channels,
                          a->height,
                          tp_f64_bits(scale),
                          tp_f64_bits(offset),
                          (float)scale,
                          (float)offset,
                          formula,
                          a->depth,
                          b->depth,
                          dst->depth};
    if (!has_gaps(a) && !has_gaps(b) && !has_gaps(dst)) {
        job.width *= job.height;
        job.height = 1;
    }
    if (tp_on_gpu(ctx))
        return tp_launch(ctx, is_wide ? &wide : &narrow, TP_CEIL_DIV(job.width, is_wide ? 1 : 8) * job.height, &job);
    return tp_parallel(ctx, is_wide ? TP_PICK(ctx, tp_wide_arithmetic) : TP_PICK(ctx, tp_narrow_arithmetic), &job,
                       TP_CEIL_DIV(job.width, ARITHMETIC_PIECE) * job.height, 4 * TP_MIN(job.width, ARITHMETIC_PIECE),
                       0);
}

tripod_status tripod_convert(tripod_context *ctx, const tripod_image *src, double scale, double offset,
                             const tripod_image *dst) {
    TP_TRY(check_operand(ctx, "src", src, dst));
    return compute(ctx, ARITHMETIC_SCALE, src, src, scale, offset, dst);
}

tripod_status tripod_multiply(tripod_context *ctx, const tripod_image *a, const tripod_image *b, double scale,
                              const tripod_image *dst) {
    TP_TRY(check_operand(ctx, "a", a, dst));
    TP_TRY(tp_check_image(ctx, "b", b, TP_ANY_DEPTH, TP_BIT(a->channels)));
    TP_TRY(tp_check_size(ctx, "b", b, a->width, a->height));
    TP_TRY(check_operand(ctx, "b", b, dst));
    return compute(ctx, ARITHMETIC_MULTIPLY, a, b, scale, 0, dst);
}

tripod_status tp_blend(tripod_context *ctx, const tripod_image *image, double share, const tripod_image *mean) {
    return compute(ctx, ARITHMETIC_BLEND, image, mean, share, 0, mean);
}

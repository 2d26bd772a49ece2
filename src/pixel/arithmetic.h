/* Arithmetic value by value, between any depths. */
#ifndef TP_ARITHMETIC_H
#define TP_ARITHMETIC_H

#include "core/depth.h"
#include "device/job.h"

enum { ARITHMETIC_SCALE, ARITHMETIC_MULTIPLY, ARITHMETIC_BLEND };

typedef struct arithmetic_job {
    tp_plane a, b, dst;          /* Scaling has `a` for `b` too. */
    s64 width, height;           /* In values. */
    u64 wide_scale, wide_offset; /* The bits of doubles. */
    float scale, offset;
    int formula, a_depth, b_depth, dst_depth;
} arithmetic_job;

/* For floats, doubles and vectors of them. */
#define ARITHMETIC(formula, a, b, scale, offset)                   \
    ((formula) == ARITHMETIC_SCALE      ? (a) * (scale) + (offset) \
     : (formula) == ARITHMETIC_MULTIPLY ? (a) * (b) * (scale)      \
                                        : (b) + ((a) - (b)) * (scale))

INLINE f64 load_wide(GLOBAL const u8 *row, s64 i, int depth) {
    return tp_wide_value(tp_load_bits(row + i * tp_depth_bytes(depth), tp_depth_bytes(depth)), depth);
}

INLINE void compute_wide_value(const arithmetic_job *job, GLOBAL const u8 *a_row, GLOBAL const u8 *b_row,
                               GLOBAL u8 *dst_row, s64 i) {
    const f64 a = load_wide(a_row, i, job->a_depth), b = load_wide(b_row, i, job->b_depth);
    const f64 result = ARITHMETIC(job->formula, a, b, tp_bits_f64(job->wide_scale), tp_bits_f64(job->wide_offset));
    tp_store_bits(dst_row + i * tp_depth_bytes(job->dst_depth), tp_wide_bits(result, job->dst_depth),
                  tp_depth_bytes(job->dst_depth));
}

#ifdef TP_HOST
#include "device/context.h"

/* The CPU's items are pieces of rows, so that one long row has work for every thread. */
enum { ARITHMETIC_PIECE = 1 << 16 };

typedef struct arithmetic_piece {
    const u8 *a, *b;
    u8 *dst;
    s64 first, end;
} arithmetic_piece;

INLINE arithmetic_piece find_piece(const arithmetic_job *job, s64 item) {
    const s64 pieces = TP_CEIL_DIV(job->width, ARITHMETIC_PIECE), y = item / pieces,
              first = item % pieces * ARITHMETIC_PIECE;
    return (arithmetic_piece){tp_row(&job->a, y), tp_row(&job->b, y), tp_row(&job->dst, y), first,
                              TP_MIN(first + ARITHMETIC_PIECE, job->width)};
}

tp_cpu_kernel TP_CPU_VERSIONS(tp_narrow_arithmetic), TP_CPU_VERSIONS(tp_wide_arithmetic);
extern const tp_gpu_program tp_arithmetic_gpu;

/* Moves `mean` this share of the way to `image`. */
tripod_status tp_blend(tripod_context *ctx, const tripod_image *image, double share, const tripod_image *mean);
#endif

#endif

/* Reductions of images and of strided tensors, of any size that fits in memory and of any depth. */
#ifndef TRIPOD_REDUCE_H
#define TRIPOD_REDUCE_H

#include <tripod/device.h>

/* An integer result is exact where it fits its depth, and saturates where it does not. Fractions round half to
 * even. NaN spreads, as in NumPy, and is 0 in an integer depth. -0.0 counts as less than 0.0.
 *
 * Floating-point values are summed and multiplied in double precision, as are integer products, and squares of
 * 32 bits and more, that have a floating-point result. Their order differs between devices, but not between runs
 * or thread counts. Before the result is rounded to its depth, the error over n values is at most n * 2^-53 of the
 * sum of the terms' magnitudes, or of the product if no part of it leaves a double's range. Every other result is
 * the same bytes everywhere. */
typedef enum tripod_reduction {
    TRIPOD_SUM = 0,
    TRIPOD_MEAN = 1,
    TRIPOD_MIN = 2,
    TRIPOD_MAX = 3,
    TRIPOD_PRODUCT = 4,
    TRIPOD_SUM_OF_SQUARES = 5,
} tripod_reduction;

/* Reduces each channel to one value, one row or one column: `dst` has the channels of `src`, and each of its sides
 * is that of `src` or 1. It may have any depth, and must not overlap `src`. */
TRIPOD_API tripod_status tripod_reduce(tripod_context *ctx, const tripod_image *src, tripod_reduction reduction,
                                       const tripod_image *dst);

#define TRIPOD_MAX_RANK 16

/* A view of values along `rank` axes, which owns nothing. Every value is aligned to its own size. */
typedef struct tripod_tensor {
    tripod_device_kind device;
    tripod_depth depth;
    int rank; /* 0 to TRIPOD_MAX_RANK. */
    void *memory;
    size_t offset; /* Bytes to the value whose indices are all 0. */
    int64_t shape[TRIPOD_MAX_RANK];
    int64_t strides[TRIPOD_MAX_RANK]; /* In bytes. They may be negative, and in an input 0. */
} tripod_tensor;

/* The image as height x width x channels. */
TRIPOD_API tripod_tensor tripod_image_as_tensor(const tripod_image *image);

/* `dst` has the rank of `src`. Each of its sides is that of `src`, or 1 to reduce that axis. */
TRIPOD_API tripod_status tripod_reduce_tensor(tripod_context *ctx, const tripod_tensor *src, tripod_reduction reduction,
                                              const tripod_tensor *dst);

/* Copies one channel, counted from 0, to one of an image of the same size and depth. This is a reduction over no axis,
 * which takes any strides but is not fast. */
TRIPOD_API tripod_status tripod_copy_channel(tripod_context *ctx, const tripod_image *src, int from,
                                             const tripod_image *dst, int to);

/* Your own way to join two values. It must be associative, but need not commute: values keep the order of their
 * indices, with the last axis fastest. They are grouped in the same way on every device. */
typedef struct tripod_operator tripod_operator;

typedef struct tripod_operator_params {
    size_t struct_size; /* Set by tripod_operator_defaults; do not change it. */
    tripod_depth depth; /* Of the values and the result. Default f32. */
    /* For a CPU context: replaces *a by the join of *a and *b. It may run on several threads at once. */
    void (*function)(void *a, const void *b, void *user);
    void *user;
    /* For a GPU context: C in terms of `a` and `b`, such as "a > b ? a : b". It is compiled and run as it is, so
     * never take it from a stranger. CUDA needs the toolkit's libnvrtc for this. */
    const char *expression;
} tripod_operator_params;

/* Fills *params with the defaults. Pass sizeof *params as size. */
TRIPOD_API tripod_status tripod_operator_defaults(tripod_operator_params *params, size_t size);

/* Copies *params, and compiles the expression on a GPU. You own *out; ctx must outlive it. */
TRIPOD_API tripod_status tripod_operator_create(tripod_context *ctx, const tripod_operator_params *params,
                                                tripod_operator **out);

/* Like tripod_reduce_tensor. Both tensors have the operator's depth. */
TRIPOD_API tripod_status tripod_operator_reduce(tripod_operator *op, const tripod_tensor *src,
                                                const tripod_tensor *dst);

/* NULL is allowed. */
TRIPOD_API void tripod_operator_destroy(tripod_operator *op);

#endif

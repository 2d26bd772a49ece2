/* Integral images (Crow, 1984), from which the sum of any box takes four reads. */
#ifndef TRIPOD_INTEGRAL_H
#define TRIPOD_INTEGRAL_H

#include <tripod/device.h>

/* sums(x, y) is the sum of the pixels left of x and above y, so it has one more row and column than `src`, and its
 * first row and column are 0. `src` is 8-bit gray, of any size. `sums` is u32, s32, u64 or s64. 32-bit sums wrap,
 * which keeps the sum of every box of up to 2^24 pixels exact.
 *
 * `src` may be `planes` pictures of one height, one below the other. `sums` then has theirs in the same way, and so
 * `planes` more rows. */
TRIPOD_API tripod_status tripod_integral(tripod_context *ctx, const tripod_image *src, int64_t planes,
                                         const tripod_image *sums);

#endif

/* Operations on pixels. Images may have any size that fits in memory. The output must not overlap an
 * input, unless a call allows it. */
#ifndef TRIPOD_PIXEL_H
#define TRIPOD_PIXEL_H

#include <tripod/device.h>

/* What a picture's values mean. A fourth channel after BGR or RGB is ignored. */
typedef enum tripod_color {
    TRIPOD_BGR = 0, /* Also gray, with one channel. */
    TRIPOD_RGB = 1,
    TRIPOD_YUV_601 = 2, /* Y from 16 to 235, as in most video. */
    TRIPOD_YUV_709 = 3,
    TRIPOD_YUV_601_FULL = 4, /* Y from 0 to 255, as in JPEG. */
    TRIPOD_YUV_709_FULL = 5,
} tripod_color;

/* A picture as a decoder or a camera hands it over.
 *   gray, BGR, RGB   planes[0], of 1, 3 or 4 channels: u8, u16, or f32 from 0 to 1
 *   planar YUV       Y, U and V, of one 8-bit channel each
 *   NV12             Y, and planes[1] with U and V as two channels
 * Each side of a chroma plane is that of Y, or half of it rounded up. */
typedef struct tripod_frame {
    tripod_color color;
    tripod_image planes[3];
} tripod_frame;

/* gray = (4899 R + 9617 G + 1868 B + 8192) >> 14, from 8-bit BGR or RGB of 3 or 4 channels. */
TRIPOD_API tripod_status tripod_gray(tripod_context *ctx, const tripod_image *src, tripod_color order,
                                     const tripod_image *gray);

/* CIE L*u*v* of 8-bit sRGB with 3 or 4 channels, as three 8-bit channels: L * 255 / 100, (u + 134) * 255 / 354 and
 * (v + 140) * 255 / 262. That is OpenCV's, within one level. */
TRIPOD_API tripod_status tripod_luv(tripod_context *ctx, const tripod_image *src, tripod_color order,
                                    const tripod_image *luv);

/* Converts a YUV frame to three 8-bit channels in `order`, BGR or RGB, within one level of the exact
 * formula. Chroma is repeated, not interpolated. */
TRIPOD_API tripod_status tripod_from_yuv(tripod_context *ctx, const tripod_frame *src, tripod_color order,
                                         const tripod_image *dst);

typedef enum tripod_filter {
    TRIPOD_AREA = 0,     /* The mean of the source area that a pixel covers. Best for shrinking. */
    TRIPOD_BILINEAR = 1, /* Between the four nearest pixel centres. */
} tripod_filter;

/* Scales `src` to the size of `dst`, which has the same depth (u8, s8, u16, s16 or f32) and channels.
 * Computes in single precision, and rounds half to even. Sides are below 2^31. */
TRIPOD_API tripod_status tripod_resize(tripod_context *ctx, const tripod_image *src, tripod_filter filter,
                                       const tripod_image *dst);

/* One step down a Gaussian pyramid: blurs with (1 4 6 4 1) / 16 each way, mirrored without repeating the edge, and
 * keeps every other pixel. Each side of `dst` is (n + 1) / 2. It has the depth of `src` (u8, s8, u16, s16, s32 or
 * f32) and its channels. Integers are exact, and round half up. */
TRIPOD_API tripod_status tripod_pyr_down(tripod_context *ctx, const tripod_image *src, const tripod_image *dst);

/* dst = src * scale + offset, between any depths. An integer result is rounded half to even and saturated, with NaN
 * as 0. It is computed in single precision if every image is u8, s8, u16, s16 or f32, and else in double.
 * `dst` may be `src`. */
TRIPOD_API tripod_status tripod_convert(tripod_context *ctx, const tripod_image *src, double scale, double offset,
                                        const tripod_image *dst);

/* dst = a * b * scale, value by value, computed like tripod_convert. The three have one size and channel count, and
 * any depths. `dst` may be `a` or `b`. */
TRIPOD_API tripod_status tripod_multiply(tripod_context *ctx, const tripod_image *a, const tripod_image *b,
                                         double scale, const tripod_image *dst);

/* Sets each pixel to `values`, one for each channel, rounded and saturated like tripod_convert's. */
TRIPOD_API tripod_status tripod_fill(tripod_context *ctx, const double *values, const tripod_image *dst);

/* Makes the rows of `src` the columns of `dst`, which has the same depth and channels. */
TRIPOD_API tripod_status tripod_transpose(tripod_context *ctx, const tripod_image *src, const tripod_image *dst);

#endif

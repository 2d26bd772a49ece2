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

/* An 8-bit picture as a decoder or a camera hands it over.
 *   gray, BGR, RGB   planes[0], of 1, 3 or 4 channels
 *   planar YUV       Y, U and V, of one channel each
 *   NV12             Y, and planes[1] with U and V as two channels
 * Each side of a chroma plane is that of Y, or half of it rounded up. */
typedef struct tripod_frame {
    tripod_color color;
    tripod_image planes[3];
} tripod_frame;

/* gray = (4899 R + 9617 G + 1868 B + 8192) >> 14, from 8-bit BGR or RGB of 3 or 4 channels. */
TRIPOD_API tripod_status tripod_gray(tripod_context *ctx, const tripod_image *src, tripod_color order,
                                     const tripod_image *gray);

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

#endif

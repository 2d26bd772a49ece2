/* From masks to objects. A mask is 8-bit gray, and any value but 0 is foreground. */
#ifndef TRIPOD_BLOBS_H
#define TRIPOD_BLOBS_H

#include <tripod/device.h>

/* Removes specks and joins pieces: a majority vote in each 3x3 square, then a closing with a square that
 * reaches `close_radius` (0 to 15) pixels each way. Beyond the edges lies background, as it does where
 * `keep`, unless it is NULL, is 0. `out` gets 0 and 255, and must not overlap the inputs. */
TRIPOD_API tripod_status tripod_clean_mask(tripod_context *ctx, const tripod_image *mask, const tripod_image *keep,
                                           int close_radius, const tripod_image *out);

/* Adds 1 to `counts`, u32 of the same size, at each foreground pixel. Counts stop at 2^32 - 1. */
TRIPOD_API tripod_status tripod_count_mask(tripod_context *ctx, const tripod_image *mask, const tripod_image *counts);

/* Foreground pixels that touch by sides or corners. */
typedef struct tripod_blob {
    int32_t left, top, width, height;
    int32_t area; /* In pixels. */
} tripod_blob;

/* Finds all blobs of at least `min_area` pixels, and waits for them. They are sorted by top, then left,
 * width, height and area. The context owns *blobs, in host memory, until it next finds something. */
TRIPOD_API tripod_status tripod_find_blobs(tripod_context *ctx, const tripod_image *mask, int min_area,
                                           const tripod_blob **blobs, size_t *count);

#endif

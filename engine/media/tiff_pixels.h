/* The pixels of a TIFF's current page. */
#ifndef MEDIA_TIFF_PIXELS_H
#define MEDIA_TIFF_PIXELS_H

#include <libavutil/frame.h>
#include <stdbool.h>
#include <tiffio.h>

typedef struct tiff_samples {
    int photometric, per_pixel, bits;
    int kind; /* A SAMPLEFORMAT. */
    bool is_planar;
} tiff_samples;

/* Its default if the page lacks it, or else 0. */
int short_tag(TIFF *file, uint32_t tag);
tiff_samples describe_samples(TIFF *file);

/* Fills a frame that has only its size, in the order in which the pixels are stored. Alpha is dropped. Unsigned samples
 * of up to 16 bits are scaled to 8 or 16, and all others become floats of the same value. Returns 0 or an FFmpeg error,
 * of which libtiff's log may say more. */
int read_tiff_pixels(TIFF *file, AVFrame *frame);

#endif

/* Facts about image views. */
#ifndef TP_IMAGE_H
#define TP_IMAGE_H

#include "core/portable.h"
#include "core/status.h"

/* Sets of depths and of channel counts. */
#define TP_BIT(n) (1U << (n))
#define TP_ANY_DEPTH (TP_BIT(TRIPOD_U64 + 1) - 1)
#define TP_ANY_CHANNELS (TP_BIT(1) | TP_BIT(2) | TP_BIT(3) | TP_BIT(4))

/* Far above any memory, and low enough that no byte count overflows. */
#define TP_MOST_BYTES ((s64)1 << 56)

const char *tp_depth_name(tripod_depth depth);

INLINE s64 tp_pixel_bytes(const tripod_image *image) { return (s64)tripod_depth_size(image->depth) * image->channels; }
INLINE s64 tp_row_bytes(const tripod_image *image) { return image->width * tp_pixel_bytes(image); }
INLINE u8 *tp_host_row(const tripod_image *image, s64 y) {
    return (u8 *)image->memory + image->offset + y * image->stride;
}

/* Checks the depth, channels and size, against the sets that the caller takes. */
tripod_status tp_check_format(tripod_message *message, const char *name, const tripod_image *image, unsigned depths,
                              unsigned channels);

/* Checks the memory and the stride as well. */
tripod_status tp_check_view(tripod_message *message, const char *name, const tripod_image *image, unsigned depths,
                            unsigned channels);

#endif

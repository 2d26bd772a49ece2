/* Pictures as another camera might have taken them, so that a model does not learn the quirks of one. */
#ifndef TP_VARIANTS_H
#define TP_VARIANTS_H

#include "device/context.h"

/* Starts zeroed. */
typedef struct tp_variants {
    tp_buffer host, device, small, scaled;
} tp_variants;

/* Makes *out, on the device, a variant of a host picture at the given size. It lasts until the next call. */
tripod_status tp_augment(tripod_context *ctx, tp_variants *memory, const tripod_image *picture, u32 key, bool mirrors,
                         s64 width, s64 height, tripod_image *out);
void tp_release_variants(tripod_context *ctx, tp_variants *memory);

#endif

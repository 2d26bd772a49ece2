/* Brings a frame of any layout, size and place to the device, and from there to 8-bit pictures of given sizes.
 * Both structs start zeroed. Their memory is taken when first needed, and then reused. */
#ifndef TP_PREPROCESS_H
#define TP_PREPROCESS_H

#include "flatfield/flatfield.h"
#include "pixel/color.h"

INLINE int tp_plane_count(const tripod_frame *frame) {
    return frame->color <= TRIPOD_RGB ? 1 : frame->planes[1].channels == 2 ? 2 : 3;
}

typedef struct tp_preprocessor {
    tripod_flatfield *flatfield; /* Or NULL. */
    int uses;
    bool has_corrected; /* The last frame. */
    tripod_image pinned[3], uploaded[3], corrected;
    tp_buffer converted;
} tp_preprocessor;

/* *ready views the preprocessor's memory or the frame's. Wait for the context before the next call. */
tripod_status tp_preprocess(tripod_context *ctx, tp_preprocessor *preprocessor, const tripod_frame *frame,
                            tripod_frame *ready);
void tp_release_preprocessor(tripod_context *ctx, tp_preprocessor *preprocessor);

typedef struct tp_scaler {
    s64 width, height;
    int white; /* Of 16-bit frames: the least 2^n - 1 that has held all their values. */
    tp_buffer scaled[3], converted, narrowed;
    tripod_image highest;
} tp_scaler;

/* It never enlarges. */
void tp_fit_scaler(tp_scaler *scaler, s64 width, s64 height, double scale);
/* *picture is gray, or colour in the frame's order, which is BGR for YUV. It views the scaler's memory or the frame's.
 */
tripod_status tp_scale_frame(tripod_context *ctx, tp_scaler *scaler, const tripod_frame *frame, tripod_image *picture);
void tp_release_scaler(tripod_context *ctx, tp_scaler *scaler);

#endif

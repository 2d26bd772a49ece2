/* Brings a frame of any layout, size and place to the device, and from there to 8-bit pictures of given sizes.
 * Both structs start zeroed. Their images are made when first needed, and again only when the frames change shape. */
#ifndef TP_INTAKE_H
#define TP_INTAKE_H

#include "flatfield/flatfield.h"
#include "pixel/color.h"

typedef struct tp_intake {
    tripod_flatfield *flatfield; /* Or NULL. */
    int uses;
    bool has_corrected; /* The last frame. */
    tripod_image pinned[3], uploaded[3], converted, corrected;
} tp_intake;

/* *ready views the intake's memory or the frame's. Wait for the context before the next call. */
tripod_status tp_take_frame(tripod_context *ctx, tp_intake *intake, const tripod_frame *frame, tripod_frame *ready);
void tp_release_intake(tripod_context *ctx, tp_intake *intake);

typedef struct tp_scaler {
    s64 width, height;
    tripod_image scaled[3], converted, narrowed;
} tp_scaler;

/* It never enlarges. */
void tp_fit_scaler(tp_scaler *scaler, s64 width, s64 height, double scale);
/* *picture is gray, or colour in the frame's order, which is BGR for YUV. It views the scaler's memory or the frame's.
 */
tripod_status tp_scale_frame(tripod_context *ctx, tp_scaler *scaler, const tripod_frame *frame, tripod_image *picture);
void tp_release_scaler(tripod_context *ctx, tp_scaler *scaler);

#endif

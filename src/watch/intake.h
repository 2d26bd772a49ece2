/* Brings a frame of any layout, size and place to the device, as an 8-bit gray or colour picture of a given size. */
#ifndef TP_INTAKE_H
#define TP_INTAKE_H

#include "flatfield/flatfield.h"
#include "pixel/color.h"

/* Starts zeroed. Its images are made when first needed, and again only when the frames change shape. */
typedef struct tp_intake {
    tripod_flatfield *flatfield; /* Or NULL. */
    tripod_image pinned[3], uploaded[3], scaled[3], converted, corrected, narrowed;
} tp_intake;

/* *picture views the intake's memory or the frame's. Wait for the context before the next call. */
tripod_status tp_intake_frame(tripod_context *ctx, tp_intake *intake, const tripod_frame *frame, int planes, s64 width,
                              s64 height, tripod_image *picture);

void tp_intake_release(tripod_context *ctx, tp_intake *intake);

#endif

/* Corrects an input's frames with a stored calibration, which is first made to match them if it is an old one. */
#ifndef MEDIA_CORRECTION_H
#define MEDIA_CORRECTION_H

#include "media/former_reading.h"
#include "media/input.h"
#include "media/levels.h"

/* Starts zeroed. */
typedef struct correction {
    tripod_context *ctx;
    const char *file, *input;
    warning_handler warnings;
    tripod_flatfield *stored;
    tripod_flatfield *fitted; /* NULL while the stored one matches. */
    former_reading fitted_to;
    levels range;
    tripod_image corrected;
} correction;

/* The names must outlive it. It must be closed even after a failure. */
outcome open_correction(tripod_context *ctx, const char *file, const char *input, warning_handler warnings,
                        correction *out);

/* Queues the correction of `picture`, which is the frame on the device, into self->corrected. */
outcome correct_frame(correction *self, const input_frame *frame, const tripod_image *picture);
/* The same, for a watcher: floats come out between 0 and 1. */
outcome correct_and_normalize(correction *self, const input_frame *frame, const tripod_image *picture);

void close_correction(correction *self);

/* Call it for each frame that a new calibration learns from, so that it is not taken for an old one. */
outcome tag_calibration(tripod_context *ctx, tripod_flatfield *field, const input_frame *frame);

#endif

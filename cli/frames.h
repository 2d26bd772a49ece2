/* An input's frames on the device, each in its own size. */
#ifndef FRAMES_H
#define FRAMES_H

#include "cli.h"
#include "media/upload.h"

/* Gray or BGR. */
typedef struct device_frame {
    const char *input;
    const input_frame *decoded;
    tripod_image picture;
    double time_s, rate, pixel_aspect;
    int64_t number, taken; /* From 1: in the input, and in the part that is read. */
    bool more_follow;
} device_frame;

typedef outcome frame_visitor(void *work, const device_frame *frame);

/* Both read an input, with progress. The second keeps the frames' depth. */
outcome visit_eight_bit_frames(tripod_context *ctx, const char *name, input_options reading, bool quiet,
                               frame_visitor *visit, void *work);
outcome visit_frames(tripod_context *ctx, const char *name, input_options reading, bool quiet, frame_visitor *visit,
                     void *work);

#endif

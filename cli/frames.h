/* An input's frames on the device, for the commands that need their full depth. */
#ifndef FRAMES_H
#define FRAMES_H

#include "media/input.h"
#include "upload.h"

/* A frame in its own depth and size, as gray or BGR on the device. */
typedef struct device_frame {
    const char *input;
    tripod_image picture;
    double time_s, rate;
    int64_t number, taken; /* From 1: in the input, and in the part that is read. */
    bool more_follow;
} device_frame;

typedef outcome frame_visitor(void *work, const device_frame *frame);

/* Reads an input, with progress. */
outcome visit_frames(tripod_context *ctx, const char *name, input_options reading, bool quiet, frame_visitor *visit,
                     void *work);

#endif

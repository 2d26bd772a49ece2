/* Puts decoded frames on the context's device, and takes results off it. */
#ifndef MEDIA_UPLOAD_H
#define MEDIA_UPLOAD_H

#include "media/input.h"

/* Makes *image, zeroed or from an earlier call, a device image of this shape. */
outcome reserve_image(tripod_context *ctx, tripod_image *image, int64_t width, int64_t height, tripod_depth depth,
                      int channels);

/* Starts zeroed. */
typedef struct upload {
    tripod_frame frame;
    tripod_image converted;
} upload;

/* The frame's planes, where they are. */
tripod_frame view_planes(const input_frame *frame);

/* A pixel's width divided by its height. It is 1 where that is unknown, close to 1, or beyond belief. */
double pixel_aspect_of(const input_frame *frame);

/* Queues a copy of the frame's planes into to->frame. */
outcome upload_frame(tripod_context *ctx, upload *to, const tripod_frame *host);

/* Gives the frame as gray or BGR on the device. *picture views `to`, or on the CPU perhaps `frame`. */
outcome upload_picture(tripod_context *ctx, upload *to, const input_frame *frame, tripod_image *picture);

/* Copies a device image to *host, zeroed or from an earlier call, and waits. */
outcome download_image(tripod_context *ctx, const tripod_image *image, tripod_image *host);

/* Makes *host, zeroed or from an earlier call, a pinned image of the same shape. */
outcome reserve_on_host(tripod_context *ctx, const tripod_image *like, tripod_image *host);

void release_upload(tripod_context *ctx, upload *to);

#endif

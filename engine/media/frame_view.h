/* Views FFmpeg's frames as tripod's, and tripod's images as FFmpeg's. */
#ifndef MEDIA_FRAME_VIEW_H
#define MEDIA_FRAME_VIEW_H

#include "media/input.h"

#include <libavutil/frame.h>

/* It ends with AV_PIX_FMT_NONE. */
const enum AVPixelFormat *list_formats(pixel_formats formats);

/* FFmpeg has float colour only as planes of G, B and R, and so does the view. */
tripod_frame view_as_frame(const AVFrame *frame);

/* Of a gray or BGR image of 8 or 16 bits. */
enum AVPixelFormat format_of(const tripod_image *image);

/* Points `frame`, which owns nothing, at a host image. */
void view_as_avframe(const tripod_image *image, enum AVPixelFormat format, AVFrame *frame);

#endif

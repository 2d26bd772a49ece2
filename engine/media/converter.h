/* Turns frames upright, and gives them one size and a wanted pixel format. Those that already comply pass
 * through untouched. */
#ifndef MEDIA_CONVERTER_H
#define MEDIA_CONVERTER_H

#include "base/outcome.h"
#include "media/levels.h"

#include <libavfilter/avfilter.h>

typedef struct converter {
    const enum AVPixelFormat *formats; /* Ending with AV_PIX_FMT_NONE. The closest is chosen. */
    int width, height;                 /* If 0, the first frame sets them. */
    levels range;                      /* For deep frames that become 8-bit. */

    char description[1024]; /* Of the graph, which is built anew when that changes. */
    AVFilterGraph *graph;
    AVFilterContext *entrance, *exit;
} converter;

/* Replaces the frame's picture. Returns 0 or an FFmpeg error. */
int convert_frame(converter *to, AVFrame *frame);

/* Replaces the frame's picture by one of the converter's size and format that may be drawn on, and views it. */
outcome make_drawable(converter *to, AVFrame *frame, tripod_frame *canvas);

void close_converter(converter *to);

#endif

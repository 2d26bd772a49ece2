/* Between FFmpeg and the rest of the program. */
#ifndef MEDIA_FFMPEG_H
#define MEDIA_FFMPEG_H

#include "cli.h"

#include <libavutil/frame.h>

/* FFmpeg names the real cause of a failure only in its log. This keeps each thread's errors, unprinted. */
void capture_ffmpeg_log(void);
void forget_ffmpeg_error(void);
/* The first error that this thread logged since it last forgot, or "". */
const char *logged_ffmpeg_error(void);
/* That error, or else the text of `code`. It lasts until this thread's next call into FFmpeg. */
const char *ffmpeg_cause(int code);

/* The pixel formats that a tripod_frame can view, ending with AV_PIX_FMT_NONE. */
extern const enum AVPixelFormat frame_formats[];
/* With those of more bits too. FFmpeg has float colour only as planes of G, B and R, and so does the view. */
extern const enum AVPixelFormat deep_frame_formats[];
tripod_frame view_as_frame(const AVFrame *frame);

/* Of a gray or BGR image of 8 or 16 bits. */
enum AVPixelFormat format_of(const tripod_image *image);

/* Points `frame`, which owns nothing, at a host image. */
void view_as_avframe(const tripod_image *image, enum AVPixelFormat format, AVFrame *frame);

#endif

/* Writes videos and pictures through FFmpeg. The same frames give the same file. */
#ifndef MEDIA_WRITER_H
#define MEDIA_WRITER_H

#include "media/frame_view.h"

typedef enum writer_kind {
    LOSSLESS_VIDEO, /* FFV1 in Matroska. */
    PLAYABLE_VIDEO, /* H.264 in MP4, or MPEG-4 where FFmpeg has no x264. Needs yuv420p of even size. */
    PNG_PICTURE,
    JPEG_PICTURE,
} writer_kind;

typedef struct writer_params {
    writer_kind kind;
    int width, height;
    enum AVPixelFormat format;
    double rate;
    int threads;
    double pixel_aspect; /* 0 and 1 leave it unsaid. */
    bool in_fragments;   /* A PLAYABLE_VIDEO can then be played even if it is never closed. */
} writer_params;

typedef struct writer writer;

/* *out must be closed, even after a failure. */
outcome open_writer(const char *name, writer_params params, writer **out);

/* Converts the image if it has another size or format. */
outcome write_image(writer *to, const tripod_image *image, enum AVPixelFormat format, double time_s);

/* The same for a frame, which it takes over and leaves empty. */
outcome write_frame(writer *to, AVFrame *frame, double time_s);

/* Finishes the file. NULL is allowed. */
outcome close_writer(writer *to);

/* The same encoding as a JPEG_PICTURE has, into an empty packet. */
struct AVPacket;
outcome encode_jpeg(const tripod_image *image, struct AVPacket *jpeg);

#endif

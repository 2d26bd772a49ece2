/* Opens a file, a pipe, a stream or a camera with FFmpeg, so that no wait for it outlasts a stop or a timeout. */
#ifndef MEDIA_DEMUXER_H
#define MEDIA_DEMUXER_H

#include "media/connection.h"

/* Starts zeroed, must not move, and must be closed even after a failure. */
typedef struct demuxer {
    source *from;
    AVFormatContext *file;
    connection link; /* Its name is NULL unless this is a URL. */
    AVIOContext *pipe;
    int descriptor;
    double deadline_s; /* 0 for none. */
    bool has_timeout, is_probing, is_open, is_device, is_playlist;
    bool has_length;          /* A camera has none. */
    double began_s, origin_s; /* By seconds_now: the opening, and a playlist's time 0. */
} demuxer;

/* False, with the trouble noted. */
__attribute__((nonnull)) bool open_demuxer(demuxer *in, source *from, const char *name);
/* Returns 0 or an FFmpeg error, which is AVERROR(ETIMEDOUT) for a silent camera. */
int read_packet(demuxer *in, AVPacket *packet);
/* A camera that sends anything but frames is silent too, so the wait starts anew only with this. */
void note_progress(demuxer *in);
void close_demuxer(demuxer *in);

bool is_image_format(const AVInputFormat *format);

#endif

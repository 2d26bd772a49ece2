/* Opens a file, a pipe, a stream or a camera with FFmpeg, so that no wait for it outlasts a stop or a timeout. */
#ifndef MEDIA_DEMUXER_H
#define MEDIA_DEMUXER_H

#include "media/source.h"

#include <libavformat/avformat.h>

/* Starts zeroed, must not move, and must be closed even after a failure. */
typedef struct demuxer {
    const source *from;
    AVFormatContext *file;
    AVIOContext *pipe;
    int descriptor;
    double deadline_s; /* 0 for none. */
    bool has_timeout;
} demuxer;

/* Both return 0 or an FFmpeg error, which is AVERROR(ETIMEDOUT) for a silent camera. */
int open_demuxer(demuxer *in, const source *from, const char *name);
int read_packet(demuxer *in, AVPacket *packet);
/* A camera that sends anything but frames is silent too, so the wait starts anew only with this. */
void note_progress(demuxer *in);
void close_demuxer(demuxer *in);

#endif

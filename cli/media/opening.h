/* Opens a file, a pipe, a stream or a camera with FFmpeg, so that no wait for it can outlast Ctrl-C or a timeout. */
#ifndef MEDIA_OPENING_H
#define MEDIA_OPENING_H

#include "media/source.h"

#include <libavformat/avformat.h>

/* Starts zeroed, must not move, and must be closed even after a failure. */
typedef struct opening {
    const source *from;
    AVFormatContext *file;
    AVIOContext *pipe;
    int descriptor;
    double deadline_s; /* 0 for none. */
    bool has_timeout;
} opening;

/* Both return 0 or an FFmpeg error, which is AVERROR(ETIMEDOUT) for a silent camera. */
int open_media(opening *in, const source *from, const char *name);
int read_packet(opening *in, AVPacket *packet);
/* A camera that sends anything but frames is silent too, so the wait starts anew only with this. */
void note_progress(opening *in);
void close_media(opening *in);

#endif

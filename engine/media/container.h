/* A file that FFmpeg writes. The same packets give the same bytes. */
#ifndef MEDIA_CONTAINER_H
#define MEDIA_CONTAINER_H

#include "base/outcome.h"
#include "media/logs.h"

#include <libavformat/avformat.h>

/* Starts zeroed, and must be closed even after a failure. */
typedef struct container {
    char *url;
    AVFormatContext *context;
    bool started, failed;
    int picture_error;
} container;

outcome open_container(container *file, const char *name, const char *muxer);
/* Once it has its stream. `options` are the muxer's, as "a=1:b=2". */
outcome start_container(container *file, const char *options);
/* The outcome of a call to FFmpeg for this file. */
outcome check_writing(container *file, int error);
/* Fails only if nothing failed before, since the cause would be the same. */
outcome close_container(container *file);

#endif

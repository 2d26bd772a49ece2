/* A small picture of each event, from the frame in which most moved. */
#ifndef REPORT_THUMBNAILS_H
#define REPORT_THUMBNAILS_H

#include "media/converter.h"
#include "report/run.h"

enum { THUMBNAIL_BOXES = 32 };

/* Starts zeroed. */
typedef struct thumbnails {
    AVFrame *best;
    int64_t number, area; /* Of the event, and of the motion in `best`. */
    tripod_blob boxes[THUMBNAIL_BOXES];
    size_t box_count;
    converter small;
} thumbnails;

/* `picture` may be NULL. */
outcome consider_thumbnail(thumbnails *held, const AVFrame *picture, const tripod_watch_result *result);
outcome write_thumbnail(thumbnails *held, const char *folder, const watch_run *run, const tripod_event *event);
void release_thumbnails(thumbnails *held);

/* "event-000012.jpg" */
clock_text event_file(int64_t number, const char *extension);
/* Deletes the oldest of a folder's such files, until the rest have at most this size. */
void remove_event_files(const char *folder, double bytes_kept);

#endif

/* One damaged timestamp looks like a pause followed by a reset clock, and would shift all later times. So where a
 * recording's timestamps leap, the next frame is read, and decides. */
#ifndef MEDIA_TIMESTAMPS_H
#define MEDIA_TIMESTAMPS_H

#include "media/source.h"

/* A clock that goes back further than this was reset. */
enum { JITTER_FRAMES = 4 };

/* Starts zeroed. */
typedef struct timestamp_check {
    bool has_last;
    int64_t last; /* In microseconds. */
    AVFrame *ahead;
    bool has_ahead, has_ended;
} timestamp_check;

/* Gives the next of `read`'s frames. `has_breaks` is for a format whose clock may start anywhere, such as MPEG-TS. */
bool read_with_checked_time(timestamp_check *check, source *from, bool (*read)(source *from, AVFrame *frame),
                            bool has_breaks, AVFrame *frame);

void reset_timestamp_check(timestamp_check *check);

#endif

/* Which values of deep frames are black and white, for work in 8 bits. The first frame that is not blank decides. */
#ifndef MEDIA_LEVELS_H
#define MEDIA_LEVELS_H

#include "base/outcome.h"

/* Starts with the first two alone, which may be zeros too. */
typedef struct levels {
    const char *input;
    warning_handler warnings;
    bool is_known;
    float black, white; /* Of floats. White is 0 while they are taken to run from 0 to 1. */
} levels;

struct AVFrame;

/* Warns of 16-bit frames that use little of their range. Frames of fewer bits are passed over. */
void find_levels(levels *found, const struct AVFrame *frame);

/* Scales a frame of floats to run from 0 to 1, and leaves others alone. Returns 0 or an FFmpeg error. */
int normalize_floats(const levels *found, struct AVFrame *frame);

#endif

/* Which values of deep frames are black and white, for work in 8 bits. */
#ifndef MEDIA_LEVELS_H
#define MEDIA_LEVELS_H

#include <stdbool.h>

/* Starts zeroed, but for the first. */
typedef struct levels {
    bool keeps_counts; /* Frames of 16 bits are left as they are. */
    int bits;          /* Of those 16, that the frames have used so far. */
    bool is_known;
    float black, white; /* Of floats. White is 0 while they are taken to run from 0 to 1. */
} levels;

struct AVFrame;

/* The first frame of floats that is not blank decides. Others are passed over. */
void find_float_levels(levels *found, const struct AVFrame *frame);

/* Scales floats to run from 0 to 1, and 16-bit gray or RGB to fill its bits. Returns 0 or an FFmpeg error. */
int normalize_levels(levels *found, struct AVFrame *frame);

#endif

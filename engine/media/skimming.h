/* Decodes the key frames ahead of a playback, so that the caller can decide whether it needs the frames before them. */
#ifndef MEDIA_SKIMMING_H
#define MEDIA_SKIMMING_H

#include "media/lanes.h"
#include "media/playback.h"

enum { MOST_SKIMMING_LANES = 16, SIZES_REMEMBERED = 15 };

/* Starts with its first. */
typedef struct skimmer {
    gpu_decoding gpu;
    lanes *lanes;
    key_frame ahead[2 * MOST_SKIMMING_LANES]; /* Those that the lanes have in hand. */
    key_frame glimpsed;
    double sizes[SIZES_REMEMBERED]; /* The mean of the other pictures, in each of the last groups. */
    int64_t size_count;
    int64_t tried; /* 1 more than the place of the playback's key frame at the last attempt. */
} skimmer;

/* Gives the next key frame, once. False if there is none that can be leapt to. */
bool glimpse_key_frame(skimmer *self, playback *in, AVFrame *frame);

#endif

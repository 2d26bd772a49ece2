/* Decoders side by side, each on a thread. They take stretches of a recording in turn, and their frames come back in
 * order. A lane stops at the first thing that is amiss, since only a decoder that has seen all can conceal damage as
 * usual. */
#ifndef MEDIA_LANES_H
#define MEDIA_LANES_H

#include "media/key_frames.h"

typedef struct lanes lanes;

typedef struct lane_plan {
    int count, threads; /* The second is for each. */
    size_t bytes;       /* Of the frames that may wait in one lane. */
} lane_plan;

lane_plan plan_gpu_lanes(gpu_decoding gpu, int threads);

/* NULL if there is no memory. A lane starts when it is first needed. */
lanes *open_lanes(const backlog *held, lane_plan plan, gpu_decoding gpu);
/* NULL is allowed. */
void close_lanes(lanes *all);

/* Hands on the frames from one key frame up to another, or only the key frame if the two are the same. False if there
 * is no memory or no thread. */
bool give_stretch(lanes *all, const backlog *held, key_frame first, key_frame end);
/* Those that were given, and whose end has not been taken. */
int stretches_in_hand(const lanes *all);

typedef enum lane_news { GOT_FRAME, STRETCH_DONE, STRETCH_FAILED } lane_news;
/* Waits for what comes next of the oldest stretch in hand. */
lane_news take_from_lanes(lanes *all, AVFrame *frame);
/* Ends the oldest ones, and throws their frames away. */
void drop_stretches(lanes *all, int count);

#endif

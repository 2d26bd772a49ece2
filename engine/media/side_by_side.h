/* Decodes the stretches of a recording side by side, where one decoder cannot use the machine. Wherever that does not
 * go plainly, the playback takes over for a while, so the frames are always those that it would give alone. */
#ifndef MEDIA_SIDE_BY_SIDE_H
#define MEDIA_SIDE_BY_SIDE_H

#include "media/lanes.h"
#include "media/playback.h"

/* Starts zeroed, which means that it is never used. */
typedef struct side_by_side {
    lane_plan plan;
    gpu_decoding gpu;
    int least_frames; /* Of a stretch. */
    lanes *lanes;
    bool is_on, is_stuck; /* The second says that no further stretch can be formed. */
    key_frame next;       /* The next stretch starts there. */
    int stride;           /* The most stretches in hand, if the caller skims. */
    int64_t first_place;  /* Where it may be turned on. */
} side_by_side;

/* After the playback's decoder is open. */
side_by_side plan_side_by_side(const playback *in, gpu_decoding gpu);

/* In place of play_frame. */
bool play_side_by_side(side_by_side *self, playback *in, AVFrame *frame);
/* Until the first key frame from that place on. */
void pause_side_by_side(side_by_side *self, int64_t place);

#endif

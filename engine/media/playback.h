/* Decodes a backlog in order, and knows which frame was shown last, whichever decoder made it. */
#ifndef MEDIA_PLAYBACK_H
#define MEDIA_PLAYBACK_H

#include "media/decoder.h"
#include "media/key_frames.h"

/* Starts zeroed, and must not move. Its owner opens the first two, and sets `can_go_back`. */
typedef struct playback {
    backlog packets;
    decoder in_order;
    bool can_go_back; /* The packets of the last two groups are then held. */

    int64_t shown; /* The order of the last frame. */
    /* The places of the last key frame that was shown, and of the one before. One that is before the backlog's first
     * is not there. */
    int64_t key, key_before;

    int64_t next;           /* The place of the decoder's next packet. */
    bool is_fed, has_frame; /* Since it last started. */
    bool is_catching_up;    /* Its frames have been shown already. */
} playback;

static inline bool holds_key_frame(const playback *in) { return in->can_go_back && in->key >= in->packets.first; }

/* False at the end. */
bool play_frame(playback *in, AVFrame *frame);
/* The decoder starts anew at the key frame there, and goes on with the frames after `shown`. */
void play_from(playback *in, int64_t place);
/* For each frame that leaves the source. */
void mark_shown(playback *in, const AVFrame *frame);
void close_playback(playback *in);

#endif

/* Finds the key frames ahead in a backlog, and counts the pictures between them, without decoding. */
#ifndef MEDIA_KEY_FRAMES_H
#define MEDIA_KEY_FRAMES_H

#include "media/backlog.h"

typedef struct key_frame {
    int64_t place, order;
    /* In an open group, some pictures follow the key frame but are shown before it. This is the place after those. */
    int64_t end;
} key_frame;

/* The end of the file stands for one more. */
static inline bool is_end(key_frame key) { return key.order == INT64_MAX; }

/* Whether it is a recording in which each packet is a frame. */
bool can_count_frames(const packet_reader *in);

/* Finds the first key frame that has at least `pictures` before it, from `place` on. False if it is not within the
 * backlog's limit, or if the times on the way are so irregular that the timeline must see each frame. */
bool find_key_frame(backlog *held, int64_t place, int pictures, key_frame *found);

/* Those that are held, are shown after `order`, and are shown before the key frame. */
int count_pictures(const backlog *held, int64_t order, key_frame before);

#endif

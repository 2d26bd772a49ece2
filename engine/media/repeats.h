/* A live playlist that is opened again starts with segments that were seen already. This knows them by their key
 * frames, since times alone also repeat when an encoder starts anew. */
#ifndef MEDIA_REPEATS_H
#define MEDIA_REPEATS_H

#include <libavcodec/avcodec.h>
#include <stdbool.h>

/* Starts zeroed. */
typedef struct repeat_filter {
    uint32_t key_frames[1024]; /* The latest ones' checksums. */
    size_t count;
    bool is_skipping; /* Set this at each opening. */
} repeat_filter;

bool is_repeat(repeat_filter *seen, const AVPacket *packet);

#endif

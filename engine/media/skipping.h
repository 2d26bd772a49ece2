/* Gets to the last key frame before --start without decoding, and counts the pictures on the way, so that frames keep
 * their numbers. An MP4's index has that count, so there it seeks. Other files are read through. */
#ifndef MEDIA_SKIPPING_H
#define MEDIA_SKIPPING_H

#include "media/damage.h"
#include "media/demuxer.h"

/* Starts zeroed. */
typedef struct skipper {
    AVPacket **held; /* Those that were read ahead. They come before the demuxer's. */
    int count, next;
} skipper;

/* Whether the file can be read again, and each packet is a frame. */
bool can_skip(const demuxer *in, const AVStream *stream);

/* Gives how many frames come before the key frame that is then the next packet, and changes *key_pts from the last
 * frame's timestamp to that one's. It stays if there is no such key frame. -1 means that the count was lost. */
int64_t skip_packets(skipper *skip, demuxer *in, damage_check *check, int64_t until_us, int64_t *key_pts);

/* False if none is held. */
bool take_held_packet(skipper *skip, AVPacket *taken);
void free_skipper(skipper *skip);

#endif

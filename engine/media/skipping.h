/* Gets to the last key frame before --start without decoding, and counts the pictures on the way, so that frames keep
 * their numbers. An MP4's index has that count, so there it seeks. Other files are read through. */
#ifndef MEDIA_SKIPPING_H
#define MEDIA_SKIPPING_H

#include "media/playback.h"

/* Gives how many frames it has passed over, or -1 if that count was lost. If *landed is then not AV_NOPTS_VALUE, it is
 * the order of the key frame that should be the playback's next. */
int64_t skip_to_key_frame(playback *in, int64_t until_us, int64_t *landed);

#endif

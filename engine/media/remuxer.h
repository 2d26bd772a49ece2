/* Writes an input's packets to a file of their own. */
#ifndef MEDIA_REMUXER_H
#define MEDIA_REMUXER_H

#include "media/packets.h"

#include <libavformat/avformat.h>

/* What each packet needs, to be written. NULL if there is no memory. `sound` and `display_matrix` may be NULL. */
AVBufferRef *describe_streams(const AVStream *video, const AVStream *sound, AVRational rate,
                              const uint8_t *display_matrix);
bool can_remux_sound(const AVStream *sound);
/* A stream that is joined long before a key frame shows its size only with its first picture. */
void complete_description(const AVBufferRef *description, int width, int height);

typedef struct remuxer remuxer;

/* "mp4" where that can hold the codecs and is sure to play, or else "mkv". */
const char *container_for(const kept_packet *one);

/* *out must be closed, even after a failure. A file in fragments can be played even if it is never closed. */
outcome open_remuxer(const char *name, const kept_packet *first, bool in_fragments, remuxer **out);
/* Not if the packet is coded in another way than the first. */
bool can_remux(const remuxer *to, const kept_packet *one);
bool can_share_a_file(const kept_packet *a, const kept_packet *b);
outcome remux(remuxer *to, const kept_packet *one);
/* NULL is allowed. */
outcome close_remuxer(remuxer *to);

#endif

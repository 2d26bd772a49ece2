/* Writes an input's packets to a file of their own. */
#ifndef MEDIA_REMUXER_H
#define MEDIA_REMUXER_H

#include "base/outcome.h"

#include <libavformat/avformat.h>

/* What each packet needs as its opaque_ref, to be written. NULL if there is no memory. `display_matrix` may be NULL. */
AVBufferRef *describe_stream(const AVStream *stream, AVRational rate, const uint8_t *display_matrix);
/* A stream that is joined long before a key frame shows its size only with its first picture. */
void complete_description(const AVBufferRef *description, const AVFrame *picture);

typedef struct remuxer remuxer;

/* "mp4" where that can hold the codec and is sure to play, or else "mkv". */
const char *container_for(const AVPacket *packet);

/* *out must be closed, even after a failure. A file in fragments can be played even if it is never closed. */
outcome open_remuxer(const char *name, const AVPacket *first, bool in_fragments, remuxer **out);
/* Not if the packet is coded in another way than the first. */
bool can_remux(const remuxer *to, const AVPacket *packet);
bool can_share_a_file(const AVPacket *a, const AVPacket *b);
outcome remux(remuxer *to, const AVPacket *packet);
/* NULL is allowed. */
outcome close_remuxer(remuxer *to);

#endif

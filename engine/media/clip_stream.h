/* A second stream of the same scene, whose packets make the clips. It is never decoded. Two live streams are matched
 * by when their frames arrive, and two recordings by their starts. */
#ifndef MEDIA_CLIP_STREAM_H
#define MEDIA_CLIP_STREAM_H

#include "media/input.h"

typedef struct clip_stream clip_stream;

/* Opens options->clips_from. A live one is connected to in the background, again and again. *out must be closed, even
 * after a failure. */
outcome open_clip_stream(const input_options *options, bool is_live, clip_stream **out);
/* Adds the packets up to a frame of the analysed stream, in that stream's time. False if there is no memory. */
bool take_clip_packets(clip_stream *from, const input_frame *frame, packet_list *to);
/* NULL is allowed. */
void close_clip_stream(clip_stream *from);

#endif

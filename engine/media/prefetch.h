/* An open input: upright frames with their numbers and times, which a thread decodes a few frames ahead. A live input
 * drops frames rather than wait, and a camera is reconnected for ever. */
#ifndef MEDIA_PREFETCH_H
#define MEDIA_PREFETCH_H

#include "media/input.h"

typedef struct input input;

/* Several names are recordings that follow each other. They must outlive the input. This does not wait for it: an input
 * that cannot be read gives no frames, and close_input says why. */
outcome open_input(const char *const *names, int count, const input_options *options, input **out);

/* False at the end, or once it is stopped. The frame is the input's, until the next is read. */
bool read_input(input *in, input_frame **frame);

/* From now on, the thread that decodes also scales frames down to that size, where it can. */
void shrink_ahead(input *in, int width, int height);

/* For an input that skims, and is read in step. Gives the next key frame, as read_input does, but does not move on.
 * False if there is none that can be leapt to. */
bool glimpse_input(input *in, input_frame **frame);
/* Passes over the frames before the one that was just glimpsed, which thereby gets its number and its packets. */
void leap_input(input *in);

/* Waits until it is known what the next read_input gives. */
bool has_next_frame(input *in);
/* Waits at most `seconds`, and gives true if that is known. */
bool wait_for_input(input *in, double seconds);

/* Says whether all was read. `in` and `decode_s` may be NULL. */
outcome close_input(input *in, double *decode_s);

#endif

/* Reads a recording again behind its first reading, so that whoever needs its frames late does not have to hold them.
 */
#ifndef MEDIA_SECOND_READING_H
#define MEDIA_SECOND_READING_H

#include "media/prefetch.h"

/* Are they all files or folders? */
bool can_read_again(const char *const *names, int count);

/* `options` are those of the first reading. End it with close_input. */
outcome open_second_reading(const char *const *names, int count, input_options options, input **out);
/* Gives the first frame from that time on, which the caller frees, or NULL if there is none. */
struct AVFrame *read_again(input *in, double time_s);

#endif

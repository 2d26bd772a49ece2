/* FFmpeg and libtiff name the real cause of a failure only in their logs. If tripod_engine_capture_logs was called,
 * each thread keeps its own first error here, as it keeps errno. */
#ifndef MEDIA_LOGS_H
#define MEDIA_LOGS_H

#include <stdatomic.h>
#include <stdbool.h>

struct AVCodecContext;
/* Before it is opened. The flag is set when it logs an error about a picture, on whichever thread. */
void watch_decoder(struct AVCodecContext *decoder, atomic_bool *has_complained);

void forget_logged_error(void);
/* The first error that this thread logged since it last forgot, or "". */
const char *logged_error(void);
/* That error, or else the text of FFmpeg's `code`. It lasts until this thread's next call into FFmpeg. */
const char *ffmpeg_cause(int code);
/* Whether a demuxer on this thread has met an error, or packets out of sequence, since it last asked. */
bool take_logged_break(void);

#endif

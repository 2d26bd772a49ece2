/* One of FFmpeg's decoders for a stream, set up so that it gives the same frames on every machine. */
#ifndef MEDIA_DECODER_H
#define MEDIA_DECODER_H

#include "media/input.h"

#include <libavcodec/avcodec.h>

/* Each holds a frame, and more of them gain little. */
enum { MOST_DECODING_THREADS = 16 };

/* Starts zeroed, must not move, and must be closed even after a failure. */
typedef struct decoder {
    AVCodecContext *codec;
    atomic_bool has_complained; /* On any of its threads. */
} decoder;

/* Returns 0 or an FFmpeg error. `unit` is that of the packets' times. */
int open_decoder(decoder *out, const AVCodecParameters *coding, AVRational unit, int threads, gpu_decoding gpu);
void close_decoder(decoder *old);

/* For each frame that it gives. Before its first, a decoder complains of any start between key frames. */
bool is_damaged(decoder *from, const AVFrame *frame, bool is_first);

/* A decoder hands a packet's number on to its frame. */
void set_number(AVPacket *packet, int64_t number);
int64_t number_of(const AVFrame *frame);

#endif

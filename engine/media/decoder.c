#include "media/decoder.h"

#include "media/gpu_decoding.h"
#include "media/logs.h"

#include <libavutil/common.h>

int open_decoder(decoder *out, const AVCodecParameters *coding, AVRational unit, int threads, gpu_decoding gpu) {
    const AVCodec *kind = avcodec_find_decoder(coding->codec_id);
    if (!kind)
        return AVERROR_DECODER_NOT_FOUND;
    AVCodecContext *codec = out->codec = avcodec_alloc_context3(kind);
    const int error = codec ? avcodec_parameters_to_context(codec, coding) : AVERROR(ENOMEM);
    if (error < 0)
        return error;
    codec->pkt_timebase = unit;
    codec->thread_count = FFMIN(threads, MOST_DECODING_THREADS);
    /* The older codecs have fast paths that differ between processors. */
    codec->flags |= AV_CODEC_FLAG_BITEXACT;
#ifdef AV_CODEC_FLAG_COPY_OPAQUE
    codec->flags |= AV_CODEC_FLAG_COPY_OPAQUE;
#endif
    /* The other decoders flag a damaged frame. So does H.264's, but on several threads sometimes after it has left. */
    if (kind->id == AV_CODEC_ID_HEVC || (kind->id == AV_CODEC_ID_H264 && threads > 1))
        watch_decoder(codec, &out->has_complained);
    offer_gpu_to(codec, gpu);
    return avcodec_open2(codec, kind, NULL);
}

void close_decoder(decoder *old) { avcodec_free_context(&old->codec); }

bool is_damaged(decoder *from, const AVFrame *frame, bool is_first) {
    const bool has_complained = atomic_exchange(&from->has_complained, false) && !is_first;
    return frame->decode_error_flags || frame->flags & AV_FRAME_FLAG_CORRUPT || has_complained;
}

#ifdef AV_CODEC_FLAG_COPY_OPAQUE
void set_number(AVPacket *packet, int64_t number) { packet->opaque = (void *)(intptr_t)number; }
int64_t number_of(const AVFrame *frame) { return (intptr_t)frame->opaque; }
#else
void set_number(AVPacket *packet, int64_t number) { packet->pos = number; }
int64_t number_of(const AVFrame *frame) { return frame->pkt_pos; }
#endif

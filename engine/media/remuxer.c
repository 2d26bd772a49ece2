#include "media/remuxer.h"

#include "media/container.h"

#include <libavcodec/avcodec.h>
#include <string.h>

/* What a packet's opaque_ref holds. */
typedef struct packet_stream {
    AVCodecParameters *coding;
    AVRational rate;
    bool is_turned;
    int32_t display_matrix[9];
} packet_stream;

struct remuxer {
    container file;
    AVBufferRef *stream;
    int64_t start, last_dts; /* In microseconds, and in the file's unit. */
};

static void free_stream(void *unused, uint8_t *data) {
    avcodec_parameters_free(&((packet_stream *)data)->coding);
    av_free(data);
}

AVBufferRef *describe_stream(const AVStream *stream, AVRational rate, const uint8_t *display_matrix) {
    packet_stream *facts = av_mallocz(sizeof *facts);
    AVBufferRef *shared = facts ? av_buffer_create((uint8_t *)facts, sizeof *facts, free_stream, NULL, 0) : NULL;
    if (!shared) {
        av_free(facts);
        return NULL;
    }
    *facts = (packet_stream){avcodec_parameters_alloc(), rate, .is_turned = display_matrix};
    if (display_matrix)
        memcpy(facts->display_matrix, display_matrix, sizeof facts->display_matrix);
    if (!facts->coding || avcodec_parameters_copy(facts->coding, stream->codecpar) < 0)
        av_buffer_unref(&shared);
    return shared;
}

void complete_description(const AVBufferRef *description, const AVFrame *picture) {
    AVCodecParameters *coding = ((packet_stream *)description->data)->coding;
    if (coding->width > 0 && coding->height > 0)
        return;
    coding->width = picture->width;
    coding->height = picture->height;
}

static const packet_stream *stream_of(const AVPacket *packet) {
    return (const packet_stream *)packet->opaque_ref->data;
}

const char *container_for(const AVPacket *packet) {
    const AVCodecParameters *coding = stream_of(packet)->coding;
    return coding->codec_id == AV_CODEC_ID_H264 || coding->codec_id == AV_CODEC_ID_HEVC ? "mp4" : "mkv";
}

static int add_stream(AVFormatContext *file, const packet_stream *from) {
    AVStream *stream = avformat_new_stream(file, NULL);
    if (!stream || avcodec_parameters_copy(stream->codecpar, from->coding) < 0)
        return AVERROR(ENOMEM);
    stream->time_base = (AVRational){1, 90000};
    stream->avg_frame_rate = from->rate;
    stream->codecpar->codec_tag =
        from->coding->codec_id == AV_CODEC_ID_RAWVIDEO ? avcodec_pix_fmt_to_codec_tag(from->coding->format) : 0;
#if LIBAVFORMAT_VERSION_MAJOR < 61
    uint8_t *side = from->is_turned
                        ? av_stream_new_side_data(stream, AV_PKT_DATA_DISPLAYMATRIX, sizeof from->display_matrix)
                        : NULL;
    if (side)
        memcpy(side, from->display_matrix, sizeof from->display_matrix);
#endif
    return 0;
}

outcome open_remuxer(const char *name, const AVPacket *first, bool in_fragments, remuxer **out) {
    remuxer *to = *out = av_mallocz(sizeof *to);
    if (!to || !(to->stream = av_buffer_ref(first->opaque_ref)))
        return out_of_memory();
    to->start = first->pts;
    to->last_dts = INT64_MIN;
    const bool is_mp4 = strcmp(container_for(first), "mp4") == 0;
    TRY(open_container(&to->file, name, is_mp4 ? "mp4" : "matroska"));
    TRY(check_writing(&to->file, add_stream(to->file.context, stream_of(first))));
    return start_container(&to->file, !is_mp4        ? "allow_raw_vfw=1"
                                      : in_fragments ? "movflags=frag_keyframe+delay_moov:flush_packets=1"
                                                     : "");
}

static bool is_same_coding(const packet_stream *first, const packet_stream *second) {
    const AVCodecParameters *a = first->coding, *b = second->coding;
    return a->codec_id == b->codec_id && a->width == b->width && a->height == b->height &&
           a->extradata_size == b->extradata_size &&
           (!a->extradata_size || memcmp(a->extradata, b->extradata, a->extradata_size) == 0);
}

bool can_remux(const remuxer *to, const AVPacket *packet) {
    return is_same_coding((const packet_stream *)to->stream->data, stream_of(packet));
}

bool can_share_a_file(const AVPacket *a, const AVPacket *b) { return is_same_coding(stream_of(a), stream_of(b)); }

outcome remux(remuxer *to, const AVPacket *packet) {
    /* Such a frame needs the key frame before the first. */
    if (packet->pts < to->start)
        return DONE;
    AVPacket *copy = av_packet_clone(packet);
    if (!copy)
        return out_of_memory();
    copy->stream_index = 0;
    copy->flags &= ~AV_PKT_FLAG_DISCARD;
    copy->pts -= to->start;
    copy->dts -= to->start;
    av_packet_rescale_ts(copy, AV_TIME_BASE_Q, to->file.context->streams[0]->time_base);
    to->last_dts = copy->dts = FFMAX(copy->dts, to->last_dts + 1);
    copy->pts = FFMAX(copy->pts, copy->dts);
    forget_logged_error();
    const int error = av_write_frame(to->file.context, copy);
    av_packet_free(&copy);
    return check_writing(&to->file, error);
}

outcome close_remuxer(remuxer *to) {
    if (!to)
        return DONE;
    outcome result = close_container(&to->file);
    av_buffer_unref(&to->stream);
    av_free(to);
    return result;
}

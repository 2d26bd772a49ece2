#include "media/remuxer.h"

#include "media/container.h"

#include <libavcodec/avcodec.h>
#include <libavutil/common.h>
#include <string.h>

/* A packet's description. */
typedef struct packet_streams {
    AVCodecParameters *coding, *sound; /* The second may be NULL. */
    AVRational rate;
    bool is_turned;
    int32_t display_matrix[9];
} packet_streams;

struct remuxer {
    container file;
    AVBufferRef *stream;
    int64_t start, last_dts[2]; /* In microseconds, and in the file's unit. */
};

static void free_stream(void *unused, uint8_t *data) {
    avcodec_parameters_free(&((packet_streams *)data)->coding);
    avcodec_parameters_free(&((packet_streams *)data)->sound);
    av_free(data);
}

static AVCodecParameters *copy_coding(const AVStream *stream) {
    AVCodecParameters *coding = avcodec_parameters_alloc();
    if (coding && avcodec_parameters_copy(coding, stream->codecpar) < 0)
        avcodec_parameters_free(&coding);
    return coding;
}

static bool plays_in_mp4(const AVCodecParameters *coding) {
    const enum AVCodecID codec = coding->codec_id;
    return codec == AV_CODEC_ID_H264 || codec == AV_CODEC_ID_HEVC || codec == AV_CODEC_ID_AAC ||
           codec == AV_CODEC_ID_AC3 || (codec == AV_CODEC_ID_MP3 && coding->sample_rate >= 16000);
}

bool can_remux_sound(const AVStream *sound) {
    const AVCodecParameters *coding = sound->codecpar;
    return coding->sample_rate > 0 && avformat_query_codec(av_guess_format("matroska", NULL, NULL), coding->codec_id,
                                                           FF_COMPLIANCE_UNOFFICIAL) == 1;
}

AVBufferRef *describe_streams(const AVStream *video, const AVStream *sound, AVRational rate,
                              const uint8_t *display_matrix) {
    packet_streams *facts = av_mallocz(sizeof *facts);
    AVBufferRef *shared = facts ? av_buffer_create((uint8_t *)facts, sizeof *facts, free_stream, NULL, 0) : NULL;
    if (!shared) {
        av_free(facts);
        return NULL;
    }
    *facts = (packet_streams){copy_coding(video), sound ? copy_coding(sound) : NULL, rate, .is_turned = display_matrix};
    if (display_matrix)
        memcpy(facts->display_matrix, display_matrix, sizeof facts->display_matrix);
    if (!facts->coding || (sound && !facts->sound))
        av_buffer_unref(&shared);
    return shared;
}

void complete_description(const AVBufferRef *description, int width, int height) {
    AVCodecParameters *coding = ((packet_streams *)description->data)->coding;
    if (coding->width > 0 && coding->height > 0)
        return;
    coding->width = width;
    coding->height = height;
}

static const packet_streams *streams_of(const kept_packet *one) {
    return (const packet_streams *)one->description->data;
}

const char *container_for(const kept_packet *one) {
    const packet_streams *streams = streams_of(one);
    return plays_in_mp4(streams->coding) && (!streams->sound || plays_in_mp4(streams->sound)) ? "mp4" : "mkv";
}

static unsigned tag_for(const AVCodecParameters *coding, bool is_mp4) {
    enum { EMPTY_HEVC_HEADER = 23 };
    /* Apple's players open HEVC only under this tag, which says that the header has the parameter sets. */
    if (coding->codec_id == AV_CODEC_ID_HEVC && is_mp4 && coding->extradata_size > EMPTY_HEVC_HEADER)
        return MKTAG('h', 'v', 'c', '1');
    return coding->codec_id == AV_CODEC_ID_RAWVIDEO ? avcodec_pix_fmt_to_codec_tag(coding->format) : 0;
}

static int add_sound(AVFormatContext *file, const AVCodecParameters *coding) {
    AVStream *stream = avformat_new_stream(file, NULL);
    if (!stream || avcodec_parameters_copy(stream->codecpar, coding) < 0)
        return AVERROR(ENOMEM);
    stream->time_base = (AVRational){1, coding->sample_rate};
    stream->codecpar->codec_tag = 0;
    return 0;
}

static int add_streams(AVFormatContext *file, const packet_streams *from, bool is_mp4) {
    AVStream *stream = avformat_new_stream(file, NULL);
    if (!stream || avcodec_parameters_copy(stream->codecpar, from->coding) < 0)
        return AVERROR(ENOMEM);
    stream->time_base = (AVRational){1, 90000};
    stream->avg_frame_rate = from->rate;
    stream->codecpar->codec_tag = tag_for(from->coding, is_mp4);
#if LIBAVFORMAT_VERSION_MAJOR < 61
    uint8_t *side = from->is_turned
                        ? av_stream_new_side_data(stream, AV_PKT_DATA_DISPLAYMATRIX, sizeof from->display_matrix)
                        : NULL;
    if (side)
        memcpy(side, from->display_matrix, sizeof from->display_matrix);
#endif
    return from->sound ? add_sound(file, from->sound) : 0;
}

outcome open_remuxer(const char *name, const kept_packet *first, bool in_fragments, remuxer **out) {
    remuxer *to = *out = av_mallocz(sizeof *to);
    if (!to || !(to->stream = av_buffer_ref(first->description)))
        return out_of_memory();
    to->start = first->coded->pts;
    to->last_dts[0] = to->last_dts[1] = INT64_MIN;
    const bool is_mp4 = strcmp(container_for(first), "mp4") == 0;
    TRY(open_container(&to->file, name, is_mp4 ? "mp4" : "matroska"));
    TRY(check_writing(&to->file, add_streams(to->file.context, streams_of(first), is_mp4)));
    return start_container(&to->file, !is_mp4        ? "allow_raw_vfw=1"
                                      : in_fragments ? "movflags=frag_keyframe+delay_moov:flush_packets=1"
                                                     : "");
}

static bool is_same_coding(const AVCodecParameters *a, const AVCodecParameters *b) {
    if (!a || !b)
        return a == b;
    return a->codec_id == b->codec_id && a->width == b->width && a->height == b->height &&
           a->sample_rate == b->sample_rate && a->extradata_size == b->extradata_size &&
           (!a->extradata_size || memcmp(a->extradata, b->extradata, a->extradata_size) == 0);
}

static bool are_same_streams(const packet_streams *a, const packet_streams *b) {
    return is_same_coding(a->coding, b->coding) && is_same_coding(a->sound, b->sound);
}

bool can_remux(const remuxer *to, const kept_packet *one) {
    return are_same_streams((const packet_streams *)to->stream->data, streams_of(one));
}

bool can_share_a_file(const kept_packet *a, const kept_packet *b) {
    return are_same_streams(streams_of(a), streams_of(b));
}

outcome remux(remuxer *to, const kept_packet *one) {
    /* Such a frame needs the key frame before the first. */
    if (one->coded->pts < to->start)
        return DONE;
    AVPacket *copy = av_packet_clone(one->coded);
    if (!copy)
        return out_of_memory();
    AVFormatContext *file = to->file.context;
    int64_t *last_dts = &to->last_dts[copy->stream_index = one->is_sound];
    copy->flags &= ~AV_PKT_FLAG_DISCARD;
    copy->pts -= to->start;
    copy->dts -= to->start;
    av_packet_rescale_ts(copy, AV_TIME_BASE_Q, file->streams[copy->stream_index]->time_base);
    *last_dts = copy->dts = FFMAX(copy->dts, *last_dts + 1);
    copy->pts = FFMAX(copy->pts, copy->dts);
    forget_logged_error();
    const int error = file->nb_streams > 1 ? av_interleaved_write_frame(file, copy) : av_write_frame(file, copy);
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

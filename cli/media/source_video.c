/* Videos and single images, through FFmpeg. Damage is noted and skipped. */
#include "media/source.h"

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/avstring.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

/* Each decoding thread holds a frame, and more of them gain little. */
enum { MOST_THREADS = 8, MOST_FAILED_READS = 100, PIPE_BUFFER = 1 << 16 };

typedef struct video {
    AVIOContext *standard_input;
    AVFormatContext *file;
    AVStream *stream;
    AVCodecContext *decoder;
    AVPacket *packet;
    const uint8_t *display_matrix;
    int64_t first_us, last_us; /* Over the packets of all streams. */
    int failed_reads;
} video;

/* Unlike FFmpeg's own pipe reader, this sees Ctrl-C while the writer is silent. */
static int read_standard_input(void *unused, uint8_t *bytes, int size) {
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    while (poll(&input, 1, 100) <= 0)
        if (interrupted())
            return AVERROR_EOF;
    const ssize_t count = read(STDIN_FILENO, bytes, size);
    return count > 0 ? (int)count : count ? AVERROR(errno) : AVERROR_EOF;
}

static int open_container(video *in, const char *name) {
    in->file = avformat_alloc_context();
    if (!in->file)
        return AVERROR(ENOMEM);
    if (strcmp(name, "-") == 0) {
        uint8_t *buffer = av_malloc(PIPE_BUFFER);
        in->standard_input =
            buffer ? avio_alloc_context(buffer, PIPE_BUFFER, 0, NULL, read_standard_input, NULL, NULL) : NULL;
        if (!in->standard_input) {
            av_free(buffer);
            return AVERROR(ENOMEM);
        }
        in->file->pb = in->standard_input;
    }
    /* A name is only a name: no protocol, no pattern, and no playlist that reaches the network. */
    AVDictionary *options = NULL;
    av_dict_set(&options, "protocol_whitelist", "file", 0);
    av_dict_set(&options, "pattern_type", "none", 0);
    char *url = av_asprintf("file:%s", name);
    const int error = url ? avformat_open_input(&in->file, url, NULL, &options) : AVERROR(ENOMEM);
    av_free(url);
    av_dict_free(&options);
    return error < 0 ? error : avformat_find_stream_info(in->file, NULL);
}

static bool choose_stream(source *from, video *in) {
    const int index = av_find_best_stream(in->file, AVMEDIA_TYPE_VIDEO, -1, -1, NULL, 0);
    in->stream = index < 0 ? NULL : in->file->streams[index];
    if (!in->stream || in->stream->disposition & AV_DISPOSITION_ATTACHED_PIC)
        return note_trouble(from, "it holds no video");
    const AVCodecParameters *coding = in->stream->codecpar;
    /* FFmpeg would gladly show these as a film of a terminal. */
    if (coding->codec_id == AV_CODEC_ID_ANSI || coding->codec_id == AV_CODEC_ID_BINTEXT)
        return note_trouble(from, "it is text, not a video or an image");
#if LIBAVFORMAT_VERSION_MAJOR >= 61
    const AVPacketSideData *side =
        av_packet_side_data_get(coding->coded_side_data, coding->nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
    in->display_matrix = side ? side->data : NULL;
#else
    in->display_matrix = av_stream_get_side_data(in->stream, AV_PKT_DATA_DISPLAYMATRIX, NULL);
#endif
    return check_picture_size(from, coding->width, coding->height);
}

static bool open_decoder(source *from, video *in) {
    const AVCodec *codec = avcodec_find_decoder(in->stream->codecpar->codec_id);
    if (!codec)
        return note_trouble(from, "this FFmpeg cannot decode %s", avcodec_get_name(in->stream->codecpar->codec_id));
    in->decoder = avcodec_alloc_context3(codec);
    in->packet = av_packet_alloc();
    int error =
        in->decoder && in->packet ? avcodec_parameters_to_context(in->decoder, in->stream->codecpar) : AVERROR(ENOMEM);
    if (error >= 0) {
        in->decoder->pkt_timebase = in->stream->time_base;
        in->decoder->thread_count = FFMIN(from->threads, MOST_THREADS);
        /* The older codecs have fast paths that differ between processors. */
        in->decoder->flags |= AV_CODEC_FLAG_BITEXACT;
        error = avcodec_open2(in->decoder, codec, NULL);
    }
    return error >= 0 || note_trouble(from, "cannot decode its %s: %s", codec->name, ffmpeg_cause(error));
}

/* What the file's header promises, as opposed to what FFmpeg estimates from the part that is there. */
static double declared_duration(const video *in) {
    if (strcmp(in->file->iformat->name, "avi") == 0)
        return (double)in->stream->nb_frames * av_q2d(in->stream->time_base);
    return in->file->duration_estimation_method == AVFMT_DURATION_FROM_STREAM && in->file->duration > 0
               ? (double)in->file->duration / 1e6
               : 0;
}

static void note_extent(video *in) {
    const AVRational unit = in->file->streams[in->packet->stream_index]->time_base;
    const int64_t start = in->packet->pts != AV_NOPTS_VALUE ? in->packet->pts : in->packet->dts;
    if (start == AV_NOPTS_VALUE)
        return;
    in->first_us = FFMIN(in->first_us, av_rescale_q(start, unit, AV_TIME_BASE_Q));
    in->last_us = FFMAX(in->last_us, av_rescale_q(av_sat_add64(start, in->packet->duration), unit, AV_TIME_BASE_Q));
}

static void check_ending(source *from, const video *in) {
    /* Some formats count their duration from time 0, and others from their first packet. */
    const double reached = ((double)in->last_us - (double)FFMIN(in->first_us, 0)) / 1e6,
                 declared = declared_duration(in);
    if (from->has_times && in->last_us > INT64_MIN && reached < declared - FFMAX(0.5, from->rate ? 2 / from->rate : 0))
        note_trouble(from, "it is cut short, and should last %.1f s", declared);
}

/* Gives the decoder one packet, or the end. */
static void feed(source *from, video *in) {
    forget_ffmpeg_error();
    int error = av_read_frame(in->file, in->packet);
    /* A live recording may start between key frames, about which parsers complain: that is no damage. */
    if ((error < 0 && error != AVERROR_EOF) || (error == AVERROR_EOF && *logged_ffmpeg_error()) ||
        (*logged_ffmpeg_error() && strstr(in->file->iformat->name, "matroska")))
        note_trouble(from, "%s", ffmpeg_cause(error));
    if (error == AVERROR_EOF || (error < 0 && ++in->failed_reads > MOST_FAILED_READS)) {
        check_ending(from, in);
        avcodec_send_packet(in->decoder, NULL);
    }
    if (error < 0)
        return;
    in->failed_reads = 0;
    note_extent(in);
    if (in->packet->stream_index == in->stream->index && in->packet->size) {
        /* MPEG-TS also flags the joint between two whole recordings, so there the decoder is the judge. */
        if (in->packet->flags & AV_PKT_FLAG_CORRUPT && strcmp(in->file->iformat->name, "mpegts") != 0)
            note_trouble(from, "data is missing");
        error = avcodec_send_packet(in->decoder, in->packet);
        if (error < 0)
            note_trouble(from, "a frame cannot be decoded (%s)", ffmpeg_cause(error));
    }
    av_packet_unref(in->packet);
}

static bool read_video(source *from, AVFrame *frame) {
    video *in = from->state;
    for (int error, failures = 0; (error = avcodec_receive_frame(in->decoder, frame)) < 0;) {
        if (error == AVERROR_EOF || interrupted() || failures > MOST_FAILED_READS)
            return false;
        failures = error == AVERROR(EAGAIN) ? 0 : failures + 1;
        if (failures)
            note_trouble(from, "a frame cannot be decoded (%s)", ffmpeg_cause(error));
        else
            feed(from, in);
    }
    if (frame->decode_error_flags || frame->flags & AV_FRAME_FLAG_CORRUPT)
        note_trouble(from, "a frame is damaged");
    const int64_t time = frame->best_effort_timestamp;
    frame->pts = time == AV_NOPTS_VALUE ? time : av_rescale_q(time, in->stream->time_base, AV_TIME_BASE_Q);
    if (in->display_matrix && !av_frame_get_side_data(frame, AV_FRAME_DATA_DISPLAYMATRIX)) {
        const AVFrameSideData *side = av_frame_new_side_data(frame, AV_FRAME_DATA_DISPLAYMATRIX, 9 * sizeof(int32_t));
        if (!side)
            return note_trouble(from, "out of memory");
        memcpy(side->data, in->display_matrix, side->size);
    }
    return check_picture_size(from, frame->width, frame->height);
}

static void close_video(source *from) {
    video *in = from->state;
    av_packet_free(&in->packet);
    avcodec_free_context(&in->decoder);
    avformat_close_input(&in->file);
    if (in->standard_input)
        av_freep(&in->standard_input->buffer);
    avio_context_free(&in->standard_input);
    av_free(in);
}

bool open_video(source *from, const char *name) {
    video *in = from->state = av_mallocz(sizeof *in);
    if (!in)
        return note_trouble(from, "out of memory");
    from->read = read_video;
    from->close = close_video;
    in->first_us = INT64_MAX;
    in->last_us = INT64_MIN;
    forget_ffmpeg_error();
    const int error = open_container(in, name);
    if (error < 0)
        return note_trouble(from, "not a video or an image that can be read (%s)", ffmpeg_cause(error));
    if (!choose_stream(from, in) || !open_decoder(from, in))
        return false;

    const AVInputFormat *format = in->file->iformat;
    const bool is_image = strncmp(format->name, "image2", 6) == 0 || strstr(format->name, "_pipe");
    const AVRational rate = av_guess_frame_rate(in->file, in->stream, NULL);
    from->has_times = !is_image && !(format->flags & AVFMT_NOTIMESTAMPS);
    from->rate = is_image || rate.num <= 0 || rate.den <= 0 ? 0 : av_q2d(rate);
    from->duration_s = from->has_times && in->file->duration > 0 ? (double)in->file->duration / 1e6 : 0;
    return true;
}

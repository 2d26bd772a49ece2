/* Videos, streams and single images, through FFmpeg. Damage is noted and skipped. */
#include "media/demuxer.h"
#include "media/gpu_decoding.h"
#include "media/remuxer.h"
#include "media/repeats.h"

#include <libavutil/parseutils.h>
#include <string.h>

/* Each decoding thread holds a frame, and more of them gain little. */
enum { MOST_THREADS = 8, MOST_FAILED_READS = 100 };

typedef struct video {
    demuxer opened;
    AVFormatContext *file; /* The demuxer's. */
    AVStream *stream;
    AVBufferRef *description;
    AVCodecContext *decoder;
    AVPacket *packet;
    const uint8_t *display_matrix;
    int64_t first_us, last_us; /* Over the packets of all streams. */
    int failed_reads;
} video;

#define NOTE_DAMAGE(from, ...) ((void)((from)->is_live || note_trouble(from, __VA_ARGS__)))

static bool choose_stream(source *from, video *in) {
    const int index = av_find_best_stream(in->file, AVMEDIA_TYPE_VIDEO, -1, -1, NULL, 0);
    in->stream = index < 0 ? NULL : in->file->streams[index];
    if (!in->stream || in->stream->disposition & AV_DISPOSITION_ATTACHED_PIC) {
        note_trouble(from, "it holds no video");
        return false;
    }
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

/* FFmpeg would fetch every variant of a playlist. */
static void discard_other_variants(const video *in) {
    const AVProgram *variant = av_find_program_from_stream(in->file, NULL, in->stream->index);
    for (unsigned i = 0; variant && i < in->file->nb_streams; i++)
        in->file->streams[i]->discard = AVDISCARD_ALL;
    for (unsigned i = 0; variant && i < variant->nb_stream_indexes; i++)
        in->file->streams[variant->stream_index[i]]->discard = AVDISCARD_DEFAULT;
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
        if (!in->display_matrix)
            offer_gpu_to(in->decoder, from->gpu);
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

static void keep_packet(source *from, const video *in) {
    AVPacket *copy = av_packet_clone(in->packet);
    if (copy && !(copy->opaque_ref = av_buffer_ref(in->description)))
        av_packet_free(&copy);
    if (copy)
        av_packet_rescale_ts(copy, in->stream->time_base, AV_TIME_BASE_Q);
    if (!add_packet(from->packets, copy))
        note_trouble(from, "out of memory");
}

/* Gives the decoder one packet, or the end. */
static void feed(source *from, video *in) {
    forget_logged_error();
    int error = read_packet(&in->opened, in->packet);
    if (must_stop(from->stop))
        error = AVERROR_EOF;
    else if (error == AVERROR(ETIMEDOUT))
        note_trouble(from, "no frame came for %g s", from->timeout_s);
    /* A live recording may start between key frames, about which parsers complain: that is no damage. */
    else if (error < 0 ? error != AVERROR_EOF || *logged_error()
                       : *logged_error() && !from->is_live && strstr(in->file->iformat->name, "matroska"))
        note_trouble(from, "%s", ffmpeg_cause(error));
    if (error == AVERROR_EOF || error == AVERROR(ETIMEDOUT) ||
        (error < 0 && (from->is_live || ++in->failed_reads > MOST_FAILED_READS))) {
        check_ending(from, in);
        avcodec_send_packet(in->decoder, NULL);
    }
    if (error >= 0) {
        in->failed_reads = 0;
        note_extent(in);
    }
    if (in->opened.link.has_missed_part)
        NOTE_DAMAGE(from, "a segment cannot be fetched");
    if (error >= 0 && in->packet->stream_index == in->stream->index && in->packet->size &&
        !(in->opened.is_playlist && from->is_live && is_repeat(from->repeats, in->packet))) {
        /* MPEG-TS also flags the joint between two whole recordings, so there the decoder is the judge. */
        if (in->packet->flags & AV_PKT_FLAG_CORRUPT && strcmp(in->file->iformat->name, "mpegts") != 0)
            NOTE_DAMAGE(from, "data is missing");
        if (from->packets)
            keep_packet(from, in);
        error = avcodec_send_packet(in->decoder, in->packet);
        if (error < 0)
            NOTE_DAMAGE(from, "a frame cannot be decoded (%s)", ffmpeg_cause(error));
    }
    av_packet_unref(in->packet);
}

static bool read_video(source *from, AVFrame *frame) {
    video *in = from->state;
    note_progress(&in->opened);
    for (int error, failures = 0; (error = avcodec_receive_frame(in->decoder, frame)) < 0;) {
        if (error == AVERROR_EOF || must_stop(from->stop) || failures > MOST_FAILED_READS)
            return false;
        failures = error == AVERROR(EAGAIN) ? 0 : failures + 1;
        if (failures)
            NOTE_DAMAGE(from, "a frame cannot be decoded (%s)", ffmpeg_cause(error));
        else
            feed(from, in);
    }
    if (frame->decode_error_flags || frame->flags & AV_FRAME_FLAG_CORRUPT)
        NOTE_DAMAGE(from, "a frame is damaged");
    frame->sample_aspect_ratio = av_guess_sample_aspect_ratio(in->file, in->stream, frame);
    if (in->description)
        complete_description(in->description, frame);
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
    av_buffer_unref(&in->description);
    close_demuxer(&in->opened);
    av_free(in);
}

static void describe_source(source *from, const video *in, AVRational rate) {
    const AVInputFormat *format = in->file->iformat;
    const bool is_image = is_image_format(format);
    from->has_times = !is_image && !(format->flags & AVFMT_NOTIMESTAMPS);
    from->rate = is_image || rate.num <= 0 || rate.den <= 0 ? 0 : av_q2d(rate);
    from->duration_s = from->has_times && in->file->duration > 0 ? (double)in->file->duration / 1e6 : 0;
    from->is_live |=
        in->opened.has_timeout && !in->opened.has_length && (in->opened.is_device || !from->options->reads_once);
    /* Devices whose clock was never set say 1970, or 1904. */
    const AVDictionaryEntry *created = av_dict_get(in->file->metadata, "creation_time", NULL, 0);
    int64_t microseconds;
    if (created && av_parse_time(&microseconds, created->value, false) >= 0 && (double)microseconds > 1e14)
        from->recorded_at = (double)microseconds / 1e6;
}

bool open_video(source *from, const char *name) {
    video *in = from->state = av_mallocz(sizeof *in);
    if (!in)
        return note_trouble(from, "out of memory");
    from->read = read_video;
    from->close = close_video;
    in->first_us = INT64_MAX;
    in->last_us = INT64_MIN;
    if (!open_demuxer(&in->opened, from, name))
        return false;
    in->file = in->opened.file;
    if (!choose_stream(from, in) || !open_decoder(from, in)) {
        from->refusal = NOT_THERE;
        return false;
    }
    if (in->opened.is_playlist) {
        /* What was live has been given an end, and is not to be watched again as a recording. */
        if (from->is_live && !from->options->is_live && in->opened.has_length)
            return note_trouble(from, "the stream ended");
        discard_other_variants(in);
        from->repeats->is_skipping = true;
    }
    const AVRational rate = av_guess_frame_rate(in->file, in->stream, NULL);
    describe_source(from, in, rate);
    return !from->packets || (in->description = describe_stream(in->stream, rate, in->display_matrix)) ||
           note_trouble(from, "out of memory");
}

/* Videos, streams and single images, through FFmpeg. Damage is noted and skipped. */
#include "media/demuxer.h"
#include "media/gpu_decoding.h"
#include "media/remuxer.h"
#include "media/repeats.h"
#include "media/skipping.h"
#include "media/timestamps.h"

#include <libavutil/avstring.h>
#include <libavutil/parseutils.h>
#include <string.h>

/* Each decoding thread holds a frame, and more of them gain little. */
enum { MOST_THREADS = 8, MOST_FAILED_READS = 100 };

typedef struct video {
    demuxer opened;
    AVFormatContext *file;    /* The demuxer's. */
    AVStream *stream, *sound; /* The second is NULL unless it is kept. */
    AVBufferRef *description;
    AVCodecContext *decoder;
    AVPacket *packet;
    const uint8_t *display_matrix;
    int failed_reads;
    int64_t packets_sent;
    damage_check damage;
    timestamp_check times;
    skipper skip;
    int64_t pts;     /* Of the last frame, in the stream's unit. */
    bool awaits_key; /* After a skip: `pts` is then that of the key frame. */
    bool has_frame;
    atomic_bool has_complained; /* The decoder, on any of its threads. */
} video;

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
#ifdef AV_CODEC_FLAG_COPY_OPAQUE
        in->decoder->flags |= AV_CODEC_FLAG_COPY_OPAQUE;
#endif
        /* The other decoders flag a damaged frame, and log much that is harmless. */
        if (codec->id == AV_CODEC_ID_HEVC)
            watch_decoder(in->decoder, &in->has_complained);
        if (!in->display_matrix)
            offer_gpu_to(in->decoder, from->gpu);
        error = avcodec_open2(in->decoder, codec, NULL);
    }
    return error >= 0 || note_trouble(from, "cannot decode its %s: %s", codec->name, ffmpeg_cause(error));
}

static void keep_packet(source *from, const video *in, bool is_sound) {
    const kept_packet copy = {av_packet_clone(in->packet), av_buffer_ref(in->description), is_sound, in->packets_sent};
    if (copy.coded)
        av_packet_rescale_ts(copy.coded, in->file->streams[in->packet->stream_index]->time_base, AV_TIME_BASE_Q);
    if (!add_packet(from->packets, copy))
        note_trouble(from, "out of memory");
}

/* The decoder hands a packet's number on to its frame. */
#ifdef AV_CODEC_FLAG_COPY_OPAQUE
static void set_number(video *in) { in->packet->opaque = (void *)(intptr_t)in->packets_sent; }
static int64_t number_of(const AVFrame *frame) { return (intptr_t)frame->opaque; }
#else
static void set_number(video *in) { in->packet->pos = in->packets_sent; }
static int64_t number_of(const AVFrame *frame) { return frame->pkt_pos; }
#endif

static void send_picture(source *from, video *in) {
    in->packets_sent++;
    if (from->packets)
        keep_packet(from, in, false);
    set_number(in);
    const int error = avcodec_send_packet(in->decoder, in->packet);
    if (error < 0 && !in->awaits_key)
        NOTE_DAMAGE(from, "a frame cannot be decoded (%s)", ffmpeg_cause(error));
}

static int next_packet(source *from, video *in) {
    if (take_held_packet(&in->skip, in->packet))
        return 0;
    const int error = read_packet(&in->opened, in->packet);
    if (in->opened.link.has_missed_part)
        NOTE_DAMAGE(from, "a segment cannot be fetched");
    if (error >= 0)
        check_packet(&in->damage, in->packet);
    return error;
}

/* Without seeking, FFmpeg finds an index at the end only when the frames have gone by. */
static bool has_index_behind(const video *in) {
    return !in->has_frame && in->file->pb && !in->file->pb->seekable && av_match_name("mp4", in->file->iformat->name);
}

/* The decoder would leave the rest of such a picture blank, which looks like motion. */
static bool is_part_of_a_jpeg(const video *in) {
    return in->packet->flags & AV_PKT_FLAG_CORRUPT && in->decoder->codec_id == AV_CODEC_ID_MJPEG;
}

/* Gives the decoder one packet, or the end. */
static void feed(source *from, video *in) {
    forget_logged_error();
    int error = next_packet(from, in);
    if (must_stop(from->stop))
        error = AVERROR_EOF;
    else if (error == AVERROR(ETIMEDOUT))
        note_trouble(from, "no frame came for %g s", from->timeout_s);
    else if (error < 0 && has_index_behind(in))
        note_trouble(from, "an MP4 whose index is at its end cannot be read from a pipe, or from a server without "
                           "ranges; give it as a file");
    /* A live recording may start between key frames, about which parsers complain: that is no damage. */
    else if (error < 0 ? error != AVERROR_EOF || *logged_error()
                       : *logged_error() && !from->is_live && strstr(in->file->iformat->name, "matroska"))
        note_trouble(from, "%s", ffmpeg_cause(error));
    if (error == AVERROR_EOF || error == AVERROR(ETIMEDOUT) ||
        (error < 0 && (from->is_live || ++in->failed_reads > MOST_FAILED_READS))) {
        check_ending(&in->damage);
        avcodec_send_packet(in->decoder, NULL);
    }
    if (error >= 0)
        in->failed_reads = 0;
    if (error >= 0 && in->packet->stream_index == in->stream->index && in->packet->size && !is_part_of_a_jpeg(in) &&
        !(in->opened.is_playlist && from->is_live && is_repeat(from->repeats, in->packet)))
        send_picture(from, in);
    else if (error >= 0 && in->sound && in->packet->stream_index == in->sound->index && in->packet->size)
        keep_packet(from, in, true);
    av_packet_unref(in->packet);
}

static bool receive_frame(source *from, video *in, AVFrame *frame) {
    note_progress(&in->opened);
    for (int error, failures = 0; (error = avcodec_receive_frame(in->decoder, frame)) < 0;) {
        if (error == AVERROR_EOF || must_stop(from->stop) || failures > MOST_FAILED_READS)
            return false;
        failures = error == AVERROR(EAGAIN) ? 0 : failures + 1;
        if (!failures)
            feed(from, in);
        else if (!in->awaits_key)
            NOTE_DAMAGE(from, "a frame cannot be decoded (%s)", ffmpeg_cause(error));
    }
    return true;
}

/* After a skip, the first frame must be the key frame, and whole by itself. A gradual refresh is not. */
static bool receive_key_frame(source *from, video *in, AVFrame *frame) {
    bool has_frame;
    while ((has_frame = receive_frame(from, in, frame)) && frame->best_effort_timestamp < in->pts)
        av_frame_unref(frame);
    from->has_lost_place =
        !has_frame || frame->best_effort_timestamp != in->pts || frame->pict_type != AV_PICTURE_TYPE_I;
    in->awaits_key = in->has_frame = false;
    return !from->has_lost_place;
}

static bool decode_frame(source *from, AVFrame *frame) {
    video *in = from->state;
    if (from->has_lost_place || !(in->awaits_key ? receive_key_frame : receive_frame)(from, in, frame))
        return false;
    /* Until the first frame, it complains of a start between key frames. */
    const bool has_complained = atomic_exchange(&in->has_complained, false) && in->has_frame;
    in->has_frame = true;
    if (frame->decode_error_flags || frame->flags & AV_FRAME_FLAG_CORRUPT || has_complained)
        NOTE_DAMAGE(from, "a frame is damaged");
    frame->sample_aspect_ratio = av_guess_sample_aspect_ratio(in->file, in->stream, frame);
    if (in->description)
        complete_description(in->description, frame);
    const int64_t time = in->pts = frame->best_effort_timestamp;
    frame->pts = time == AV_NOPTS_VALUE ? time : av_rescale_q(time, in->stream->time_base, AV_TIME_BASE_Q);
    if (in->display_matrix && !av_frame_get_side_data(frame, AV_FRAME_DATA_DISPLAYMATRIX)) {
        const AVFrameSideData *side = av_frame_new_side_data(frame, AV_FRAME_DATA_DISPLAYMATRIX, 9 * sizeof(int32_t));
        if (!side)
            return note_trouble(from, "out of memory");
        memcpy(side->data, in->display_matrix, side->size);
    }
    return check_picture_size(from, frame->width, frame->height);
}

static bool read_video(source *from, AVFrame *frame) {
    video *in = from->state;
    if (!read_with_checked_time(&in->times, from, decode_frame, in->file->iformat->flags & AVFMT_TS_DISCONT, frame))
        return false;
    from->packet_number = number_of(frame);
    from->reordering = in->decoder->has_b_frames;
    return true;
}

/* Gives how many frames the decoder still held. */
static int empty_decoder(video *in) {
    AVFrame *unused = av_frame_alloc();
    int count = 0;
    avcodec_send_packet(in->decoder, NULL);
    while (unused && avcodec_receive_frame(in->decoder, unused) >= 0)
        count++;
    av_frame_free(&unused);
    avcodec_flush_buffers(in->decoder);
    return count;
}

static int64_t skip_video(source *from, int64_t pts) {
    video *in = from->state;
    const int64_t last = in->pts;
    /* The timeline has yet to see where the timestamps leap to. */
    if (last == AV_NOPTS_VALUE || in->times.has_ended ||
        (in->times.has_ahead && llabs(in->times.ahead->pts - in->times.last) > 1000000))
        return 0;
    const int64_t skipped = skip_packets(&in->skip, &in->opened, &in->damage, pts, &in->pts);
    from->has_lost_place = skipped < 0;
    in->awaits_key = in->pts != last;
    return in->awaits_key ? skipped + empty_decoder(in) + reset_timestamp_check(&in->times) : 0;
}

static void close_video(source *from) {
    video *in = from->state;
    reset_timestamp_check(&in->times);
    free_skipper(&in->skip);
    av_packet_free(&in->packet);
    avcodec_free_context(&in->decoder);
    av_buffer_unref(&in->description);
    close_demuxer(&in->opened);
    av_free(in);
}

static void describe_source(source *from, const video *in, AVRational rate) {
    const AVInputFormat *format = in->file->iformat;
    const bool is_image = is_image_format(format);
    /* A raw stream has only a rate, which is often the encoder's default. */
    const bool is_retimed =
        from->options && from->options->fps > 0 && av_match_name(format->name, "h264,hevc,m4v,mpegvideo,obu");
    from->has_times = !is_image && !is_retimed && !(format->flags & AVFMT_NOTIMESTAMPS);
    from->rate = is_image || rate.num <= 0 || rate.den <= 0 ? 0 : av_q2d(rate);
    from->duration_s = from->has_times && in->file->duration > 0 ? (double)in->file->duration / 1e6 : 0;
    const bool reads_once = from->options && from->options->reads_once;
    from->is_live |= in->opened.has_timeout && !in->opened.has_length && (in->opened.is_device || !reads_once);
    /* Devices whose clock was never set say 1970, or 1904. */
    const AVDictionaryEntry *created = av_dict_get(in->file->metadata, "creation_time", NULL, 0);
    int64_t microseconds;
    if (created && av_parse_time(&microseconds, created->value, false) >= 0 && (double)microseconds > 1e14)
        from->recorded_at = (double)microseconds / 1e6;
}

static AVStream *find_sound(source *from, const video *in) {
    const int index = av_find_best_stream(in->file, AVMEDIA_TYPE_AUDIO, -1, in->stream->index, NULL, 0);
    AVStream *sound = index >= 0 && can_remux_sound(in->file->streams[index]) ? in->file->streams[index] : NULL;
    if (sound)
        sound->discard = AVDISCARD_DEFAULT;
    from->lacks_sound = !sound;
    return sound;
}

bool open_video(source *from, const char *name) {
    video *in = from->state = av_mallocz(sizeof *in);
    if (!in)
        return note_trouble(from, "out of memory");
    from->read = read_video;
    from->close = close_video;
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
    in->damage = (damage_check){.from = from, .file = in->file, .stream = in->stream};
    from->skip = can_skip(&in->opened, in->stream) ? skip_video : NULL;
    if (!from->packets)
        return true;
    in->sound = from->options->keeps_sound ? find_sound(from, in) : NULL;
    const AVRational clip_rate =
        !from->has_times && from->options->fps > 0 ? av_d2q(from->options->fps, 1000000) : rate;
    return (in->description = describe_streams(in->stream, in->sound, clip_rate, in->display_matrix)) ||
           note_trouble(from, "out of memory");
}

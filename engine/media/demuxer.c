#include "media/demuxer.h"

#include "base/clock.h"

#include <fcntl.h>
#include <libavcodec/avcodec.h>
#include <libavdevice/avdevice.h>
#include <libavutil/avstring.h>
#include <libavutil/time.h>
#include <math.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PIPE_BUFFER = 1 << 16 };
static const double usual_answer_s = 1, longest_burst_s = 60;

static bool has_timed_out(const demuxer *in) { return in->has_timeout && seconds_now() > in->deadline_s; }

/* Probing holds a camera's first frames back for a second or more. Only its callback sees them come. */
static void note_probed_packet(source *from, const AVStream *stream) {
    const AVCodecParserContext *parser = av_stream_get_parser(stream);
    const int64_t pts = parser && parser->pts > 0 ? parser->pts : stream->start_time; /* A new parser has 0. */
    if (stream->codecpar->codec_type != AVMEDIA_TYPE_VIDEO || pts == AV_NOPTS_VALUE)
        return;
    const double now_s = seconds_now(), origin_s = now_s - (double)pts * av_q2d(stream->time_base);
    from->packet_origin_s = from->first_packet_s ? fmin(from->packet_origin_s, origin_s) : origin_s;
    from->first_packet_s = from->first_packet_s ? from->first_packet_s : now_s;
}

static int must_give_up(void *arg) {
    demuxer *in = arg;
    for (unsigned i = 0; in->is_probing && i < in->file->nb_streams; i++)
        note_probed_packet(in->from, in->file->streams[i]);
    /* A camera that is switched off must not keep the inputs after it waiting. */
    if (in->link.name && !in->link.has_answered && seconds_now() > in->began_s + usual_answer_s) {
        in->began_s = INFINITY;
        report_kind(in->from->options, MAY_BE_LIVE);
    }
    return must_stop(in->from->stop) || has_timed_out(in);
}

void note_progress(demuxer *in) { in->deadline_s = seconds_now() + in->from->timeout_s + in->from->burst_s; }

/* Unlike FFmpeg's own pipe reader, this can be stopped while the writer is silent. */
static int read_pipe(void *arg, uint8_t *bytes, int size) {
    demuxer *in = arg;
    struct pollfd input = {.fd = in->descriptor, .events = POLLIN};
    if (!in->is_open)
        note_progress(in);
    while (poll(&input, 1, 100) <= 0) {
        if (must_give_up(in))
            return AVERROR_EOF;
        if (in->from->is_live && in->from->on_silence && seconds_now() > in->deadline_s)
            in->from->on_silence(in->from->user);
    }
    const ssize_t count = read(input.fd, bytes, size);
    return count > 0 ? (int)count : count ? AVERROR(errno) : AVERROR_EOF;
}

static int open_pipe(demuxer *in, const char *name) {
    in->descriptor = strcmp(name, "-") == 0 ? STDIN_FILENO : open(name, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (in->descriptor < 0)
        return AVERROR(errno);
    uint8_t *buffer = av_malloc(PIPE_BUFFER);
    in->file->pb = in->pipe = buffer ? avio_alloc_context(buffer, PIPE_BUFFER, 0, in, read_pipe, NULL, NULL) : NULL;
    if (!in->pipe)
        av_free(buffer);
    return in->pipe ? 0 : AVERROR(ENOMEM);
}

static int open_input_as(demuxer *in, const char *url, const AVInputFormat *format, const char *settings) {
    AVDictionary *options = NULL;
    av_dict_parse_string(&options, settings, "=", ":", 0);
    /* FFmpeg 4 takes a format that is not const. */
    const int error = url ? avformat_open_input(&in->file, url, (AVInputFormat *)format, &options) : AVERROR(ENOMEM);
    av_dict_free(&options);
    return error;
}

static int open_by_kind(demuxer *in, const char *name) {
    if (in->link.name)
        return open_connection(&in->link, &in->file);
    if (in->is_device) {
        avdevice_register_all();
        const AVInputFormat *format = av_find_input_format("video4linux2");
        in->file->flags |= AVFMT_FLAG_NONBLOCK;
        return format ? open_input_as(in, name, format, "") : AVERROR_DEMUXER_NOT_FOUND;
    }
    struct stat facts;
    int error =
        strcmp(name, "-") == 0 || (stat(name, &facts) == 0 && S_ISFIFO(facts.st_mode)) ? open_pipe(in, name) : 0;
    /* A name is only a name: no protocol, no pattern, and no playlist that reaches the network. */
    char *url = av_asprintf("file:%s", name);
    error = error < 0 ? error : open_input_as(in, url, NULL, "protocol_whitelist=file:pattern_type=none");
    av_free(url);
    return error;
}

static int open_and_probe(demuxer *in, const char *name, bool *has_opened) {
    *has_opened = false;
    if (!(in->file = avformat_alloc_context()))
        return AVERROR(ENOMEM);
    in->file->interrupt_callback = (AVIOInterruptCB){must_give_up, in};
    forget_logged_error();
    note_progress(in);
    int error = open_by_kind(in, name);
    if (error >= 0) {
        *has_opened = true;
        /* The size of a playlist, and any duration that is estimated from it, say nothing about its end. */
        in->is_playlist = in->link.name && av_match_name(in->file->iformat->name, "hls,dash");
        in->has_length = in->file->duration > 0;
        /* Damage counts from here on: a header may have harmless faults. */
        take_logged_break();
        in->from->first_packet_s = 0;
        in->is_probing = true;
        error = avformat_find_stream_info(in->file, NULL);
        in->is_probing = false;
    }
    return has_timed_out(in) ? AVERROR(ETIMEDOUT) : error;
}

bool open_demuxer(demuxer *in, source *from, const char *name) {
    *in = (demuxer){from,
                    .link = {from, .name = is_url(name) ? name : NULL},
                    .has_timeout = is_camera(name),
                    .is_device = is_v4l2(name),
                    .began_s = seconds_now(),
                    .origin_s = NAN};
    bool has_opened;
    int error;
    while ((error = open_and_probe(in, name, &has_opened)) < 0 && in->link.name && !must_stop(from->stop) &&
           try_another_way(&in->link, error, has_opened)) {
        avformat_close_input(&in->file);
        close_connection(&in->link);
    }
    if (error == AVERROR(ETIMEDOUT))
        return note_trouble(from, "no answer came in %g s", from->timeout_s);
    if (error < 0 && in->link.name)
        explain_failure(&in->link, error, &(AVIOInterruptCB){must_give_up, in});
    else if (error < 0 && in->is_device)
        note_trouble(from, "%s", av_err2str(error));
    else if (error < 0)
        note_trouble(from, "not a video or an image that can be read (%s)", ffmpeg_cause(error));
    if (error < 0)
        return false;
    if (!in->is_playlist)
        in->has_length = (in->file->duration > 0 && !is_image_format(in->file->iformat) &&
                          !(in->file->iformat->flags & AVFMT_NOTIMESTAMPS)) ||
                         (in->file->pb && in->file->pb->seekable);
    return in->is_open = true;
}

bool is_image_format(const AVInputFormat *format) {
    return strncmp(format->name, "image2", 6) == 0 || strstr(format->name, "_pipe");
}

/* V4L2 lends its own buffers, which are unmapped when the device is closed, while frames may still point into them. */
static int copy_data(AVPacket *packet) {
    AVBufferRef *lent = packet->buf;
    packet->buf = NULL;
    const int error = av_packet_make_refcounted(packet);
    av_buffer_unref(&lent);
    return error;
}

/* A playlist gives whole segments, and is then silent for as long as they play. */
static void measure_burst(demuxer *in, const AVPacket *packet) {
    if (packet->dts == AV_NOPTS_VALUE)
        return;
    const double origin_s =
        seconds_now() - (double)packet->dts * av_q2d(in->file->streams[packet->stream_index]->time_base);
    in->origin_s = isnan(in->origin_s) ? origin_s : in->origin_s;
    in->from->burst_s = fmin(fmax(in->from->burst_s, in->origin_s - origin_s), longest_burst_s);
}

int read_packet(demuxer *in, AVPacket *packet) {
    int error = AVERROR_EXIT;
    while (!must_give_up(in) && (error = av_read_frame(in->file, packet)) == AVERROR(EAGAIN))
        av_usleep(2000);
    if (error >= 0 && in->is_playlist && !in->has_length)
        measure_burst(in, packet);
    /* A server that gives no size can only hang up at the end, which FFmpeg takes for an error. */
    if (in->link.has_no_size && !in->is_playlist && (error == AVERROR(EIO) || error == AVERROR_EOF)) {
        forget_logged_error();
        error = AVERROR_EOF;
    }
    if (error < 0)
        return has_timed_out(in) ? AVERROR(ETIMEDOUT) : error;
    return in->is_device ? copy_data(packet) : error;
}

void close_demuxer(demuxer *in) {
    /* The packets that probing has left must go back to the device while it is open. */
    if (in->is_device && in->file && in->file->iformat)
        avformat_flush(in->file);
    avformat_close_input(&in->file);
    close_connection(&in->link);
    if (in->pipe)
        av_freep(&in->pipe->buffer);
    avio_context_free(&in->pipe);
    if (in->descriptor > STDIN_FILENO)
        close(in->descriptor);
}

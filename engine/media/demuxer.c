#include "media/demuxer.h"

#include "base/clock.h"

#include <fcntl.h>
#include <libavdevice/avdevice.h>
#include <libavutil/avstring.h>
#include <libavutil/time.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PIPE_BUFFER = 1 << 16 };

static bool has_timed_out(const demuxer *in) { return in->has_timeout && seconds_now() > in->deadline_s; }

static int must_give_up(void *arg) { return must_stop(((demuxer *)arg)->from->stop) || has_timed_out(arg); }

void note_progress(demuxer *in) { in->deadline_s = seconds_now() + in->from->timeout_s; }

/* Unlike FFmpeg's own pipe reader, this can be stopped while the writer is silent. */
static int read_pipe(void *arg, uint8_t *bytes, int size) {
    struct pollfd input = {.fd = ((demuxer *)arg)->descriptor, .events = POLLIN};
    while (poll(&input, 1, 100) <= 0)
        if (must_give_up(arg))
            return AVERROR_EOF;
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
    const int error = url ? avformat_open_input(&in->file, url, format, &options) : AVERROR(ENOMEM);
    av_dict_free(&options);
    return error;
}

static int open_by_kind(demuxer *in, const char *name) {
    /* A stream never leads to a local file. TCP loses no packets, and gets through firewalls. */
    if (is_url(name))
        return open_input_as(in, name, NULL,
                             "protocol_whitelist=http,https,tls,tcp,udp,rtp,srtp,rtmp,rtmps,srt,crypto:"
                             "rtsp_flags=prefer_tcp:allowed_media_types=video:analyzeduration=1000000:fpsprobesize=5");
    if (is_v4l2(name)) {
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

int open_demuxer(demuxer *in, const source *from, const char *name) {
    *in = (demuxer){from, avformat_alloc_context(), .has_timeout = is_camera(name)};
    if (!in->file)
        return AVERROR(ENOMEM);
    in->file->interrupt_callback = (AVIOInterruptCB){must_give_up, in};
    note_progress(in);
    int error = open_by_kind(in, name);
    if (error >= 0)
        error = avformat_find_stream_info(in->file, NULL);
    return has_timed_out(in) ? AVERROR(ETIMEDOUT) : error;
}

int read_packet(demuxer *in, AVPacket *packet) {
    int error = AVERROR_EXIT;
    while (!must_give_up(in) && (error = av_read_frame(in->file, packet)) == AVERROR(EAGAIN))
        av_usleep(2000);
    return error < 0 && has_timed_out(in) ? AVERROR(ETIMEDOUT) : error;
}

void close_demuxer(demuxer *in) {
    avformat_close_input(&in->file);
    if (in->pipe)
        av_freep(&in->pipe->buffer);
    avio_context_free(&in->pipe);
    if (in->descriptor > STDIN_FILENO)
        close(in->descriptor);
}

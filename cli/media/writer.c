#include "media/writer.h"

#include "media/converter.h"

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/avstring.h>
#include <math.h>
#include <string.h>

static const struct {
    const char *muxer, *muxer_options;
    struct {
        const char *name, *options;
    } encoders[2]; /* The first that FFmpeg has is used. */
} kinds[] = {
    [LOSSLESS_VIDEO] = {"matroska", "", {{"ffv1", ""}}},
    [PLAYABLE_VIDEO] = {"mp4", "", {{"libx264", "preset=veryfast:crf=23"}, {"mpeg4", "qmin=3:qmax=3"}}},
    [PNG_PICTURE] = {"image2", "update=1", {{"png", ""}}},
};

static const char url_prefix[] = "file:";

struct writer {
    char *url;
    AVFormatContext *file;
    AVCodecContext *encoder;
    AVPacket *packet;
    AVFrame *frame;
    enum AVPixelFormat formats[2];
    converter fitted;
    int64_t next_pts;
    bool started, failed;
};

static outcome report(writer *to, int error) {
    if (error >= 0)
        return DONE;
    if (!to->failed)
        say("cannot write %s: %s", to->url + strlen(url_prefix),
            error == AVERROR(EINVAL) ? ffmpeg_cause(error) : av_err2str(error));
    to->failed = true;
    return FAILED;
}

static int open_encoder(writer *to, writer_params params) {
    const AVCodec *codec = avcodec_find_encoder_by_name(kinds[params.kind].encoders[0].name);
    const int choice = !codec;
    codec = codec ? codec : avcodec_find_encoder_by_name(kinds[params.kind].encoders[1].name);
    if (!codec)
        return AVERROR_ENCODER_NOT_FOUND;
    AVCodecContext *encoder = to->encoder = avcodec_alloc_context3(codec);
    if (!encoder)
        return AVERROR(ENOMEM);
    encoder->width = params.width;
    encoder->height = params.height;
    encoder->pix_fmt = params.format;
    encoder->color_range = params.kind == PLAYABLE_VIDEO ? AVCOL_RANGE_MPEG : AVCOL_RANGE_UNSPECIFIED;
    encoder->time_base = (AVRational){1, 1000};
    encoder->framerate = av_d2q(params.rate, 1000000);
    encoder->thread_count = params.kind == PLAYABLE_VIDEO ? FFMIN(params.threads, 4) : 1;
    encoder->flags |=
        AV_CODEC_FLAG_BITEXACT | (to->file->oformat->flags & AVFMT_GLOBALHEADER ? AV_CODEC_FLAG_GLOBAL_HEADER : 0);
    AVDictionary *options = NULL;
    av_dict_parse_string(&options, kinds[params.kind].encoders[choice].options, "=", ":", 0);
    const int error = avcodec_open2(encoder, codec, &options);
    av_dict_free(&options);
    return error;
}

static int start_file(writer *to, writer_params params) {
    int error = avformat_alloc_output_context2(&to->file, NULL, kinds[params.kind].muxer, to->url);
    if (error < 0 || (error = open_encoder(to, params)) < 0)
        return error;
    to->file->flags |= AVFMT_FLAG_BITEXACT;
    AVStream *stream = avformat_new_stream(to->file, NULL);
    if (!stream)
        return AVERROR(ENOMEM);
    stream->time_base = to->encoder->time_base;
    stream->avg_frame_rate = to->encoder->framerate;
    error = avcodec_parameters_from_context(stream->codecpar, to->encoder);
    if (error >= 0 && !(to->file->oformat->flags & AVFMT_NOFILE))
        error = avio_open(&to->file->pb, to->url, AVIO_FLAG_WRITE);
    if (error < 0)
        return error;
    AVDictionary *options = NULL;
    av_dict_parse_string(&options, kinds[params.kind].muxer_options, "=", ":", 0);
    error = avformat_write_header(to->file, &options);
    av_dict_free(&options);
    to->started = error >= 0;
    return error;
}

outcome open_writer(const char *name, writer_params params, writer **out) {
    writer *to = *out = av_mallocz(sizeof *to);
    if (!to || !(to->url = av_asprintf("%s%s", url_prefix, name)) || !(to->packet = av_packet_alloc()) ||
        !(to->frame = av_frame_alloc()))
        return OUT_OF_MEMORY();
    to->formats[0] = params.format;
    to->formats[1] = AV_PIX_FMT_NONE;
    to->fitted = (converter){.formats = to->formats, .width = params.width, .height = params.height};
    forget_ffmpeg_error();
    return report(to, start_file(to, params));
}

/* NULL drains the encoder. */
static int encode(writer *to, const AVFrame *frame) {
    int error = avcodec_send_frame(to->encoder, frame);
    while (error >= 0 && (error = avcodec_receive_packet(to->encoder, to->packet)) >= 0) {
        to->packet->duration = FFMAX(av_rescale_q(1, av_inv_q(to->encoder->framerate), to->encoder->time_base), 1);
        av_packet_rescale_ts(to->packet, to->encoder->time_base, to->file->streams[0]->time_base);
        error = av_interleaved_write_frame(to->file, to->packet);
    }
    return error == AVERROR(EAGAIN) || error == AVERROR_EOF ? 0 : error;
}

/* Writes to->frame, and empties it. */
static outcome write_held_frame(writer *to, double time_s) {
    forget_ffmpeg_error();
    int error = convert_frame(&to->fitted, to->frame);
    if (error >= 0) {
        to->frame->pts = FFMAX(llround(time_s * to->encoder->time_base.den), to->next_pts);
        to->next_pts = to->frame->pts + 1;
        to->frame->pict_type = AV_PICTURE_TYPE_NONE;
        error = encode(to, to->frame);
    }
    av_frame_unref(to->frame);
    return report(to, error);
}

outcome write_frame(writer *to, const AVFrame *frame, double time_s) {
    TRY(report(to, av_frame_ref(to->frame, frame)));
    return write_held_frame(to, time_s);
}

outcome write_image(writer *to, const tripod_image *image, enum AVPixelFormat format, double time_s) {
    view_as_avframe(image, format, to->frame);
    return write_held_frame(to, time_s);
}

outcome close_writer(writer *to) {
    if (!to)
        return DONE;
    if (to->started) {
        report(to, encode(to, NULL));
        report(to, av_write_trailer(to->file));
    }
    if (to->file)
        report(to, avio_closep(&to->file->pb));
    const outcome result = to->failed ? FAILED : DONE;
    avformat_free_context(to->file);
    avcodec_free_context(&to->encoder);
    av_packet_free(&to->packet);
    av_frame_free(&to->frame);
    close_converter(&to->fitted);
    av_free(to->url);
    av_free(to);
    return result;
}

#include "media/writer.h"

#include "media/container.h"
#include "media/converter.h"

#include <libavcodec/avcodec.h>
#include <libavutil/common.h>
#include <math.h>

static const struct {
    const char *muxer, *muxer_options;
    struct {
        const char *name, *options;
    } encoders[3]; /* The first that FFmpeg has is used. */
} kinds[] = {
    [LOSSLESS_VIDEO] = {"matroska", "", {{"ffv1", ""}}},
    /* Browsers play the first two. x264 is GPL, while VP9 needs no licence. The last is in every FFmpeg. */
    [PLAYABLE_VIDEO] = {"mp4",
                        "",
                        {{"libx264", "preset=superfast:crf=25:bf=0"},
                         {"libvpx-vp9", "deadline=realtime:cpu-used=8:row-mt=1:lag-in-frames=0:crf=30:b=0:g=250"},
                         {"mpeg4", "qmin=3:qmax=3"}}},
    [PNG_PICTURE] = {"image2", "update=1", {{"png", "compression_level=1:pred=up"}}},
    [JPEG_PICTURE] = {"image2", "update=1", {{"mjpeg", "qmin=4:qmax=4"}}},
};

struct writer {
    container file;
    AVCodecContext *encoder;
    AVPacket *packet;
    AVFrame *frame;
    enum AVPixelFormat formats[2];
    converter fitted;
    int64_t next_pts;
};

static int open_encoder(writer *to, writer_params params) {
    const AVCodec *codec = NULL;
    const char *chosen_options = NULL;
    for (size_t i = 0; !codec && i < FF_ARRAY_ELEMS(kinds->encoders); i++) {
        codec = avcodec_find_encoder_by_name(kinds[params.kind].encoders[i].name);
        chosen_options = kinds[params.kind].encoders[i].options;
    }
    if (!codec)
        return AVERROR_ENCODER_NOT_FOUND;
    AVCodecContext *encoder = to->encoder = avcodec_alloc_context3(codec);
    if (!encoder)
        return AVERROR(ENOMEM);
    encoder->width = params.width;
    encoder->height = params.height;
    encoder->pix_fmt = params.format;
    if (params.pixel_aspect > 0 && params.pixel_aspect != 1)
        encoder->sample_aspect_ratio = av_d2q(params.pixel_aspect, 255);
    encoder->color_range = params.kind == PLAYABLE_VIDEO ? AVCOL_RANGE_MPEG : AVCOL_RANGE_UNSPECIFIED;
    encoder->time_base = (AVRational){1, 1000};
    encoder->framerate = av_d2q(params.rate, 1000000);
    encoder->thread_count = params.kind == PLAYABLE_VIDEO ? FFMIN(params.threads, 4) : 1;
    encoder->flags |= AV_CODEC_FLAG_BITEXACT;
    if (to->file.context && to->file.context->oformat->flags & AVFMT_GLOBALHEADER)
        encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    AVDictionary *options = NULL;
    av_dict_parse_string(&options, chosen_options, "=", ":", 0);
    const int error = avcodec_open2(encoder, codec, &options);
    av_dict_free(&options);
    return error;
}

static int add_stream(writer *to) {
    AVStream *stream = avformat_new_stream(to->file.context, NULL);
    if (!stream)
        return AVERROR(ENOMEM);
    stream->time_base = to->encoder->time_base;
    stream->avg_frame_rate = to->encoder->framerate;
    stream->sample_aspect_ratio = to->encoder->sample_aspect_ratio;
    return avcodec_parameters_from_context(stream->codecpar, to->encoder);
}

static outcome create_writer(writer_params params, writer **out) {
    writer *to = *out = av_mallocz(sizeof *to);
    if (!to || !(to->packet = av_packet_alloc()) || !(to->frame = av_frame_alloc()))
        return out_of_memory();
    to->formats[0] = params.format;
    to->formats[1] = AV_PIX_FMT_NONE;
    to->fitted =
        (converter){.formats = to->formats, .width = params.width, .height = params.height, .range.keeps_counts = true};
    return DONE;
}

outcome open_writer(const char *name, writer_params params, writer **out) {
    TRY(create_writer(params, out));
    writer *to = *out;
    TRY(open_container(&to->file, name, kinds[params.kind].muxer));
    TRY(check_writing(&to->file, open_encoder(to, params)));
    TRY(check_writing(&to->file, add_stream(to)));
    return start_container(&to->file, params.in_fragments
                                          ? "movflags=frag_keyframe+delay_moov:frag_duration=1000000:flush_packets=1"
                                          : kinds[params.kind].muxer_options);
}

/* NULL drains the encoder. */
static int encode(writer *to, const AVFrame *frame) {
    int error = avcodec_send_frame(to->encoder, frame);
    while (error >= 0 && (error = avcodec_receive_packet(to->encoder, to->packet)) >= 0) {
        to->packet->duration = FFMAX(av_rescale_q(1, av_inv_q(to->encoder->framerate), to->encoder->time_base), 1);
        av_packet_rescale_ts(to->packet, to->encoder->time_base, to->file.context->streams[0]->time_base);
        error = av_interleaved_write_frame(to->file.context, to->packet);
    }
    return error == AVERROR(EAGAIN) || error == AVERROR_EOF ? 0 : error;
}

static outcome write_own_frame(writer *to, double time_s) {
    forget_logged_error();
    int error = convert_frame(&to->fitted, to->frame);
    if (error >= 0) {
        to->frame->pts = FFMAX(llround(time_s * to->encoder->time_base.den), to->next_pts);
        to->next_pts = to->frame->pts + 1;
        to->frame->pict_type = AV_PICTURE_TYPE_NONE;
        to->frame->sample_aspect_ratio = to->encoder->sample_aspect_ratio;
        error = encode(to, to->frame);
    }
    av_frame_unref(to->frame);
    return check_writing(&to->file, error);
}

outcome write_image(writer *to, const tripod_image *image, enum AVPixelFormat format, double time_s) {
    view_as_avframe(image, format, to->frame);
    return write_own_frame(to, time_s);
}

outcome write_frame(writer *to, AVFrame *frame, double time_s) {
    av_frame_move_ref(to->frame, frame);
    return write_own_frame(to, time_s);
}

outcome close_writer(writer *to) {
    if (!to)
        return DONE;
    const int error = to->file.started ? encode(to, NULL) : 0;
    outcome result = to->file.failed ? DONE : check_writing(&to->file, error);
    result = worse(result, close_container(&to->file));
    avcodec_free_context(&to->encoder);
    av_packet_free(&to->packet);
    av_frame_free(&to->frame);
    close_converter(&to->fitted);
    av_free(to);
    return result;
}

outcome encode_jpeg(const tripod_image *image, AVPacket *jpeg) {
    const writer_params params = {JPEG_PICTURE, (int)image->width, (int)image->height, AV_PIX_FMT_YUVJ420P, .rate = 1};
    writer *to;
    outcome result = create_writer(params, &to);
    if (result == DONE) {
        view_as_avframe(image, format_of(image), to->frame);
        int error = open_encoder(to, params);
        error = error < 0 ? error : convert_frame(&to->fitted, to->frame);
        error = error < 0 ? error : avcodec_send_frame(to->encoder, to->frame);
        error = error < 0 ? error : avcodec_receive_packet(to->encoder, jpeg);
        result = error < 0 ? fail(TRIPOD_FAILED, "cannot make a JPEG: %s", av_err2str(error)) : DONE;
    }
    return worse(result, close_writer(to));
}

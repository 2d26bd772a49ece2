#include "media/converter.h"

#include "media/frame_view.h"
#include "media/gpu_decoding.h"
#include "media/logs.h"
#include "media/orientation.h"

#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
#include <libavutil/avstring.h>
#include <libavutil/pixdesc.h>
#include <stdbool.h>
#include <string.h>

static bool is_wanted(const converter *to, int format) {
    for (const enum AVPixelFormat *wanted = to->formats; *wanted != AV_PIX_FMT_NONE; wanted++)
        if (*wanted == format)
            return true;
    return false;
}

static void describe_graph(const converter *to, const AVFrame *frame, orientation turn, char *text, size_t size) {
    /* Exact scaling keeps the results the same on every processor. */
    static const char flags[] = "flags=bicubic+accurate_rnd+bitexact";
    snprintf(text, size, "sws_%s;buffer@in=video_size=%dx%d:pix_fmt=%d:time_base=1/1", flags, frame->width,
             frame->height, frame->format);
#if LIBAVFILTER_VERSION_MAJOR >= 10
    av_strlcatf(text, size, ":colorspace=%d:range=%d", frame->colorspace, frame->color_range);
#endif
    av_strlcatf(text, size, "%s%s%s,scale=%d:%d:%s,format=", turn.transposed ? ",transpose=cclock_flip" : "",
                turn.flipped_x ? ",hflip" : "", turn.flipped_y ? ",vflip" : "", to->width, to->height, flags);
    for (const enum AVPixelFormat *wanted = to->formats; *wanted != AV_PIX_FMT_NONE; wanted++)
        av_strlcatf(text, size, "%s%s", wanted == to->formats ? "" : "|", av_get_pix_fmt_name(*wanted));
    av_strlcat(text, ",buffersink@out", size);
}

static int build_graph(converter *to, const char *description) {
    close_converter(to);
    to->graph = avfilter_graph_alloc();
    if (!to->graph)
        return AVERROR(ENOMEM);
    to->graph->nb_threads = 1;
    AVFilterInOut *open_inputs = NULL, *open_outputs = NULL;
    int error = avfilter_graph_parse2(to->graph, description, &open_inputs, &open_outputs);
    if (error >= 0)
        error = avfilter_graph_config(to->graph, NULL);
    if (error < 0)
        return error;
    to->entrance = avfilter_graph_get_filter(to->graph, "buffer@in");
    to->exit = avfilter_graph_get_filter(to->graph, "buffersink@out");
    av_strlcpy(to->description, description, sizeof to->description);
    return 0;
}

static int filter_frame(converter *to, AVFrame *frame, orientation turn) {
    char description[sizeof to->description];
    describe_graph(to, frame, turn, description, sizeof description);
    int error = strcmp(description, to->description) == 0 ? 0 : build_graph(to, description);
    if (error >= 0)
        error = av_buffersrc_add_frame_flags(to->entrance, frame, AV_BUFFERSRC_FLAG_KEEP_REF);
    if (error < 0)
        return error;
    av_frame_unref(frame);
    return av_buffersink_get_frame(to->exit, frame);
}

int convert_frame(converter *to, AVFrame *frame) {
    const orientation turn = orientation_of(frame);
    av_frame_remove_side_data(frame, AV_FRAME_DATA_DISPLAYMATRIX);
    if (!to->width) {
        to->width = turn.transposed ? frame->height : frame->width;
        to->height = turn.transposed ? frame->width : frame->height;
    }
    if (is_upright(turn) && frame->width == to->width && frame->height == to->height && is_wanted(to, frame->format))
        return 0;
    if (is_wanted(to, AV_PIX_FMT_GRAYF32))
        return filter_frame(to, frame, turn);
    const int error = normalize_levels(&to->range, frame);
    return error < 0 ? error : filter_frame(to, frame, turn);
}

outcome make_drawable(converter *to, AVFrame *frame, tripod_frame *canvas) {
    forget_logged_error();
    int error = bring_to_host(frame);
    if (error < 0 || (error = convert_frame(to, frame)) < 0 || (error = av_frame_make_writable(frame)) < 0)
        return fail(TRIPOD_FAILED, "cannot draw on a frame: %s", ffmpeg_cause(error));
    *canvas = view_as_frame(frame);
    return DONE;
}

void close_converter(converter *to) {
    avfilter_graph_free(&to->graph);
    *to->description = 0;
}

#include "media/input.h"

#include "media/converter.h"
#include "media/source.h"

#include <libavutil/threadmessage.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
    FRAMES_AHEAD = 4,
    ASSUMED_RATE = 25,
    JITTER_FRAMES = 4, /* A clock that goes back further than this was reset. */
};

struct input {
    const char *name;
    input_options options;
    double rate;
    AVThreadMessageQueue *queue;
    pthread_t thread;
    bool has_thread;
    AVFrame *handed_out;

    /* The decoding thread's, once it runs. */
    source from;
    converter upright;
    int64_t seen, taken;
    double time_s, clock_s, clock_origin_s; /* The last frame's time, its timestamp, and the timestamp of time 0. */
    double trouble_s, decode_s;
};

const option *input_option_table(input_options *options) {
    *options = (input_options){
        .end_s = INFINITY,
        .formats = frame_formats,
        .table = {
            {"--fps", "RATE", "frames a second of an input without times (default 25)", read_number, &options->fps,
             1e-6, .high = 1e6},
            {"--start", "T", "skip what comes before this time", read_duration, .target = &options->start_s},
            {"--end", "T", "stop at this time", read_duration, .target = &options->end_s},
            {"--frames", "N", "stop after this many frames", read_int, &options->frames, 1, .high = INT32_MAX},
        }};
    return options->table;
}

/* Follows the timestamps, but carries on from the last frame where the clock is reset or missing. */
static double time_of(input *in, int64_t pts) {
    const double period = 1 / in->rate;
    if (!in->from.has_times)
        return (double)(in->seen + in->from.lost) * period;
    const double expected = in->seen ? in->time_s + period : 0;
    if (pts == AV_NOPTS_VALUE)
        return expected;
    const double clock = (double)pts / 1e6;
    if (isnan(in->clock_s) || clock < in->clock_s - JITTER_FRAMES * period)
        in->clock_origin_s = clock - expected;
    in->clock_s = clock;
    return fmax(round((clock - in->clock_origin_s) * 1e6) / 1e6, in->time_s);
}

static double share_done(const input *in) {
    const input_options *options = &in->options;
    const double length_s = in->from.duration_s > 0 ? in->from.duration_s : (double)in->from.length / in->rate;
    const double end_s = fmin(options->end_s, length_s > 0 ? length_s : INFINITY);
    const double by_time = isfinite(end_s) ? (in->time_s - options->start_s) / (end_s - options->start_s) : -1;
    return options->frames ? fmax(by_time, (double)in->taken / options->frames) : by_time;
}

static bool decode_into(input *in, AVFrame *picture) {
    const double slack_s = 1e-7;
    while (!interrupted() && (!in->options.frames || in->taken < in->options.frames)) {
        const bool more = in->from.read(&in->from, picture);
        if (*in->from.trouble && isnan(in->trouble_s))
            in->trouble_s = in->time_s;
        if (!more)
            break;
        in->time_s = time_of(in, picture->pts);
        in->seen++;
        if (in->time_s >= in->options.end_s - slack_s)
            break;
        if (in->time_s < in->options.start_s - slack_s) {
            av_frame_unref(picture);
            continue;
        }
        if (in->options.keeps_sizes)
            in->upright.width = 0;
        forget_ffmpeg_error();
        const int error = convert_frame(&in->upright, picture);
        return error >= 0 || note_trouble(&in->from, "a frame cannot be converted (%s)", ffmpeg_cause(error));
    }
    return false;
}

static bool decode_one(input *in) {
    const double started = seconds_now();
    AVFrame *picture = av_frame_alloc();
    const bool decoded = picture ? decode_into(in, picture) : note_trouble(&in->from, "out of memory");
    in->decode_s += seconds_now() - started;
    in->taken += decoded;
    input_frame frame = {picture, in->seen, in->time_s, share_done(in)};
    if (decoded && av_thread_message_queue_send(in->queue, &frame, 0) >= 0)
        return true;
    av_frame_free(&picture);
    return false;
}

static void *decode_all(void *arg) {
    input *in = arg;
    while (decode_one(in))
        continue;
    av_thread_message_queue_set_err_recv(in->queue, AVERROR_EOF);
    return NULL;
}

static void drop_frame(void *message) { av_frame_free(&((input_frame *)message)->picture); }

static outcome start_input(input *in) {
    if (in->options.end_s <= in->options.start_s)
        return FAIL(WRONG_USAGE, "--end is %g s, which is not after --start", in->options.end_s);
    if (av_thread_message_queue_alloc(&in->queue, FRAMES_AHEAD, sizeof(input_frame)) < 0)
        return OUT_OF_MEMORY();
    av_thread_message_queue_set_free_func(in->queue, drop_frame);

    const bool opened = open_source(&in->from, in->name);
    in->rate = in->options.fps > 0 && !in->from.has_times ? in->options.fps
               : in->from.rate > 0                        ? in->from.rate
                                                          : ASSUMED_RATE;
    if (!opened || !decode_one(in)) {
        if (interrupted())
            return FAIL(INTERRUPTED, "interrupted");
        if (in->seen && !*in->from.trouble)
            return FAIL(WRONG_USAGE, "%s has no frame from --start on; the last one seen is at %.3f s", in->name,
                        in->time_s);
        return FAIL(UNREADABLE, "cannot read %s: %s", in->name,
                    *in->from.trouble ? in->from.trouble : "it holds no frames");
    }
    if (in->options.fps > 0 && in->from.has_times)
        say("%s has times of its own, so --fps does not apply to it", in->name);
    const int error = pthread_create(&in->thread, NULL, decode_all, in);
    in->has_thread = !error;
    return error ? FAIL(FAILED, "cannot start a thread: %s", strerror(error)) : DONE;
}

static void free_input(input *in) {
    av_thread_message_queue_free(&in->queue);
    av_frame_free(&in->handed_out);
    close_converter(&in->upright);
    close_source(&in->from);
    free(in);
}

outcome open_input(const char *name, const input_options *options, input **out) {
    input *in = malloc(sizeof *in);
    if (!in)
        return OUT_OF_MEMORY();
    *in = (input){.name = name,
                  .options = *options,
                  .from.threads = options->threads,
                  .upright = {.formats = options->formats, .width = options->size[0], .height = options->size[1]},
                  .clock_s = NAN,
                  .trouble_s = NAN};
    const outcome result = start_input(in);
    if (result != DONE)
        free_input(in);
    *out = result == DONE ? in : NULL;
    return result;
}

bool read_input(input *in, input_frame *frame) {
    /* The first frame is always given, so that even an instant Ctrl-C leaves whole results. */
    if (in->handed_out && interrupted())
        return false;
    av_frame_free(&in->handed_out);
    if (av_thread_message_queue_recv(in->queue, frame, 0) < 0)
        return false;
    in->handed_out = frame->picture;
    return true;
}

double input_rate(const input *in) { return in->rate; }

outcome close_input(input *in, double *decode_s) {
    av_thread_message_queue_set_err_send(in->queue, AVERROR_EXIT);
    if (in->has_thread)
        pthread_join(in->thread, NULL);
    if (decode_s)
        *decode_s = in->decode_s;
    outcome result = DONE;
    if (interrupted())
        result = FAIL(INTERRUPTED, "interrupted; the results cover the part of %s that was read", in->name);
    else if (*in->from.trouble)
        result =
            FAIL(PARTLY_READ, "%s was only partly read: near %.1f s, %s; the results cover the frames up to %.1f s",
                 in->name, isnan(in->trouble_s) ? in->time_s : in->trouble_s, in->from.trouble, in->time_s);
    free_input(in);
    return result;
}

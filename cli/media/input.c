/* The thread that reads ahead, and what it says of how the reading went. */
#include "media/reader.h"

#include <libavutil/threadmessage.h>
#include <libavutil/time.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { FRAMES_AHEAD = 4, LIVE_FRAMES_AHEAD = 8 };

struct input {
    const char *name;
    reader reading; /* The thread's, once that runs. */
    double rate;
    bool is_live, has_thread, has_handed_out;
    AVThreadMessageQueue *queue;
    pthread_t thread;
    input_frame handed_out;
    int dropped;
};

const option *input_option_table(input_options *options) {
    *options = (input_options){
        .end_s = INFINITY,
        .timeout_s = 10,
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

static void free_frame(void *message) {
    input_frame *frame = message;
    av_frame_free(&frame->picture);
    free_packets(&frame->packets);
}

/* A live frame waits for half of its time, so that a backlog is worked off at twice the camera's rate. */
static int send_frame(input *in, input_frame *frame) {
    if (!in->is_live || !frame->picture)
        return av_thread_message_queue_send(in->queue, frame, 0);
    const double until_s = seconds_now() + 0.5 / in->reading.rate;
    int error;
    while ((error = av_thread_message_queue_send(in->queue, frame, AV_THREAD_MESSAGE_NONBLOCK)) == AVERROR(EAGAIN) &&
           seconds_now() < until_s)
        av_usleep(1000);
    return error;
}

/* A dropped frame's packets go with the next. */
static bool pass_on(input *in, input_frame *frame) {
    frame->packets = in->reading.packets;
    frame->dropped = in->dropped;
    const int error = send_frame(in, frame);
    if (error < 0)
        av_frame_free(&frame->picture);
    else
        in->reading.packets = (packet_list){0};
    in->dropped = error < 0 ? in->dropped + 1 : 0;
    return error >= 0 || error == AVERROR(EAGAIN);
}

static void *read_all(void *arg) {
    input *in = arg;
    for (input_frame frame; read_next(&in->reading, &frame) && pass_on(in, &frame);)
        continue;
    if (in->dropped && in->reading.options.reports_gaps)
        pass_on(in, &(input_frame){0});
    av_thread_message_queue_set_err_recv(in->queue, AVERROR_EOF);
    return NULL;
}

static outcome explain_no_frame(const reader *in) {
    if (interrupted())
        return FAIL(INTERRUPTED, "interrupted");
    if (in->seen && !*in->trouble)
        return FAIL(WRONG_USAGE, "%s has no frame from --start on; the last one seen is at %.3f s", *in->names,
                    in->time_s);
    return FAIL(UNREADABLE, "cannot read %s: %s", *in->names, *in->trouble ? in->trouble : "it holds no frames");
}

static outcome start_input(input *in) {
    reader *reading = &in->reading;
    const input_options *options = &reading->options;
    if (options->end_s <= options->start_s)
        return FAIL(WRONG_USAGE, "--end is %g s, which is not after --start", options->end_s);
    input_frame first;
    start_reading(reading);
    if (!read_next(reading, &first))
        return explain_no_frame(reading);
    in->rate = reading->rate;
    in->is_live = reading->is_live;
    if (av_thread_message_queue_alloc(&in->queue, in->is_live ? LIVE_FRAMES_AHEAD : FRAMES_AHEAD, sizeof first) < 0) {
        free_frame(&first);
        return OUT_OF_MEMORY();
    }
    av_thread_message_queue_set_free_func(in->queue, free_frame);
    const bool has_packets = reading->packets.count;
    pass_on(in, &first);
    if (options->keeps_packets && !has_packets)
        return FAIL(WRONG_USAGE, "--clips cuts a video without encoding it again, and %s is not one", *reading->names);
    if (options->fps > 0 && reading->from.has_times)
        say("%s has times of its own, so --fps does not apply to it", *reading->names);
    const int error = pthread_create(&in->thread, NULL, read_all, in);
    in->has_thread = !error;
    return error ? FAIL(FAILED, "cannot start a thread: %s", strerror(error)) : DONE;
}

static void free_input(input *in) {
    av_thread_message_queue_free(&in->queue);
    free_frame(&in->handed_out);
    stop_reading(&in->reading);
    free(in);
}

outcome open_inputs(const char *const *names, int count, const input_options *options, input **out) {
    input *in = calloc(1, sizeof *in);
    if (!in)
        return OUT_OF_MEMORY();
    in->name = *names;
    in->reading.names = count == 1 ? &in->name : names;
    in->reading.count = count;
    in->reading.options = *options;
    const outcome result = start_input(in);
    if (result != DONE)
        free_input(in);
    *out = result == DONE ? in : NULL;
    return result;
}

outcome open_input(const char *name, const input_options *options, input **out) {
    return open_inputs(&name, 1, options, out);
}

bool read_input(input *in, input_frame **frame) {
    /* The first frame is always given, so that even an instant Ctrl-C leaves whole results. */
    if (in->has_handed_out && interrupted())
        return false;
    free_frame(&in->handed_out);
    in->has_handed_out = true;
    *frame = &in->handed_out;
    return av_thread_message_queue_recv(in->queue, *frame, 0) >= 0;
}

double input_rate(const input *in) { return in->rate; }

bool input_is_live(const input *in) { return in->is_live; }

outcome close_input(input *in, double *decode_s) {
    const reader *reading = &in->reading;
    in->reading.stop = true;
    av_thread_message_queue_set_err_send(in->queue, AVERROR_EXIT);
    if (in->has_thread)
        pthread_join(in->thread, NULL);
    if (decode_s)
        *decode_s = reading->decode_s;
    outcome result = DONE;
    if (interrupted())
        result = FAIL(INTERRUPTED, "interrupted; the results cover the part of %s that was read", in->name);
    else if (*reading->trouble)
        result =
            FAIL(PARTLY_READ, "%s was only partly read: near %.1f s, %s; the results cover the frames up to %.1f s",
                 reading->troubled_name ? reading->troubled_name : in->name, reading->trouble_s, reading->trouble,
                 reading->time_s);
    free_input(in);
    return result;
}

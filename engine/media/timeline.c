#include "media/timeline.h"

#include "base/clock.h"
#include "base/secrets.h"
#include "media/frame_view.h"

#include <libavcodec/avcodec.h>
#include <libavutil/avstring.h>
#include <libavutil/time.h>
#include <math.h>
#include <string.h>

enum {
    ASSUMED_RATE = 25,
    JITTER_FRAMES = 4, /* A clock that goes back further than this was reset. */
};
static const double first_retry_s = 0.25, longest_retry_s = 15;
/* A live input's times follow the wall clock again once they are this far from it. So do a packet's its frame's. */
static const double most_drift_s = 5;

void start_timeline(timeline *in, const char *const *names, int count, const input_options *options) {
    *in = (timeline){names, count, *options, .is_live = options->is_live || is_camera(*names)};
    in->upright =
        (converter){.formats = list_formats(options->formats), .width = options->size[0], .height = options->size[1]};
    in->upright.range = (levels){*names, .warnings = options->warnings};
    in->clock_origin = in->packet_s = NAN;
    in->began_s = seconds_now();
    in->rate = ASSUMED_RATE;
}

void close_timeline(timeline *in) {
    close_source(&in->from);
    close_converter(&in->upright);
    free_packets(&in->packets);
}

static bool goes_by_arrival(const timeline *in) { return in->is_live && !in->from.has_times && in->options.fps <= 0; }

/* Follows the timestamps, but carries on from the last frame where the clock is reset or missing. */
static double time_of(timeline *in, int64_t pts) {
    const double period = 1 / in->rate, waited_s = seconds_now() - in->arrived_s;
    const bool is_first = in->seen == in->seen_before, has_waited = goes_by_arrival(in) || (in->is_live && is_first);
    const double expected = !in->seen ? 0 : in->time_s + (has_waited ? waited_s : period);
    in->start_s = is_first ? expected : in->start_s;
    if (!in->from.has_times && !goes_by_arrival(in))
        return in->start_s + (double)(in->seen - in->seen_before + in->from.lost) * period;
    if (pts == AV_NOPTS_VALUE || goes_by_arrival(in))
        return expected;
    const double pts_s = (double)pts / 1e6;
    const bool has_leapt = in->is_live && pts_s - in->pts_s > waited_s + most_drift_s;
    if (isnan(in->pts_s) || pts_s < in->pts_s - JITTER_FRAMES * period || has_leapt)
        in->pts_origin_s = pts_s - expected;
    in->pts_s = pts_s;
    return fmax(round((pts_s - in->pts_origin_s) * 1e6) / 1e6, in->time_s);
}

/* Moves the packets from `first` on from their source's clock to the frames'. */
static void time_packets(timeline *in, size_t first) {
    for (size_t i = first; i < in->packets.count; i++) {
        AVPacket *packet = in->packets.items[i];
        const double next_s = goes_by_arrival(in) || isnan(in->packet_s) ? in->time_s : in->packet_s + 1 / in->rate;
        const int64_t dts = packet->dts != AV_NOPTS_VALUE ? packet->dts : packet->pts;
        const bool has_time = in->from.has_times && dts != AV_NOPTS_VALUE;
        const double own_s = (double)dts / 1e6 - in->pts_origin_s;
        const double delay_s =
            has_time && packet->pts != AV_NOPTS_VALUE ? ((double)packet->pts - (double)dts) / 1e6 : 0;
        const bool is_usable = has_time && own_s > in->time_s - most_drift_s - JITTER_FRAMES / in->rate;
        in->packet_s = !is_usable ? next_s : packet->dts == AV_NOPTS_VALUE ? fmin(own_s, next_s) : own_s;
        packet->pts = llround(1e6 * (is_usable ? own_s + delay_s : next_s));
        packet->dts = llround(1e6 * in->packet_s);
    }
}

static double share_done(const timeline *in) {
    const input_options *options = &in->options;
    const double length_s = in->from.duration_s > 0 ? in->from.duration_s : (double)in->from.length / in->rate;
    if (in->count > 1 && length_s > 0)
        return (in->index + (in->time_s - in->start_s) / length_s) / in->count;
    const double end_s = fmin(options->end_s, length_s > 0 ? length_s : INFINITY);
    const double by_time = isfinite(end_s) ? (in->time_s - options->start_s) / (end_s - options->start_s) : -1;
    return options->frames ? fmax(by_time, (double)in->taken / options->frames) : by_time;
}

static void keep_trouble(timeline *in) {
    if (*in->trouble || !*in->from.trouble)
        return;
    av_strlcpy(in->trouble, in->from.trouble, sizeof in->trouble);
    in->troubled_name = in->names[in->index];
    in->trouble_s = in->time_s;
}

static bool open_next(timeline *in) {
    const input_options *options = &in->options;
    in->from = (source){.threads = options->threads,
                        .timeout_s = options->timeout_s,
                        .stop = options->stop,
                        .gpu = options->gpu,
                        .packets = options->keeps_packets ? &in->packets : NULL,
                        .is_live = in->seen ? in->is_live : options->is_live};
    in->seen_before = in->seen;
    in->pts_s = in->packet_s = NAN;
    if (!open_source(&in->from, in->names[in->index]))
        return false;
    in->rate = options->fps > 0 && !in->from.has_times ? options->fps
               : in->from.rate > 0                     ? in->from.rate
                                                       : ASSUMED_RATE;
    if (!in->seen) {
        in->is_live = in->from.is_live;
        in->clock_origin = in->from.recorded_at > 0 ? in->from.recorded_at : NAN;
    }
    return true;
}

static bool has_time_left(const timeline *in) {
    const double now_s = in->seen ? in->time_s + seconds_now() - in->arrived_s : seconds_now() - in->began_s;
    return !must_stop(in->options.stop) && now_s < in->options.end_s;
}

static void wait_to_retry(timeline *in) {
    for (const double until_s = seconds_now() + in->retry_s; seconds_now() < until_s && has_time_left(in);)
        av_usleep(20000);
    in->retry_s = fmin(2 * in->retry_s + first_retry_s, longest_retry_s);
    in->has_ended = !has_time_left(in);
}

/* Goes on to the next recording, or to another attempt at the camera. True if that starts a gap. */
static bool end_source(timeline *in) {
    const char *name = in->names[in->index];
    const bool was_there = !*in->gap_cause,
               retries = in->is_live && is_camera(name) && (in->seen || !in->from.was_denied);
    close_source(&in->from);
    if (retries && !in->seen)
        av_strlcpy(in->trouble, in->from.trouble, sizeof in->trouble);
    if (!retries || must_stop(in->options.stop)) {
        keep_trouble(in);
        in->has_ended = must_stop(in->options.stop) || in->index + 1 == in->count;
        in->index += !in->has_ended;
        return false;
    }
    if (was_there) {
        av_strlcpy(in->gap_cause, *in->from.trouble ? in->from.trouble : "the stream ended", sizeof in->gap_cause);
        hide_secrets(in->gap_cause);
        send_warning(in->options.warnings, "%s: %s; trying again until it is %s", name, in->gap_cause,
                     in->seen ? "back" : "there");
    }
    return was_there && in->seen;
}

static void count_frame(timeline *in, const AVFrame *picture, input_frame *frame) {
    const double last_s = in->time_s;
    in->time_s = time_of(in, picture->pts);
    /* The frames that a decoder still held when its camera fell silent arrived long ago. */
    const bool has_just_arrived = !*in->from.trouble || !in->seen;
    in->arrived_s = has_just_arrived ? seconds_now() : in->arrived_s;
    if (in->is_live && has_just_arrived && !(fabs(clock_now() - in->clock_origin - in->time_s) < most_drift_s))
        in->clock_origin = clock_now() - in->time_s;
    if (in->time_s - in->start_s > longest_retry_s)
        in->retry_s = 0;
    if (*in->gap_cause) {
        frame->waited_s = in->seen ? in->time_s - last_s : in->arrived_s - in->began_s;
        send_warning(in->options.warnings, "%s is %s, after %.1f s", in->names[in->index], in->seen ? "back" : "there",
                     frame->waited_s);
        av_strlcpy(frame->gap_cause, in->gap_cause, sizeof frame->gap_cause);
        *in->gap_cause = *in->trouble = 0;
    }
    in->seen++;
}

static bool convert(timeline *in, AVFrame *picture) {
    if (picture->hw_frames_ctx)
        return true;
    if (in->options.keeps_sizes)
        in->upright.width = 0;
    forget_logged_error();
    const int error = convert_frame(&in->upright, picture);
    return error >= 0 || note_trouble(&in->from, "a frame cannot be converted (%s)", ffmpeg_cause(error));
}

typedef enum step { GOT_FRAME, GOT_GAP, GOT_NOTHING } step;

static step take_step(timeline *in, AVFrame *picture, input_frame *frame) {
    const double slack_s = 1e-7, started_s = seconds_now();
    if (!in->from.close && *in->gap_cause)
        wait_to_retry(in);
    if (in->has_ended)
        return GOT_NOTHING;
    const size_t timed = in->packets.count;
    const bool has_read = (in->from.close || open_next(in)) && in->from.read(&in->from, picture);
    if (has_read && !in->is_live)
        keep_trouble(in);
    if (has_read)
        count_frame(in, picture, frame);
    time_packets(in, timed);
    in->has_ended = has_read && in->time_s >= in->options.end_s - slack_s;
    if (has_read && (in->has_ended || in->time_s < in->options.start_s - slack_s)) {
        drop_packets_before(&in->packets, fmin(in->time_s, in->options.start_s) - 60);
        return GOT_NOTHING;
    }
    const bool is_ready = has_read && convert(in, picture);
    in->decode_s += seconds_now() - started_s;
    return is_ready ? GOT_FRAME : end_source(in) ? GOT_GAP : GOT_NOTHING;
}

bool read_timeline(timeline *in, input_frame *frame) {
    AVFrame *picture = av_frame_alloc();
    *frame = (input_frame){0};
    if (!picture) {
        note_trouble(&in->from, "out of memory");
        keep_trouble(in);
    }
    while (picture && !in->has_ended && !must_stop(in->options.stop) &&
           (!in->options.frames || in->taken < in->options.frames)) {
        const step got = take_step(in, picture, frame);
        if (got == GOT_GAP && in->options.reports_gaps && in->taken) {
            av_strlcpy(frame->gap_cause, in->gap_cause, sizeof frame->gap_cause);
            av_frame_free(&picture);
            return true;
        }
        if (got == GOT_FRAME) {
            in->taken++;
            frame->picture = picture;
            frame->number = in->seen;
            frame->time_s = in->time_s;
            frame->rate = in->rate;
            frame->is_live = in->is_live;
            frame->share = share_done(in);
            frame->clock = in->clock_origin + in->time_s;
            return true;
        }
        av_frame_unref(picture);
    }
    av_frame_free(&picture);
    return false;
}

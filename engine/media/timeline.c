#include "media/timeline.h"

#include "base/clock.h"
#include "base/dates.h"
#include "base/secrets.h"
#include "media/frame_view.h"
#include "media/timestamps.h"

#include <libavcodec/avcodec.h>
#include <libavutil/avstring.h>
#include <libavutil/common.h>
#include <math.h>
#include <string.h>

enum {
    ASSUMED_RATE = 25,
    SNAPSHOT_RATE = 5,
    HELD_FRAMES = 32, /* The most that a demuxer and a decoder hold back. */
};
static const double slack_s = 1e-7;

void start_timeline(timeline *in, const char *const *names, int count, const input_options *options) {
    *in = (timeline){names, count, *options, .is_live = may_be_live_input(*names, options)};
    in->tls_ca = as_path(options->tls_ca ? options->tls_ca : "");
    in->options.tls_ca = options->tls_ca ? in->tls_ca.text : NULL;
    in->upright =
        (converter){.formats = list_formats(options->formats), .width = options->size[0], .height = options->size[1]};
    in->clock_origin = NAN;
    in->began_s = seconds_now();
    in->rate = ASSUMED_RATE;
}

void close_timeline(timeline *in) {
    close_source(&in->from);
    close_converter(&in->upright);
    free_packets(&in->packets);
    free_packets(&in->arriving.waiting);
}

static bool goes_by_arrival(const timeline *in) { return in->is_live && !in->from.has_times && in->options.fps <= 0; }

/* Timestamps that leap, and later return to where they would have been, were damaged. True if this is such a return. */
static bool ends_leap(timeline *in, double pts_s) {
    const double period = 1 / in->rate, back_s = in->leap.pts_s + (double)(in->seen - in->leap.seen + 1) * period;
    if (in->is_live || !(fabs(pts_s - in->pts_s) > fmax(2, JITTER_FRAMES * period)))
        return false;
    const bool has_returned = fabs(pts_s - back_s) < 1;
    if (has_returned && pts_s < in->pts_s)
        note_trouble(&in->from, "its timestamps are damaged, so the later times are %.1f s late",
                     in->pts_s + period - pts_s);
    in->leap.pts_s = has_returned ? NAN : in->pts_s;
    in->leap.seen = in->seen;
    return has_returned;
}

/* By seconds_now. A connection's first frame came long before probing let it through. */
static double arrival_of(const timeline *in, int64_t pts) {
    const source *from = &in->from;
    if (in->seen != in->seen_before || !from->has_times || !from->first_packet_s)
        return seconds_now();
    /* RTSP's very first packet has no timestamp, or one that FFmpeg 4.4 has made up. */
    const bool came_first = from->packet_number == 1 || pts == AV_NOPTS_VALUE;
    const double due_s = came_first ? 0 : from->packet_origin_s + (double)pts / 1e6;
    return av_clipd(due_s, from->first_packet_s, seconds_now());
}

/* Follows the timestamps, but carries on from the last frame where the clock is reset or missing. */
static double time_of(timeline *in, int64_t pts, double arrived_s) {
    const double period = 1 / in->rate, waited_s = arrived_s - in->arrived_s;
    const bool is_first = in->seen == in->seen_before, ends_gap = *in->gap_cause;
    const bool has_waited = goes_by_arrival(in) || (in->is_live && is_first) || ends_gap;
    const double expected = !in->seen ? 0 : in->time_s + (has_waited ? waited_s : period);
    in->start_s = is_first ? expected : in->start_s + (ends_gap ? waited_s - period : 0);
    if (!in->from.has_times && !goes_by_arrival(in))
        return in->start_s + (double)(in->seen - in->seen_before + in->from.lost) * period;
    if (pts == AV_NOPTS_VALUE || goes_by_arrival(in))
        return expected;
    const double pts_s = (double)pts / 1e6;
    /* After a pipe's gap come the frames that were held back. The leap that follows them is counted already. */
    const bool follows_gap = in->seen_at_gap > in->seen_before && in->seen < in->seen_at_gap + HELD_FRAMES;
    const double leap_s = follows_gap ? fmin(most_drift_s, in->options.timeout_s / 2) : most_drift_s;
    const bool has_leapt = in->is_live && pts_s - in->pts_s > waited_s + leap_s;
    if (ends_leap(in, pts_s) || isnan(in->pts_s) || ends_gap || pts_s < in->pts_s - JITTER_FRAMES * period || has_leapt)
        in->pts_origin_s = pts_s - expected;
    in->pts_s = pts_s;
    return fmax(round((pts_s - in->pts_origin_s) * 1e6) / 1e6, in->time_s);
}

static void release_packets(timeline *in, bool is_end) {
    const frame_clock frames = {in->time_s, in->from.has_times ? in->pts_origin_s : NAN, 1 / in->rate,
                                goes_by_arrival(in), in->from.reordering};
    if (!time_packets(&in->arriving, frames, is_end, &in->packets))
        note_trouble(&in->from, "out of memory");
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

static void start_gap(timeline *in, const char *cause) {
    if (*in->gap_cause)
        return;
    av_strlcpy(in->gap_cause, cause, sizeof in->gap_cause);
    hide_secrets(in->gap_cause);
    in->seen_at_gap = in->seen;
    const char *name = in->names[in->index];
    send_warning(in->options.warnings, "%s: %s; %s until it is %s", name, in->gap_cause,
                 is_camera(name) ? "trying again" : "waiting", in->seen ? "back" : "there");
    if (in->on_gap && in->taken) {
        release_packets(in, true);
        in->on_gap(in->user, in->gap_cause);
    }
}

static void note_silence(void *arg) {
    timeline *in = arg;
    char cause[64];
    snprintf(cause, sizeof cause, "no frame came for %g s", in->options.timeout_s);
    start_gap(in, cause);
}

static void warn_of_tls(timeline *in) {
    if (in->from.is_unverified && !in->has_warned_of_tls)
        send_warning(in->options.warnings, "%s: its certificate is not verified; --tls-verify or --tls-ca does that",
                     in->names[in->index]);
    in->has_warned_of_tls |= in->from.is_unverified;
}

static bool open_next(timeline *in) {
    const input_options *options = &in->options;
    in->from = (source){.threads = options->threads,
                        .timeout_s = options->timeout_s,
                        .stop = options->stop,
                        .gpu = options->gpu,
                        .packets = options->keeps_packets ? &in->arriving.waiting : NULL,
                        .is_live = in->seen ? in->is_live : options->is_live,
                        .options = options,
                        .repeats = &in->repeats,
                        .on_silence = note_silence,
                        .user = in};
    in->opened_s = seconds_now();
    in->seen_before = in->seen;
    in->time_before_s = in->time_s;
    in->pts_s = in->leap.pts_s = NAN;
    free_packets(&in->arriving.waiting);
    in->arriving = (packet_clock){0};
    if (!open_source(&in->from, in->names[in->index]))
        return false;
    if (options->takes_time_from_name)
        in->from.recorded_at = date_in_name(in->names[in->index]).unix_time;
    in->rate = options->fps > 0 && !in->from.has_times ? options->fps
               : in->from.rate > 0                     ? in->from.rate
                                                       : ASSUMED_RATE;
    if (in->from.lacks_sound && !in->has_warned_of_sound)
        send_warning(options->warnings, "%s has no sound that a clip can hold", in->names[in->index]);
    in->has_warned_of_sound |= in->from.lacks_sound;
    if (!in->seen) {
        in->is_live = in->from.is_live;
        report_kind(options, in->is_live ? IS_LIVE : IS_RECORDING);
        in->clock_origin = in->from.recorded_at > 0 ? in->from.recorded_at : NAN;
    }
    return true;
}

static void wait_to_reopen(timeline *in) {
    const double end_s = in->options.end_s + (in->seen ? in->arrived_s - in->time_s : in->began_s);
    pause_until(fmin(in->reopen_s, end_s), in->options.stop);
    in->has_ended = must_stop(in->options.stop) || seconds_now() >= end_s;
}

/* Until its first frame, a URL may be a camera that is away, or a recording that will never come. */
static bool is_worth_retrying(const timeline *in, const char *name) {
    const input_scheduler *others = &in->options.scheduler;
    if (!in->is_live || !is_camera(name) || (!in->seen && in->from.refusal == DENIED))
        return false;
    if (in->seen || in->options.is_live || !is_http(name))
        return true;
    /* Any two of these signs make it a recording. */
    const bool is_among_recordings = others->is_among_recordings && others->is_among_recordings(others->user);
    return (in->from.refusal == NOT_THERE) + names_a_download(name) + is_among_recordings < 2;
}

/* Goes on to the next recording, to a camera's next snapshot, or to another attempt at it. */
static void end_source(timeline *in) {
    const char *name = in->names[in->index];
    const bool retries = is_worth_retrying(in, name);
    close_source(&in->from);
    if (!retries && !in->seen && *in->gap_cause)
        *in->trouble = 0;
    if (retries && !in->seen)
        av_strlcpy(in->trouble, in->from.trouble, sizeof in->trouble);
    if (!retries || must_stop(in->options.stop)) {
        keep_trouble(in);
        in->has_ended = must_stop(in->options.stop) || in->index + 1 == in->count;
        in->index += !in->has_ended;
    } else if (is_http(name) && !in->from.has_times && in->seen == in->seen_before + 1 && !*in->from.trouble) {
        in->reopen_s = in->opened_s + 1 / (in->options.fps > 0 ? in->options.fps : SNAPSHOT_RATE);
        in->retry_s = 0;
    } else {
        report_kind(&in->options, MAY_BE_LIVE);
        start_gap(in, *in->from.trouble ? in->from.trouble : "the stream ended");
        in->reopen_s = seconds_now() + in->retry_s;
        in->retry_s = next_retry_s(in->retry_s);
    }
}

/* Joined recordings may have pauses between them. Their metadata has only whole seconds. */
static void follow_recording_time(timeline *in) {
    const double pause_s = in->from.recorded_at > 0 ? in->from.recorded_at - in->clock_origin - in->time_s : 0;
    if (pause_s > 2)
        in->clock_origin += pause_s;
    if (pause_s < -2 && !in->has_warned_of_clock)
        send_warning(in->options.warnings,
                     "%s says that it began %.0f s before the end of the recording before it, which is ignored",
                     in->names[in->index], -pause_s);
    in->has_warned_of_clock |= pause_s < -2;
}

static void count_frame(timeline *in, int64_t pts, input_frame *frame) {
    const double last_s = in->time_s, arrived_s = arrival_of(in, pts);
    in->time_s = time_of(in, pts, arrived_s);
    if (!in->is_live && in->seen && in->seen == in->seen_before)
        follow_recording_time(in);
    /* The frames that a decoder still held when its camera fell silent arrived long ago. */
    const bool has_just_arrived = !*in->from.trouble || !in->seen;
    in->arrived_s = has_just_arrived ? arrived_s : in->arrived_s;
    if (in->is_live && has_just_arrived) {
        note_arrival(&in->wall, arrived_s, in->time_s, in->from.burst_s);
        note_delay(&in->arrivals, in->time_s, in->from.burst_s);
    }
    if (in->is_live)
        in->clock_origin = unix_origin(&in->wall);
    if (in->time_s - in->start_s > longest_retry_s)
        in->retry_s = 0;
    if (*in->gap_cause) {
        frame->waited_s = in->seen ? in->time_s - last_s : in->arrived_s - in->began_s;
        send_warning(in->options.warnings, "%s is %s, after %.1f s", in->names[in->index], in->seen ? "back" : "there",
                     frame->waited_s);
        av_strlcpy(frame->gap_cause, in->gap_cause, sizeof frame->gap_cause);
        *in->gap_cause = *in->trouble = 0;
    }
    note_shown(&in->arriving, in->from.packet_number, in->time_s);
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

static void skip_to_start(timeline *in) {
    const double until_s = in->options.start_s - in->options.packet_lead_s;
    if (in->from.skip && !in->decodes_all && until_s > in->time_s + 1 && until_s + in->pts_origin_s < 1e12)
        in->seen += in->from.skip(&in->from, (int64_t)(1e6 * (until_s + in->pts_origin_s)));
}

/* Goes back to the start of the source in hand. */
static void start_over(timeline *in) {
    close_source(&in->from);
    free_packets(&in->packets);
    in->decodes_all = true;
    in->seen = in->seen_before;
    in->time_s = in->seen ? in->time_before_s : 0;
}

/* True if that gave a frame. */
static bool take_step(timeline *in, AVFrame *picture, input_frame *frame) {
    if (!in->from.close && in->reopen_s > 0)
        wait_to_reopen(in);
    if (in->has_ended)
        return false;
    const double started_s = seconds_now();
    const bool has_read = (in->from.close || open_next(in)) && in->from.read(&in->from, picture);
    if (!has_read && in->from.has_lost_place) {
        start_over(in);
        return false;
    }
    warn_of_tls(in);
    if (has_read && !in->is_live)
        keep_trouble(in);
    if (has_read)
        count_frame(in, picture->pts, frame);
    release_packets(in, !has_read);
    in->has_ended = has_read && in->time_s >= in->options.end_s - slack_s;
    if (has_read && (in->has_ended || in->time_s < in->options.start_s - slack_s)) {
        drop_packets_before(&in->packets, fmin(in->time_s, in->options.start_s) - 60);
        if (!in->has_ended)
            skip_to_start(in);
        in->decode_s += seconds_now() - started_s;
        return false;
    }
    const bool is_ready = has_read && convert(in, picture);
    in->decode_s += seconds_now() - started_s;
    if (!is_ready)
        end_source(in);
    return is_ready;
}

static void describe_frame(const timeline *in, input_frame *frame) {
    frame->number = in->seen;
    frame->time_s = in->time_s;
    frame->rate = in->rate;
    frame->is_live = in->is_live;
    frame->can_skim = in->from.glimpse;
    frame->share = share_done(in);
    frame->clock = in->clock_origin + in->time_s;
    frame->due_s = in->arrivals.origin_s + in->time_s;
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
        if (take_step(in, picture, frame)) {
            in->taken++;
            frame->picture = picture;
            describe_frame(in, frame);
            return true;
        }
        av_frame_unref(picture);
    }
    av_frame_free(&picture);
    return false;
}

static double time_of_glimpse(const timeline *in, int64_t between) {
    return in->from.has_times && in->glimpsed_pts != AV_NOPTS_VALUE ? (double)in->glimpsed_pts / 1e6 - in->pts_origin_s
                                                                    : in->time_s + (double)(between + 1) / in->rate;
}

bool glimpse_timeline(timeline *in, input_frame *frame) {
    const double started_s = seconds_now();
    *frame = (input_frame){.picture = in->from.close ? av_frame_alloc() : NULL, .is_glimpse = true};
    bool has_frame = frame->picture && in->from.glimpse && !must_stop(in->options.stop) &&
                     in->from.glimpse(&in->from, frame->picture, &frame->skipped);
    if (has_frame) {
        in->glimpsed_pts = frame->picture->pts;
        frame->time_s = time_of_glimpse(in, frame->skipped);
        /* The last frame is always analysed, so that whatever is still in view ends there. */
        has_frame = frame->time_s > in->time_s && frame->time_s + 2 / in->rate < in->options.end_s &&
                    (!in->options.frames || in->taken + frame->skipped + 1 < in->options.frames) &&
                    convert(in, frame->picture);
    }
    if (!has_frame)
        av_frame_free(&frame->picture);
    in->decode_s += seconds_now() - started_s;
    return has_frame;
}

void leap_timeline(timeline *in, input_frame *frame) {
    in->from.leap(&in->from);
    in->seen += frame->skipped;
    in->taken += frame->skipped + 1;
    /* As if the frame before had just been read. The timestamps up to there were regular. */
    in->time_s = fmax(in->time_s, frame->time_s - 1 / in->rate);
    in->pts_s = in->time_s + in->pts_origin_s;
    keep_trouble(in);
    count_frame(in, in->glimpsed_pts, frame);
    release_packets(in, false);
    describe_frame(in, frame);
}

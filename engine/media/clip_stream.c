#include "media/clip_stream.h"

#include "base/clock.h"
#include "media/packet_reader.h"
#include "media/remuxer.h"
#include "media/repeats.h"
#include "media/wall_clock.h"

#include <libavcodec/avcodec.h>
#include <libavutil/common.h>
#include <math.h>
#include <stdlib.h>

/* How long packets wait for their frame. That of a recording may come after a leap. */
static const double live_wait_s = 15, recording_wait_s = 60, lead_s = 1;
/* Both streams start with a burst of the frames that probing held back, which says nothing of their delay. */
static const double settling_s = 1;
/* A small mismatch is left alone, a larger one is made up for by playing a little faster or slower, and a large one at
 * once. */
static const double close_enough_s = 0.1, most_slew = 0.02, leap_s = 0.7;

struct clip_stream {
    input_options options;
    bool is_live;
    stop_flag closing;
    thread reading;

    /* The reader's. */
    source from;
    packet_reader packets;
    repeat_filter repeats;
    AVBufferRef *description;
    bool has_key, is_away, has_warned_of_sound, has_warned_of_tls;
    double base_s, time_s; /* What makes this connection's timestamps go on from the last, and the latest time. */

    pthread_mutex_t lock; /* For these two. */
    packet_list waiting;
    arrival_clock arrivals;

    /* The taker's. */
    double settled_s, shift_s, shifted_at_s;
};

static void warn_once(clip_stream *self, bool applies, bool *has_warned, const char *what) {
    if (applies && !*has_warned)
        send_warning(self->options.warnings, "%s %s", self->options.clips_from, what);
    *has_warned |= applies;
}

static bool connect_stream(clip_stream *self) {
    self->from = (source){.timeout_s = self->options.timeout_s,
                          .stop = &self->closing,
                          .is_live = self->is_live,
                          .options = &self->options,
                          .repeats = &self->repeats};
    self->packets = (packet_reader){0};
    self->has_key = false;
    if (!open_packet_reader(&self->packets, &self->from, self->options.clips_from))
        return false;
    const AVRational rate = self->packets.rate;
    self->from.rate = rate.num > 0 && rate.den > 0 ? av_q2d(rate) : 25;
    self->description = prepare_for_clips(&self->packets, rate);
    warn_once(self, self->from.lacks_sound, &self->has_warned_of_sound, "has no sound that a clip can hold");
    warn_once(self, self->from.is_unverified, &self->has_warned_of_tls,
              "has a certificate that is not verified; --tls-verify or --tls-ca does that");
    return self->description || note_trouble(&self->from, "out of memory");
}

static void disconnect_stream(clip_stream *self) {
    av_buffer_unref(&self->description);
    close_demuxer(&self->packets.opened);
    self->packets = (packet_reader){.has_ended = true};
}

static double in_seconds(int64_t stamp, const AVStream *stream) {
    return stamp == AV_NOPTS_VALUE ? NAN : (double)stamp * av_q2d(stream->time_base);
}

/* Follows the timestamps, but carries on from the last picture where they are missing or start anew. */
static void time_picture(clip_stream *self, AVPacket *packet) {
    const AVStream *stream = self->packets.stream;
    const double period_s = 1 / self->from.rate, own_pts_s = in_seconds(packet->pts, stream);
    const double now_s = self->arrivals.is_set ? seconds_now() - self->arrivals.origin_s : 0;
    const double next_s = self->arrivals.is_set ? fmax(now_s, self->time_s) : self->time_s + period_s;
    double own_dts_s = in_seconds(packet->dts, stream);
    if (isnan(own_dts_s))
        own_dts_s = self->has_key && stream->codecpar->video_delay
                        ? self->time_s + period_s - self->base_s
                        : own_pts_s - stream->codecpar->video_delay * period_s;
    const double time_s = own_dts_s + self->base_s;
    if (!self->has_key && !self->is_live)
        self->base_s = -(isnan(own_pts_s) ? own_dts_s : own_pts_s);
    else if (!self->has_key || !(time_s > self->time_s - 1) ||
             (self->is_live && time_s > next_s + most_drift_s + self->from.burst_s))
        self->base_s = next_s - own_dts_s;
    self->time_s = isnan(own_dts_s) ? next_s : own_dts_s + self->base_s;
    const double ahead_s = own_pts_s - own_dts_s;
    packet->dts = llround(1e6 * self->time_s);
    packet->pts = packet->dts + (fabs(ahead_s) < most_drift_s ? llround(1e6 * ahead_s) : 0);
    if (self->is_live)
        note_delay(&self->arrivals, self->time_s, self->from.burst_s);
}

/* False for a packet that no clip can use. */
static bool time_packet(clip_stream *self, AVPacket *packet, bool is_sound) {
    const AVStream *stream = is_sound ? self->packets.sound : self->packets.stream;
    packet->duration = av_rescale_q(packet->duration, stream->time_base, AV_TIME_BASE_Q);
    if (is_sound) {
        const double time_s = in_seconds(packet->pts, stream) + self->base_s;
        const bool fits = self->has_key && fabs(time_s - self->time_s) < most_drift_s;
        packet->pts = packet->dts = fits ? llround(1e6 * time_s) : 0;
        return fits;
    }
    if (!self->has_key && !(packet->flags & AV_PKT_FLAG_KEY))
        return false;
    const AVCodecParserContext *parser = av_stream_get_parser(stream);
    if (!self->has_key && parser)
        complete_description(self->description, parser->width, parser->height);
    time_picture(self, packet);
    return self->has_key = true;
}

/* False at the connection's end. */
static bool read_one(clip_stream *self) {
    kept_packet next = {.coded = av_packet_alloc()};
    if (!next.coded || !read_wanted_packet(&self->packets, next.coded)) {
        free_packet(&next);
        return false;
    }
    next.is_sound = next.coded->stream_index != self->packets.stream->index;
    if (!next.is_sound)
        note_progress(&self->packets.opened);
    self->packets.has_given_frame = true;
    bool has_memory = true;
    pthread_mutex_lock(&self->lock);
    if (time_packet(self, next.coded, next.is_sound)) {
        next.description = av_buffer_ref(self->description);
        has_memory = add_packet(&self->waiting, next);
        const double wait_s = self->is_live ? live_wait_s : recording_wait_s;
        drop_packets_before(&self->waiting, self->time_s - wait_s - self->options.packet_lead_s);
    } else {
        free_packet(&next);
    }
    pthread_mutex_unlock(&self->lock);
    return has_memory || note_trouble(&self->from, "out of memory");
}

static void follow_camera(void *arg) {
    clip_stream *self = arg;
    const char *name = self->options.clips_from;
    for (double retry_s = 0; !must_stop(&self->closing); retry_s = next_retry_s(retry_s)) {
        const double began_s = seconds_now();
        for (bool goes_on = connect_stream(self); goes_on && (goes_on = read_one(self));) {
            if (self->is_away)
                send_warning(self->options.warnings, "%s is back", name);
            self->is_away = false;
        }
        disconnect_stream(self);
        if (!self->is_away && !must_stop(&self->closing))
            send_warning(self->options.warnings, "%s: %s; trying again, and there are no clips until it is back", name,
                         *self->from.trouble ? self->from.trouble : "the stream ended");
        self->is_away = true;
        retry_s = self->has_key && seconds_now() > began_s + longest_retry_s ? 0 : retry_s;
        pause_until(seconds_now() + retry_s, &self->closing);
    }
}

outcome open_clip_stream(const input_options *options, bool is_live, clip_stream **out) {
    clip_stream *self = *out = calloc(1, sizeof *self);
    if (!self)
        return out_of_memory();
    const char *name = options->clips_from;
    *self = (clip_stream){*options, is_live, .closing.parent = options->stop, .lock = PTHREAD_MUTEX_INITIALIZER};
    self->options.scheduler = (input_scheduler){0};
    if (is_live && is_camera(name))
        return start_thread(&self->reading, follow_camera, self);
    if (!is_live && !connect_stream(self))
        return fail(TRIPOD_UNREADABLE, "cannot read --clips-from %s: %s", name, self->from.trouble);
    if (is_live || self->from.is_live)
        return fail(TRIPOD_WRONG_USAGE, "--clips-from %s is %s, but the input is %s", name,
                    is_live ? "a recording" : "live", is_live ? "live" : "a recording");
    return DONE;
}

static void match_clocks(clip_stream *self, const input_frame *frame) {
    const double error_s = self->arrivals.origin_s + frame->time_s - frame->due_s - self->shift_s;
    const double most_s = most_slew * (frame->time_s - self->shifted_at_s);
    if (fabs(error_s) > close_enough_s)
        self->shift_s += fabs(error_s) > leap_s || !self->shifted_at_s ? error_s : av_clipd(error_s, -most_s, most_s);
    self->shifted_at_s = frame->time_s;
}

bool take_clip_packets(clip_stream *self, const input_frame *frame, packet_list *to) {
    while (!self->is_live && self->time_s < frame->time_s + lead_s && read_one(self))
        continue;
    self->settled_s = self->settled_s ? self->settled_s : seconds_now() + settling_s;
    if (self->is_live && seconds_now() < self->settled_s)
        return true;
    pthread_mutex_lock(&self->lock);
    if (self->arrivals.is_set)
        match_clocks(self, frame);
    delay_packets(&self->waiting, self->shift_s);
    const bool has_memory = merge_packets(to, &self->waiting, 0);
    pthread_mutex_unlock(&self->lock);
    return has_memory;
}

void close_clip_stream(clip_stream *self) {
    if (!self)
        return;
    self->closing.is_set = true;
    join_thread(&self->reading);
    if (!self->is_live && self->has_key && *self->from.trouble)
        send_warning(self->options.warnings, "%s was only partly read, so clips may be missing or damaged: %s",
                     self->options.clips_from, self->from.trouble);
    disconnect_stream(self);
    free_packets(&self->waiting);
    free(self);
}

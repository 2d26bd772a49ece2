#include "media/side_by_side.h"

#include <libavutil/common.h>

enum { FIRST_STRIDE = 4, PAUSE_PACKETS = 500 /* After something was amiss. */ };
enum { LEAST_FRAMES = 48, LEAST_JPEGS = 8, MOST_CPU_LANES = 16, CPU_LANE_BYTES = 64 << 20 };

/* On a CPU, a decoder's own threads do as well as lanes, up to their limit. They also hold far fewer frames. */
side_by_side plan_side_by_side(const playback *in, gpu_decoding gpu) {
    const AVCodecContext *codec = in->in_order.codec;
    const source *from = in->packets.reader.opened.from;
    if (codec->hw_device_ctx)
        return (side_by_side){plan_gpu_lanes(gpu, from->threads), gpu, .least_frames = LEAST_FRAMES};
    if (from->options->skims)
        return (side_by_side){0};
    if (codec->codec_id == AV_CODEC_ID_MJPEG)
        return (side_by_side){{FFMIN(from->threads, MOST_CPU_LANES), 1, CPU_LANE_BYTES}, .least_frames = LEAST_JPEGS};
    if (codec->codec_id != AV_CODEC_ID_H264 && codec->codec_id != AV_CODEC_ID_HEVC)
        return (side_by_side){0};
    return (side_by_side){{FFMIN(from->threads / MOST_DECODING_THREADS, 4), MOST_DECODING_THREADS, 4 * CPU_LANE_BYTES},
                          .least_frames = LEAST_FRAMES};
}

/* Where a leap may soon come, the lanes set out slowly, since what they have decoded ahead is then lost. */
static void give_stretches(side_by_side *self, backlog *held) {
    const int most = FFMIN(2 * self->plan.count, held->reader.opened.from->options->skims ? self->stride : INT_MAX);
    while (!self->is_stuck && !is_end(self->next) && stretches_in_hand(self->lanes) < most &&
           (held->bytes < MOST_BACKLOG_BYTES / 2 || !stretches_in_hand(self->lanes))) {
        key_frame end;
        self->is_stuck = !find_key_frame(held, self->next.place, self->least_frames, &end) ||
                         !give_stretch(self->lanes, held, self->next, end);
        self->next = self->is_stuck ? self->next : end;
    }
}

/* Just after a key frame, from which the first stretch starts. A recording that has only one is not worth it. */
static void turn_on(side_by_side *self, playback *in) {
    backlog *held = &in->packets;
    key_frame second;
    self->first_place = in->key + 1;
    if (!find_key_frame(held, in->key, 0, &self->next) || !find_key_frame(held, in->key, self->least_frames, &second) ||
        is_end(second) || !(self->lanes || (self->lanes = open_lanes(held, self->plan, self->gpu))))
        return;
    self->is_stuck = false;
    self->stride = FIRST_STRIDE;
    give_stretches(self, held);
    self->is_on = stretches_in_hand(self->lanes);
    if (self->is_on)
        play_from(in, in->key);
}

void pause_side_by_side(side_by_side *self, int64_t place) {
    if (self->is_on)
        drop_stretches(self->lanes, stretches_in_hand(self->lanes));
    self->is_on = false;
    self->first_place = place;
}

bool play_side_by_side(side_by_side *self, playback *in, AVFrame *frame) {
    backlog *held = &in->packets;
    if (!self->is_on && self->plan.count > 1 && held->reader.has_given_frame && holds_key_frame(in) &&
        in->key >= self->first_place && held_at(held, in->key)->order == in->shown)
        turn_on(self, in);
    while (self->is_on && stretches_in_hand(self->lanes)) {
        const lane_news news = take_from_lanes(self->lanes, frame);
        if (news == GOT_FRAME && order_of(frame, held->has_times) > in->shown)
            return true;
        av_frame_unref(frame);
        if (news == STRETCH_DONE) {
            self->stride += self->stride < 2 * self->plan.count;
            give_stretches(self, held);
        }
        /* The fault may be that this group needs the one before. */
        if (news == STRETCH_FAILED || (self->is_stuck && !stretches_in_hand(self->lanes))) {
            pause_side_by_side(self, in->key + PAUSE_PACKETS);
            play_from(in, in->key_before);
        }
    }
    if (!self->is_on)
        return play_frame(in, frame);
    pass_packets(held, held->end + 1);
    return false;
}

#include "media/skimming.h"

#include <libavutil/common.h>
#include <math.h>
#include <string.h>

enum { LEAST_SIZES = 8 };
/* Where key frames are closer than this, as in Motion JPEG, some are passed over. */
static const double shortest_interval_s = 0.4;
static const double suspect_growth = 1.5;

static lane_plan plan_lanes(const skimmer *self, const playback *in) {
    const int threads = in->packets.reader.opened.from->threads;
    return self->gpu.ctx ? plan_gpu_lanes(self->gpu, threads)
                         : (lane_plan){av_clip(threads, 1, MOST_SKIMMING_LANES), 1, SIZE_MAX / 2};
}

static bool find_next(playback *in, int64_t place, key_frame *found) {
    const source *from = in->packets.reader.opened.from;
    const double rate = !from->has_times && from->options->fps > 0 ? from->options->fps : from->rate;
    return find_key_frame(&in->packets, place, (int)fmin(fmax(shortest_interval_s * rate, 1), 1000), found) &&
           !is_end(*found);
}

static void forget_oldest(skimmer *self, int count) {
    memmove(self->ahead, self->ahead + count, (COUNT(self->ahead) - count) * sizeof *self->ahead);
}

/* One lane works only on what is wanted, so that it wastes nothing. */
static void work_ahead(skimmer *self, playback *in, key_frame wanted) {
    const int lane_count = plan_lanes(self, in).count, most = lane_count > 1 ? 2 * lane_count : 1;
    int stale = 0;
    while (stale < stretches_in_hand(self->lanes) && self->ahead[stale].place != wanted.place)
        stale++;
    drop_stretches(self->lanes, stale);
    forget_oldest(self, stale);
    for (int count; (count = stretches_in_hand(self->lanes)) < most;) {
        key_frame *next = &self->ahead[count];
        *next = wanted;
        if ((count && (in->packets.bytes > MOST_BACKLOG_BYTES / 2 || !find_next(in, next[-1].place, next))) ||
            !give_stretch(self->lanes, &in->packets, *next, *next))
            break;
    }
}

/* Unless the bit rate is constant, what comes and goes between two key frames makes the pictures there larger. */
static bool has_grown(skimmer *self, const playback *in, key_frame end) {
    double bytes = 0, pictures = 0;
    for (int64_t place = in->key; place < end.place; place++) {
        const held_packet *one = held_at(&in->packets, place);
        const bool counts = one->is_picture && !one->is_key && one->order > in->shown;
        bytes += counts ? one->coded->size : 0;
        pictures += counts;
    }
    /* A few pictures say little. */
    if (pictures < LEAST_SIZES)
        return false;
    const int known = (int)FFMIN(self->size_count, SIZES_REMEMBERED);
    int smaller = 0;
    for (int i = 0; i < known; i++)
        smaller += suspect_growth * self->sizes[i] < bytes / pictures;
    self->sizes[self->size_count++ % SIZES_REMEMBERED] = bytes / pictures;
    return known > 1 && 4 * smaller > 3 * known;
}

bool glimpse_key_frame(skimmer *self, playback *in, AVFrame *frame) {
    if (!holds_key_frame(in) || self->tried == in->key + 1)
        return false;
    self->tried = in->key + 1;
    if (!self->lanes)
        self->lanes = open_lanes(&in->packets, plan_lanes(self, in), self->gpu);
    if (!self->lanes || !find_next(in, in->key, &self->glimpsed) || self->glimpsed.order <= in->shown ||
        has_grown(self, in, self->glimpsed))
        return false;
    work_ahead(self, in, self->glimpsed);
    if (!stretches_in_hand(self->lanes))
        return false;
    const bool has_frame = take_from_lanes(self->lanes, frame) == GOT_FRAME;
    drop_stretches(self->lanes, has_frame);
    forget_oldest(self, 1);
    return has_frame;
}

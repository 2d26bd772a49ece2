#include "media/timestamps.h"

#include <math.h>

/* The first and the last frame have only one neighbour. A camera's stream does not pause for this long there. */
static const double longest_pause_us = 60e6;

static bool take_frame(timestamp_check *check, source *from, bool (*read)(source *, AVFrame *), AVFrame *frame) {
    if (!check->has_ahead)
        return !check->has_ended && read(from, frame);
    av_frame_move_ref(frame, check->ahead);
    check->has_ahead = false;
    return true;
}

/* NaN stands for a neighbour that is not there. */
static double repaired(double last, double own, double next, double period, bool has_breaks) {
    if (last < next && (own < last || own > next))
        return next - last < JITTER_FRAMES * period ? (last + next) / 2 : last + period;
    if (has_breaks && isnan(last) && next - own > longest_pause_us)
        return next - period;
    return has_breaks && isnan(next) && own - last > longest_pause_us ? last + period : own;
}

bool read_with_checked_time(timestamp_check *check, source *from, bool (*read)(source *from, AVFrame *frame),
                            bool has_breaks, AVFrame *frame) {
    if (!take_frame(check, from, read, frame))
        return false;
    if (frame->pts == AV_NOPTS_VALUE || from->is_live || from->rate <= 0)
        return true;
    const double period = 1e6 / from->rate, own = (double)frame->pts,
                 last = check->has_last ? (double)check->last : NAN;
    const bool has_leapt = check->has_last ? fabs(own - last) > JITTER_FRAMES * period : has_breaks;
    if (has_leapt && (check->ahead || (check->ahead = av_frame_alloc()))) {
        check->has_ahead = read(from, check->ahead);
        check->has_ended = !check->has_ahead;
        const double next = check->has_ahead && check->ahead->pts != AV_NOPTS_VALUE ? (double)check->ahead->pts : NAN;
        const double right = repaired(last, own, next, period, has_breaks);
        frame->pts = right == own ? frame->pts : llround(right);
    }
    check->last = frame->pts;
    check->has_last = true;
    return true;
}

void reset_timestamp_check(timestamp_check *check) {
    av_frame_free(&check->ahead);
    *check = (timestamp_check){0};
}

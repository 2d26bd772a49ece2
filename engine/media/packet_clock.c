#include "media/packet_clock.h"

#include "media/wall_clock.h"

#include <libavcodec/avcodec.h>
#include <math.h>

void note_shown(packet_clock *clock, int64_t number, double time_s) {
    if (number < 1)
        return;
    clock->shown[number % SHOWN_PICTURES].number = clock->last_shown = number;
    clock->shown[number % SHOWN_PICTURES].time_s = time_s;
    clock->first_shown = clock->first_shown ? clock->first_shown : number;
}

/* These two give NaN if it is not known. */
static double shown_at(const packet_clock *clock, const kept_packet *one) {
    const int slot = (int)(one->number % SHOWN_PICTURES);
    return !one->is_sound && clock->shown[slot].number == one->number ? clock->shown[slot].time_s : NAN;
}

static double own_time(int64_t stamp, frame_clock frames) {
    return stamp == AV_NOPTS_VALUE ? NAN : (double)stamp / 1e6 - frames.origin_s;
}

static bool is_near(double time_s, double other_s, frame_clock frames) {
    return fabs(time_s - other_s) < most_drift_s + 4 * frames.period_s;
}

static void set_times(kept_packet *one, double pts_s, double dts_s) {
    one->coded->pts = llround(1e6 * pts_s);
    one->coded->dts = llround(1e6 * dts_s);
}

/* False if it must wait. */
static bool time_picture(packet_clock *clock, size_t index, frame_clock frames, bool is_end) {
    kept_packet *one = &clock->waiting.items[index];
    const double shown_s = shown_at(clock, one), own_pts_s = own_time(one->coded->pts, frames),
                 own_dts_s = own_time(one->coded->dts, frames);
    const double near_s = !isnan(shown_s) ? shown_s : clock->has_picture ? clock->picture_s : frames.time_s;
    const bool has_pts = is_near(own_pts_s, near_s, frames), has_dts = is_near(own_dts_s, near_s, frames);
    const bool is_in_order = !frames.reordering && (has_dts || (isnan(own_pts_s) && isnan(own_dts_s)));
    const bool may_be_shown =
        !is_end && one->number >= clock->first_shown && one->number + SHOWN_PICTURES / 2 > clock->last_shown;
    if (!has_pts && !is_in_order && isnan(shown_s) && may_be_shown)
        return false;

    double next_s = frames.goes_by_arrival || !clock->has_picture ? frames.time_s : clock->picture_s + frames.period_s;
    if (!has_pts && !clock->has_picture)
        next_s -= frames.reordering * frames.period_s;
    /* It must be decoded before any later one is shown. */
    for (size_t later = index; !has_pts && !is_in_order && later < clock->waiting.count; later++)
        next_s = fmin(next_s, shown_at(clock, &clock->waiting.items[later]));
    clock->picture_s = has_dts ? own_dts_s : has_pts ? fmin(own_pts_s, next_s) : next_s;
    clock->has_picture = true;
    set_times(one, has_pts ? own_pts_s : is_in_order || isnan(shown_s) ? clock->picture_s : shown_s, clock->picture_s);
    return true;
}

bool time_packets(packet_clock *clock, frame_clock frames, bool is_end, packet_list *timed) {
    bool has_memory = true;
    size_t count = 0;
    for (; count < clock->waiting.count; count++) {
        kept_packet *one = &clock->waiting.items[count];
        if (!one->is_sound && !time_picture(clock, count, frames, is_end))
            break;
        clock->waiting.bytes -= one->coded->size;
        if (one->is_sound) {
            const double time_s = own_time(one->coded->pts, frames);
            if (!is_near(time_s, clock->has_picture ? clock->picture_s : frames.time_s, frames)) {
                free_packet(one);
                continue;
            }
            set_times(one, time_s, time_s);
        }
        has_memory &= add_packet(timed, *one);
    }
    forget_packets(&clock->waiting, count);
    return has_memory;
}

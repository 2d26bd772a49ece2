#include "output/bins.h"

#include "base/list.h"

#include <libavutil/common.h>
#include <math.h>

/* A longer run of bins in which nothing was watched is left out. A recorder's clock may be wrong by years. */
enum { MOST_UNWATCHED = 10000, DAY_S = 86400 };

/* The moments of this file are Unix times, or where there is no wall clock the frames' own. */
typedef struct calendar {
    const clock_changes *clock;
    double interval_s;
    bool has_clock;
} calendar;

static calendar calendar_of(const record *next) {
    return (calendar){next->clock, next->camera->settings->interval, fabs(next->clock->origin + next->time_s) < 2e11};
}

static double moment_at(const calendar *by, double time_s) {
    return by->has_clock ? unix_time_at(by->clock, time_s) : time_s;
}

/* A moment that the clock has leapt over gets the time of that leap. */
static double time_at(const calendar *by, double moment) {
    double earliest_s = -INFINITY;
    for (int i = 0; by->has_clock && i < by->clock->count; earliest_s = by->clock->earlier[i++].until_s)
        if (moment - by->clock->earlier[i].origin < by->clock->earlier[i].until_s)
            return fmax(moment - by->clock->earlier[i].origin, earliest_s);
    return by->has_clock ? fmax(moment - by->clock->origin, earliest_s) : moment;
}

/* The last bound up to that moment, or the first after it, if the zone's offset were always that. */
static double bound_near(const calendar *by, double moment, double offset_s, bool is_after) {
    const double midnight = by->has_clock ? floor((moment + offset_s + 1e-4) / DAY_S) * DAY_S - offset_s : 0;
    const double since_s = (floor((moment - midnight + 1e-4) / by->interval_s) + is_after) * by->interval_s;
    return midnight + (by->has_clock ? fmin(since_s, DAY_S) : since_s);
}

static double offset_at(const calendar *by, double moment) { return by->has_clock ? zone_offset(moment + 1e-4) : 0; }

static double next_bound(const calendar *by, double moment) {
    const double before_s = offset_at(by, moment), bound = bound_near(by, moment, before_s, true);
    const double after_s = offset_at(by, bound);
    if (after_s == before_s)
        return bound;
    /* The change is a bound itself if the clock then shows one, or has leapt over one. */
    const double change = zone_change(moment, bound + 1e-4);
    const double last = bound_near(by, change, after_s, false);
    return last >= change - fmax(after_s - before_s, 0) - 1e-4 ? change : bound_near(by, change, after_s, true);
}

static double last_bound(const calendar *by, double moment) {
    double bound = bound_near(by, moment, offset_at(by, moment), false);
    if (offset_at(by, bound) == offset_at(by, moment))
        return bound;
    for (bound -= by->interval_s + 7200; next_bound(by, bound) <= moment + 1e-4;)
        bound = next_bound(by, bound);
    return bound;
}

double end_of_bin(const record *next) {
    const calendar by = calendar_of(next);
    return next_bound(&by, moment_at(&by, next->time_s));
}

/* Goes through the gaps once, as the bins move on. */
typedef struct watched_time {
    time_span whole;
    const time_span *gaps;
    int count, next;
} watched_time;

static double watched_between(watched_time *in, double start_s, double end_s) {
    start_s = fmax(start_s, in->whole.start_s);
    end_s = fmin(end_s, in->whole.end_s);
    double seconds = end_s - start_s;
    while (in->next < in->count && in->gaps[in->next].end_s <= start_s)
        in->next++;
    for (int i = in->next; i < in->count && in->gaps[i].start_s < end_s; i++)
        seconds -= fmax(fmin(in->gaps[i].end_s, end_s) - fmax(in->gaps[i].start_s, start_s), 0);
    return fmax(seconds, 0);
}

outcome list_bins(const record *next, bin_list *bins) {
    const calendar by = calendar_of(next);
    const totals *sums = &next->summary->sums;
    const double start_s = to_milliseconds(next->summary->start_s);
    watched_time watched = {
        {start_s, start_s + to_milliseconds(duration_of(next))}, sums->unwatched, .count = sums->unwatched_count};
    for (double start = last_bound(&by, moment_at(&by, start_s));;) {
        const double end = next_bound(&by, start);
        time_bin bin = {to_milliseconds(time_at(&by, start)), to_milliseconds(time_at(&by, end)), 0,
                        by.has_clock ? start : NAN, by.has_clock ? end : NAN};
        bin.watched_s = watched_between(&watched, bin.start_s, bin.end_s);
        if (!APPEND(bins->items, bins->count, bin))
            return out_of_memory();
        const bool is_in_gap = watched.next < watched.count && watched.gaps[watched.next].start_s <= bin.end_s;
        const double resumes_s = is_in_gap ? fmax(watched.gaps[watched.next].end_s, bin.end_s) : bin.end_s;
        if (!(bin.end_s < watched.whole.end_s - 1e-4 && end > start))
            return DONE;
        const double resumes = moment_at(&by, resumes_s + 1e-3);
        start = resumes - end > MOST_UNWATCHED * by.interval_s ? last_bound(&by, resumes) : end;
    }
}

int bin_at(const bin_list *bins, double time_s) {
    int low = 0;
    for (int high = bins->count - 1; low < high;) {
        const int middle = (low + high) / 2;
        if (time_s < bins->items[middle].end_s)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

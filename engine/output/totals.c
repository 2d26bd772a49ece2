#include "output/totals.h"

#include <libavutil/common.h>
#include <math.h>
#include <stdlib.h>

/* Totals are made of values as the tables have them, so that they are the same when a resumed run reads those back. */
static double to_hundredths(float pixels) { return rint(100.0 * pixels) / 100; }

static double to_milliseconds(double seconds) {
    short_text printed;
    snprintf(printed.text, sizeof printed.text, "%.3f", seconds);
    return strtod(printed.text, NULL);
}

static bool is_sampled(const totals *sums, int64_t frame) { return frame % ((int64_t)1 << sums->thinning) == 0; }

static void thin_points(totals *sums) {
    size_t kept = 0;
    sums->thinning++;
    for (size_t i = 0; i < sums->point_count; i++)
        if (is_sampled(sums, sums->points[i].frame))
            sums->points[kept++] = sums->points[i];
    sums->point_count = kept;
}

/* Without memory for them, the report has no paths. */
static void add_point(totals *sums, const tripod_sighting *seen) {
    while (sums->point_count == MOST_PATH_POINTS && sums->thinning < 62)
        thin_points(sums);
    sums->points = sums->points ? sums->points : malloc(MOST_PATH_POINTS * sizeof *sums->points);
    if (!sums->points || sums->point_count == MOST_PATH_POINTS || !is_sampled(sums, seen->frame))
        return;
    const double x = to_hundredths(seen->box.left + 1) - 1 + to_hundredths(seen->box.width) / 2,
                 y = to_hundredths(seen->box.top + 1) - 1 + to_hundredths(seen->box.height);
    sums->points[sums->point_count++] = (path_point){seen->frame, seen->track, (float)rint(x), (float)rint(y)};
}

static void add_sighting(totals *sums, const tripod_sighting *seen) {
    sums->tracks += seen->track > sums->last.track;
    sums->last.frame = FFMAX(sums->last.frame, seen->frame);
    sums->last.track = FFMAX(sums->last.track, seen->track);
    add_point(sums, seen);
}

static void add_event(totals *sums, const tripod_event *event) {
    if (sums->events < FIRST_EVENTS) {
        tripod_event *kept = &sums->first_events[sums->events];
        *kept = *event;
        kept->start_s = to_milliseconds(event->start_s);
        kept->end_s = to_milliseconds(event->end_s);
    }
    sums->events++;
    sums->last.event = event->number;
    sums->last.frame = FFMAX(sums->last.frame, event->last_frame);
    sums->last.time_s = fmax(sums->last.time_s, event->end_s);
}

static void add_crossing(totals *sums, const tripod_crossing *crossing) {
    if (crossing->line < 0)
        return;
    tripod_line_totals *line = &sums->lines[crossing->line];
    ++*(crossing->direction == TRIPOD_TO_LEFT ? &line->left : &line->right);
}

static void add_visit(totals *sums, const tripod_visit *visit) {
    if (visit->zone < 0)
        return;
    sums->zones[visit->zone].visits++;
    sums->zones[visit->zone].seconds += to_milliseconds(visit->leave_s) - to_milliseconds(visit->enter_s);
}

/* The watcher's own maximum is over all the days of a live camera. */
static void add_occupancy(totals *sums, const tripod_watch_result *analysis, bool is_live) {
    for (size_t i = 0; i < analysis->zone_count; i++) {
        const tripod_zone_totals *zone = &analysis->zones[i];
        sums->zones[i].most_inside = FFMAX(sums->zones[i].most_inside, is_live ? zone->inside : zone->most_inside);
    }
}

void add_to_totals(totals *sums, const record *next) {
    switch (next->type) {
    case SIGHTINGS_RECORD:
        for (size_t i = 0; i < next->sightings.count; i++)
            add_sighting(sums, &next->sightings.items[i]);
        break;
    case CROSSING_RECORD: add_crossing(sums, &next->crossing); break;
    case VISIT_RECORD: add_visit(sums, &next->visit); break;
    case EVENT_RECORD: add_event(sums, &next->event.motion); break;
    case GAP_RECORD: sums->gaps++; break;
    case FRAME_RECORD: add_occupancy(sums, next->frame.analysis, next->camera->is_live); break;
    default: break;
    }
}

void clear_totals(totals *sums) {
    free(sums->points);
    *sums = (totals){0};
}

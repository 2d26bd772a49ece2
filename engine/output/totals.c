#include "output/totals.h"

#include "base/list.h"

#include <libavutil/common.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Of the picture's longer side: how far a path in the report may be from its track. */
static const double path_tolerance = 0.004;

static double to_hundredths(float pixels) { return rint(100.0 * pixels) * 0.01; }

static double to_thousandths(double value) {
    short_text printed;
    snprintf(printed.text, sizeof printed.text, "%.3f", value);
    return strtod(printed.text, NULL);
}

double to_milliseconds(double seconds) { return to_thousandths(seconds) + 0.0; }

int index_of_class(const labels *classes, const char *name) {
    for (int i = 0; i < classes->count; i++)
        if (strcmp(classes->names[i], name) == 0)
            return i;
    return -1;
}

/* -1 if there is no memory. */
static int add_class(labels *classes, const char *name) {
    const int known = index_of_class(classes, name);
    return known >= 0 ? known : free_outcome(add_label(classes, name), NULL) ? -1 : classes->count - 1;
}

static void add_sighting(totals *sums, const camera_info *camera, const tripod_sighting *seen) {
    sums->tracks += seen->track > sums->last.track;
    sums->last.frame = FFMAX(sums->last.frame, seen->frame);
    sums->last.track = FFMAX(sums->last.track, seen->track);
    const double down = camera->settings->watcher.anchor == TRIPOD_ANCHOR_FEET ? 1 : 0.5;
    const double x = to_hundredths(seen->box.left + 1) - 1 + to_hundredths(seen->box.width) / 2,
                 y = to_hundredths(seen->box.top + 1) - 1 + down * to_hundredths(seen->box.height);
    add_path_point(
        &sums->paths,
        (path_point){seen->track, (int32_t)lrint(av_clipd(x, -1e6, 1e6)), (int32_t)lrint(av_clipd(y, -1e6, 1e6))},
        FFMAX(path_tolerance * FFMAX(camera->width, camera->height), 1));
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

static bool add_crossing(totals *sums, const record *next) {
    const tripod_crossing *crossing = &next->crossing;
    if (crossing->line < 0)
        return true;
    tripod_line_totals *line = &sums->lines[crossing->line];
    ++*(crossing->direction == TRIPOD_TO_LEFT ? &line->left : &line->right);
    const counted_crossing counted = {
        to_milliseconds(crossing->time_s),          crossing->frame,         crossing->track,
        (float)to_thousandths(next->speed_m_s),     (int16_t)crossing->line, (int16_t)crossing->direction,
        add_class(&sums->classes, next->class_name)};
    return counted.class_index >= 0 && APPEND(sums->crossings, sums->crossing_count, counted);
}

static bool add_visit(totals *sums, const record *next) {
    const tripod_visit *visit = &next->visit;
    if (visit->zone < 0)
        return true;
    const counted_visit counted = {to_milliseconds(visit->enter_s), to_milliseconds(visit->leave_s), visit->zone,
                                   add_class(&sums->visitors, next->class_name)};
    sums->zones[visit->zone].visits++;
    sums->zones[visit->zone].seconds += counted.leave_s - counted.enter_s;
    return counted.class_index >= 0 && APPEND(sums->visits, sums->visit_count, counted);
}

/* The counter's own maximum is over all the days of a live camera, so it is of no use here. */
static bool add_occupancy(totals *sums, const tripod_count_result *counts) {
    for (size_t i = 0; i < counts->zone_count; i++) {
        sums->zones[i].inside = counts->zones[i].inside;
        sums->zones[i].most_inside = FFMAX(sums->zones[i].most_inside, counts->zones[i].inside);
    }
    sums->ongoing_count = 0;
    for (size_t i = 0; i < counts->ongoing_count; i++) {
        const counted_visit visit = {counts->ongoing[i].enter_s, counts->ongoing[i].leave_s,
                                     .zone = counts->ongoing[i].zone};
        if (!APPEND(sums->ongoing, sums->ongoing_count, visit))
            return false;
    }
    return true;
}

/* A recount has the gaps before the pauses. */
static bool add_unwatched(totals *sums, const gap_record *gap) {
    const time_span span = {to_milliseconds(gap->start_s), to_milliseconds(gap->end_s)};
    time_span *at = APPEND(sums->unwatched, sums->unwatched_count, span);
    for (; at && at > sums->unwatched && at[-1].start_s > at->start_s; at--)
        FFSWAP(time_span, at[-1], *at);
    return at;
}

bool add_to_totals(totals *sums, const record *next) {
    switch (next->type) {
    case SIGHTINGS_RECORD:
        for (size_t i = 0; i < next->sightings.count; i++)
            add_sighting(sums, next->camera, &next->sightings.items[i]);
        return true;
    case TRACKED_RECORD: return add_occupancy(sums, next->tracked.counts);
    case CROSSING_RECORD: return add_crossing(sums, next);
    case VISIT_RECORD: return add_visit(sums, next);
    case EVENT_RECORD: add_event(sums, &next->event.motion); return true;
    case GAP_RECORD: sums->gaps++; return add_unwatched(sums, &next->gap);
    case PAUSE_RECORD: return add_unwatched(sums, &next->gap);
    default: return true;
    }
}

void clear_totals(totals *sums) {
    free_labels(&sums->classes);
    free_labels(&sums->visitors);
    av_free(sums->crossings);
    av_free(sums->visits);
    av_free(sums->ongoing);
    av_free(sums->unwatched);
    free_paths(&sums->paths);
    *sums = (totals){0};
}

static int by_speed(const void *first, const void *second) {
    return FFDIFFSIGN(*(const float *)first, *(const float *)second);
}

/* The percentile lies between two speeds as a spreadsheet's does. */
line_speeds speeds_of_line(const totals *sums, int line) {
    float *speeds = calloc(sums->crossing_count + 1, sizeof *speeds);
    int count = 0;
    double sum = 0;
    for (int i = 0; speeds && i < sums->crossing_count; i++)
        if (sums->crossings[i].line == line && !isnan(sums->crossings[i].speed_m_s))
            sum += speeds[count++] = sums->crossings[i].speed_m_s;
    line_speeds found = {NAN, NAN};
    if (count) {
        qsort(speeds, count, sizeof *speeds, by_speed);
        const double place = 0.85 * (count - 1);
        const int below = (int)place;
        found = (line_speeds){sum / count, speeds[below] + (place - below) * (speeds[below + 1] - speeds[below])};
    }
    free(speeds);
    return found;
}

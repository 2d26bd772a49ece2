#include "watch/counts.h"

#include "watch/names.h"
#include "watch/polygon.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A track is clear of a line at this share of its height. Where it starts or ends, a third of that will do. */
static const double clear_share = 0.08, least_margin = 3;
static const double longest_outing_s = 1, longest_wait_s = 10;

tripod_status tp_start_counts(tripod_context *ctx, const tripod_watcher_params *params, tp_counts *counts) {
    *counts = (tp_counts){.ctx = ctx};
    TP_TRY(tp_check_shape_count(ctx, "line", params->lines, params->line_count));
    for (size_t i = 0; i < params->line_count; i++) {
        const tripod_line line = params->lines[i];
        TP_TRY(tp_check_coordinates(ctx, (const double[]){line.x0, line.y0, line.x1, line.y1}, 4));
        if (hypot(line.x1 - line.x0, line.y1 - line.y0) < 1e-3)
            return TP_REFUSE(ctx, "%s has both ends at %g,%g", tp_label_shape("line", params->line_names, i).text,
                             line.x0, line.y0);
        TP_APPEND(ctx, counts->lines, line);
        TP_APPEND(ctx, counts->line_totals, (tripod_line_totals){0});
    }
    TP_TRY(tp_copy_polygons(ctx, "zone", params->zone_names, params->zones, params->zone_count, &counts->zones));
    for (; counts->zone_count < params->zone_count; counts->zone_count++)
        TP_APPEND(ctx, counts->zone_totals, (tripod_zone_totals){0});
    TP_TRY(tp_copy_names(ctx, params->line_names, params->line_count, &counts->line_names));
    return tp_copy_names(ctx, params->zone_names, params->zone_count, &counts->zone_names);
}

tripod_status tp_check_counts_fit(const tp_counts *counts, s64 width, s64 height) {
    for (size_t i = 0; i < counts->lines.count; i++) {
        const tripod_line line = counts->lines.items[i];
        if (!tp_line_meets_picture(line, width, height))
            return TP_REFUSE(counts->ctx, "%s, from %g,%g to %g,%g, lies outside the %" PRId64 "x%" PRId64 " picture",
                             tp_label_shape("line", counts->line_names, i).text, line.x0, line.y0, line.x1, line.y1,
                             width, height);
    }
    for (size_t i = 0; i < counts->zone_count; i++)
        if (!tp_polygon_meets_picture(&counts->zones[i], width, height))
            return TP_REFUSE(counts->ctx, "%s lies outside the %" PRId64 "x%" PRId64 " picture",
                             tp_label_shape("zone", counts->zone_names, i).text, width, height);
    return TRIPOD_OK;
}

static int side_of(double distance) { return distance < 0 ? -1 : 1; }

/* Counts a crossing if the track is now clear of the line on the other side, and came between its ends. */
static tripod_status settle_passage(tp_counts *counts, tp_passage *passage, double margin) {
    if (fabs(passage->distance) <= margin)
        return TRIPOD_OK;
    const int side = side_of(passage->distance);
    if (side == -passage->side && passage->turns * side > 0) {
        passage->last.direction = side > 0 ? TRIPOD_TO_RIGHT : TRIPOD_TO_LEFT;
        TP_TRY(TP_MAKE_ROOM(counts->ctx, counts->waiting, counts->waiting.count + 1));
        size_t at = counts->waiting.count++;
        for (; at && counts->waiting.items[at - 1].frame > passage->last.frame; at--)
            counts->waiting.items[at] = counts->waiting.items[at - 1];
        counts->waiting.items[at] = passage->last;
    }
    passage->side = side;
    passage->turns = 0;
    return TRIPOD_OK;
}

static tripod_status step_by_line(tp_counts *counts, const tp_walker *walker, int index, double x, double y,
                                  const tripod_sighting *sighting) {
    const tripod_line line = counts->lines.items[index];
    tp_passage *passage = &walker->passages[index];
    const double dx = line.x1 - line.x0, dy = line.y1 - line.y0, length = sqrt(dx * dx + dy * dy);
    const double distance = (dx * (y - line.y0) - dy * (x - line.x0)) / length;
    if (passage->side && side_of(distance) != side_of(passage->distance)) {
        const double share = passage->distance / (passage->distance - distance);
        const double along = (dx * (walker->x + share * (x - walker->x) - line.x0) +
                              dy * (walker->y + share * (y - walker->y) - line.y0)) /
                             length;
        if (along >= -1e-3 && along <= length + 1e-3) {
            passage->turns += side_of(distance);
            passage->last =
                (tripod_crossing){sighting->frame, sighting->track, sighting->time_s, index, TRIPOD_TO_LEFT};
        }
    }
    passage->distance = distance;
    passage->margin = fmax(clear_share * sighting->box.height, least_margin);
    return settle_passage(counts, passage, passage->side ? passage->margin : passage->margin / 3);
}

static tripod_status end_stay(tp_counts *counts, tp_stay *stay) {
    tripod_zone_totals *totals = &counts->zone_totals.items[stay->visit.zone];
    stay->is_inside = false;
    totals->visits++;
    totals->seconds += stay->visit.leave_s - stay->visit.enter_s;
    TP_APPEND(counts->ctx, counts->visits, stay->visit);
    return TRIPOD_OK;
}

static tripod_status step_by_zone(tp_counts *counts, tp_stay *stay, int zone, bool is_inside,
                                  const tripod_sighting *sighting) {
    if (is_inside && !stay->is_inside)
        *stay = (tp_stay){true, {sighting->track, sighting->time_s, sighting->time_s, zone}};
    if (is_inside)
        stay->visit.leave_s = sighting->time_s;
    return stay->is_inside && sighting->time_s - stay->visit.leave_s >= longest_outing_s ? end_stay(counts, stay)
                                                                                         : TRIPOD_OK;
}

static tp_walker *find_walker(const tp_counts *counts, s64 track) {
    TP_EACH(walker, counts->walkers) {
        if (walker->track == track)
            return walker;
    }
    return NULL;
}

tripod_status tp_count_sighting(tp_counts *counts, const tripod_sighting *sighting) {
    const size_t bytes = counts->lines.count * sizeof(tp_passage) + counts->zone_count * sizeof(tp_stay);
    if (!bytes)
        return TRIPOD_OK;
    tp_walker *walker = find_walker(counts, sighting->track);
    if (!walker) {
        TP_TRY(TP_MAKE_ROOM(counts->ctx, counts->walkers, counts->walkers.count + 1));
        tp_passage *passages = calloc(1, bytes);
        if (!passages)
            return TP_ERROR(counts->ctx, TRIPOD_OUT_OF_MEMORY, "no memory for a track");
        walker = &counts->walkers.items[counts->walkers.count++];
        *walker = (tp_walker){sighting->track, 0, 0, passages, (tp_stay *)(passages + counts->lines.count)};
    }
    const double x = sighting->box.left + sighting->box.width / 2.0,
                 y = (double)sighting->box.top + sighting->box.height;
    for (size_t i = 0; i < counts->lines.count; i++)
        TP_TRY(step_by_line(counts, walker, (int)i, x, y, sighting));
    /* A little above the box's edge, so that feet on the picture's bottom edge are in a zone that ends there. */
    for (size_t i = 0; i < counts->zone_count; i++)
        TP_TRY(step_by_zone(counts, &walker->stays[i], (int)i, tp_is_in_polygon(&counts->zones[i], x, y - 0.01),
                            sighting));
    walker->x = x;
    walker->y = y;
    return TRIPOD_OK;
}

tripod_status tp_count_ending(tp_counts *counts, s64 track) {
    tp_walker *walker = find_walker(counts, track);
    if (!walker)
        return TRIPOD_OK;
    for (size_t i = 0; i < counts->lines.count; i++)
        TP_TRY(settle_passage(counts, &walker->passages[i], walker->passages[i].margin / 3));
    for (size_t i = 0; i < counts->zone_count; i++)
        if (walker->stays[i].is_inside)
            TP_TRY(end_stay(counts, &walker->stays[i]));
    free(walker->passages);
    *walker = counts->walkers.items[--counts->walkers.count];
    return TRIPOD_OK;
}

tripod_status tp_count_frame(tp_counts *counts, double time_s) {
    double earliest_open_s = INFINITY;
    TP_EACH(totals, counts->zone_totals) { totals->inside = 0; }
    TP_EACH(walker, counts->walkers) {
        for (const tp_passage *passage = walker->passages; passage < walker->passages + counts->lines.count; passage++)
            if (passage->turns)
                earliest_open_s = fmin(earliest_open_s, passage->last.time_s);
        for (size_t i = 0; i < counts->zone_count; i++)
            counts->zone_totals.items[i].inside +=
                walker->stays[i].is_inside && walker->stays[i].visit.leave_s == time_s;
    }
    TP_EACH(totals, counts->zone_totals) { totals->most_inside = TP_MAX(totals->most_inside, totals->inside); }
    size_t kept = 0;
    TP_EACH(crossing, counts->waiting) {
        if (crossing->time_s > fmax(earliest_open_s, time_s - longest_wait_s)) {
            counts->waiting.items[kept++] = *crossing;
            continue;
        }
        tripod_line_totals *totals = &counts->line_totals.items[crossing->line];
        ++*(crossing->direction == TRIPOD_TO_LEFT ? &totals->left : &totals->right);
        TP_APPEND(counts->ctx, counts->crossings, *crossing);
    }
    counts->waiting.count = kept;
    return TRIPOD_OK;
}

void tp_release_counts(tp_counts *counts) {
    TP_EACH(walker, counts->walkers) { free(walker->passages); }
    void *lists[] = {counts->lines.items,   counts->zones,         counts->line_totals.items, counts->zone_totals.items,
                     counts->walkers.items, counts->waiting.items, counts->crossings.items,   counts->visits.items,
                     counts->line_names,    counts->zone_names};
    for (size_t i = 0; i < TP_COUNT(lists); i++)
        free(lists[i]);
}

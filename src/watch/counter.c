#include "watch/counter.h"

#include "track/box.h"
#include "watch/names.h"
#include "watch/polygon.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A track is clear of a line at this share of its height. Where it starts or ends, a third of that will do. */
static const double clear_share = 0.08, least_margin = 3;
static const double longest_absence_s = 1;

tripod_status tp_start_counter(tripod_context *ctx, const tripod_counter_params *params, tp_counter *counter) {
    *counter = (tp_counter){.ctx = ctx, .anchor = params->anchor};
    TP_TRY(tp_check_shape_count(ctx, "line", params->lines, params->line_count));
    for (size_t i = 0; i < params->line_count; i++) {
        const tripod_line line = params->lines[i];
        TP_TRY(tp_check_coordinates(ctx, (const double[]){line.x0, line.y0, line.x1, line.y1}, 4));
        if (hypot(line.x1 - line.x0, line.y1 - line.y0) < 1e-3)
            return TP_REFUSE(ctx, "%s has both ends at %g,%g", tp_label_shape("line", params->line_names, i).text,
                             line.x0, line.y0);
        TP_APPEND(ctx, counter->lines, line);
        TP_APPEND(ctx, counter->line_totals, (tripod_line_totals){0});
    }
    TP_TRY(tp_copy_polygons(ctx, "zone", params->zone_names, params->zones, params->zone_count, &counter->zones));
    for (; counter->zone_count < params->zone_count; counter->zone_count++)
        TP_APPEND(ctx, counter->zone_totals, (tripod_zone_totals){0});
    TP_TRY(tp_copy_names(ctx, params->line_names, params->line_count, &counter->line_names));
    return tp_copy_names(ctx, params->zone_names, params->zone_count, &counter->zone_names);
}

tripod_status tp_fit_counter(tp_counter *counter, s64 width, s64 height) {
    counter->width = (double)width;
    counter->height = (double)height;
    for (size_t i = 0; i < counter->lines.count; i++) {
        const tripod_line line = counter->lines.items[i];
        if (!tp_line_meets_picture(line, width, height))
            return TP_REFUSE(counter->ctx, "%s, from %g,%g to %g,%g, lies outside the %" PRId64 "x%" PRId64 " picture",
                             tp_label_shape("line", counter->line_names, i).text, line.x0, line.y0, line.x1, line.y1,
                             width, height);
    }
    for (size_t i = 0; i < counter->zone_count; i++)
        if (!tp_polygon_meets_picture(&counter->zones[i], width, height))
            return TP_REFUSE(counter->ctx, "%s lies outside the %" PRId64 "x%" PRId64 " picture",
                             tp_label_shape("zone", counter->zone_names, i).text, width, height);
    return TRIPOD_OK;
}

static int side_of(double distance) { return distance < 0 ? -1 : 1; }

/* Counts a crossing if the track is now clear of the line on the other side, and came between its ends. */
static tripod_status confirm_crossing(tp_counter *counter, const tp_counted_track *counted, tp_line_state *state,
                                      double margin) {
    if (fabs(state->distance) <= margin)
        return TRIPOD_OK;
    const int side = side_of(state->distance);
    if (side == -state->side && state->net_crossings * side > 0) {
        state->last.direction = side > 0 ? TRIPOD_TO_RIGHT : TRIPOD_TO_LEFT;
        TP_TRY(TP_MAKE_ROOM(counter->ctx, counter->pending, counter->pending.count + 1));
        size_t at = counter->pending.count++;
        for (; at && counter->pending.items[at - 1].crossing.frame > state->last.frame; at--)
            counter->pending.items[at] = counter->pending.items[at - 1];
        counter->pending.items[at] = (tp_pending_crossing){state->last, counted->class_index};
    }
    state->side = side;
    state->net_crossings = 0;
    return TRIPOD_OK;
}

static tripod_status update_line(tp_counter *counter, const tp_counted_track *counted, int index, double x, double y,
                                 const tripod_sighting *sighting) {
    const tripod_line line = counter->lines.items[index];
    tp_line_state *state = &counted->line_states[index];
    const double dx = line.x1 - line.x0, dy = line.y1 - line.y0, length = sqrt(dx * dx + dy * dy);
    const double distance = (dx * (y - line.y0) - dy * (x - line.x0)) / length;
    if (state->side && side_of(distance) != side_of(state->distance)) {
        const double share = state->distance / (state->distance - distance);
        const double along = (dx * (counted->x + share * (x - counted->x) - line.x0) +
                              dy * (counted->y + share * (y - counted->y) - line.y0)) /
                             length;
        if (along >= -1e-3 && along <= length + 1e-3) {
            state->net_crossings += side_of(distance);
            state->last = (tripod_crossing){sighting->frame, sighting->track, sighting->time_s, index, TRIPOD_TO_LEFT};
        }
    }
    state->distance = distance;
    state->margin = fmax(clear_share * sighting->box.height, least_margin);
    return confirm_crossing(counter, counted, state, state->side ? state->margin : state->margin / 3);
}

static tripod_status end_visit(tp_counter *counter, const tp_counted_track *counted, tp_zone_state *state) {
    tripod_zone_totals *totals = &counter->zone_totals.items[state->visit.zone];
    state->is_inside = false;
    totals->visits++;
    totals->seconds += state->visit.leave_s - state->visit.enter_s;
    TP_APPEND(counter->ctx, counter->visit_classes, counted->class_index);
    TP_APPEND(counter->ctx, counter->visits, state->visit);
    return TRIPOD_OK;
}

static tripod_status update_zone(tp_counter *counter, const tp_counted_track *counted, int index, double x, double y,
                                 const tripod_sighting *sighting) {
    const tripod_polygon *zone = &counter->zones[index];
    tp_zone_state *state = &counted->zone_states[index];
    const double last_s = counted->last.time_s, step_s = sighting->time_s - last_s;
    double shares[] = {1, 1};
    /* A thin zone may lie wholly between two sightings. */
    const bool is_inside = tp_is_in_polygon(zone, x, y);
    if (is_inside || (!tp_is_in_polygon(zone, counted->x, counted->y) &&
                      tp_passes_through(zone, (tripod_line){counted->x, counted->y, x, y}, shares))) {
        if (!state->is_inside)
            *state = (tp_zone_state){true, {sighting->track, sighting->time_s - (1 - shares[0]) * step_s, 0, index}};
        state->visit.leave_s = sighting->time_s - (1 - shares[1]) * step_s;
    }
    return state->is_inside && sighting->time_s - state->visit.leave_s >= longest_absence_s
               ? end_visit(counter, counted, state)
               : TRIPOD_OK;
}

static bool is_at_edge(const tp_counter *counter, const tripod_sighting *sighting) {
    const tp_box box = box_of(sighting->box);
    return counter->width > 0 && touches_edge(box_grown(box, 0.05), counter->width, counter->height);
}

/* What comes or goes at the picture's edge is seen only part of the way, so its path is drawn on by two steps. That
 * lets it cross a line close to the edge. `way` is -1 before the first sighting, and 1 after the last. */
static tripod_status step_outside(tp_counter *counter, tp_counted_track *counted, int way) {
    const double x = counted->x + 2 * way * counted->step_x, y = counted->y + 2 * way * counted->step_y;
    for (size_t i = 0; i < counter->lines.count; i++) {
        tp_line_state *state = &counted->line_states[i];
        if (way < 0)
            state->side = 0;
        TP_TRY(update_line(counter, counted, (int)i, x, y, &counted->last));
        TP_TRY(confirm_crossing(counter, counted, state, 0));
    }
    counted->x = x;
    counted->y = y;
    return TRIPOD_OK;
}

static tp_counted_track *find_track(const tp_counter *counter, s64 track) {
    TP_EACH(counted, counter->tracks) {
        if (counted->track == track)
            return counted;
    }
    return NULL;
}

static tripod_status count_sighting(tp_counter *counter, const tripod_sighting *sighting, int class_index) {
    const size_t bytes = counter->lines.count * sizeof(tp_line_state) + counter->zone_count * sizeof(tp_zone_state);
    if (!bytes)
        return TRIPOD_OK;
    tp_counted_track *counted = find_track(counter, sighting->track);
    if (!counted) {
        TP_TRY(TP_MAKE_ROOM(counter->ctx, counter->tracks, counter->tracks.count + 1));
        tp_line_state *line_states = calloc(1, bytes);
        if (!line_states)
            return TP_ERROR(counter->ctx, TRIPOD_OUT_OF_MEMORY, "no memory for a track");
        counted = &counter->tracks.items[counter->tracks.count++];
        *counted = (tp_counted_track){sighting->track, .line_states = line_states,
                                      .zone_states = (tp_zone_state *)(line_states + counter->lines.count)};
    }
    const double x = box_of(sighting->box).x, y = anchor_y(box_of(sighting->box), counter->anchor);
    counted->class_index = class_index;
    if (!counted->sightings++) {
        counted->x = x;
        counted->y = y;
        counted->last = *sighting;
    }
    const double frames = (double)TP_MAX(sighting->frame - counted->last.frame, 1);
    counted->step_x = (x - counted->x) / frames;
    counted->step_y = (y - counted->y) / frames;
    for (size_t i = 0; i < counter->zone_count; i++)
        TP_TRY(update_zone(counter, counted, (int)i, x, y, sighting));
    if (counted->sightings == 2 && counted->last.frame - counter->first_frame > 1 &&
        is_at_edge(counter, &counted->last))
        TP_TRY(step_outside(counter, counted, -1));
    for (size_t i = 0; i < counter->lines.count; i++)
        TP_TRY(update_line(counter, counted, (int)i, x, y, sighting));
    counted->last = *sighting;
    counted->x = x;
    counted->y = y;
    return TRIPOD_OK;
}

tripod_status tp_count_ending(tp_counter *counter, s64 track) {
    tp_counted_track *counted = find_track(counter, track);
    if (!counted)
        return TRIPOD_OK;
    TP_TRY(is_at_edge(counter, &counted->last) ? step_outside(counter, counted, 1) : TRIPOD_OK);
    for (size_t i = 0; i < counter->lines.count; i++)
        TP_TRY(confirm_crossing(counter, counted, &counted->line_states[i], counted->line_states[i].margin / 3));
    for (size_t i = 0; i < counter->zone_count; i++)
        if (counted->zone_states[i].is_inside)
            TP_TRY(end_visit(counter, counted, &counted->zone_states[i]));
    free(counted->line_states); // NOLINT(clang-analyzer-unix.Malloc): it misses that the next line replaces the track.
    *counted = counter->tracks.items[--counter->tracks.count];
    return TRIPOD_OK;
}

static tripod_status count_frame(tp_counter *counter, double time_s) {
    double earliest_open_s = INFINITY;
    TP_EACH(totals, counter->zone_totals) { totals->inside = 0; }
    TP_EACH(counted, counter->tracks) {
        for (const tp_line_state *state = counted->line_states; state < counted->line_states + counter->lines.count;
             state++)
            if (state->net_crossings)
                earliest_open_s = fmin(earliest_open_s, state->last.time_s);
        for (size_t i = 0; i < counter->zone_count; i++)
            counter->zone_totals.items[i].inside +=
                counted->zone_states[i].is_inside && counted->zone_states[i].visit.leave_s == time_s;
    }
    TP_EACH(totals, counter->zone_totals) { totals->most_inside = TP_MAX(totals->most_inside, totals->inside); }
    size_t kept = 0;
    TP_EACH(pending, counter->pending) {
        const tripod_crossing *crossing = &pending->crossing;
        if (crossing->time_s > fmax(earliest_open_s, time_s - TRIPOD_CROSSING_DELAY_S)) {
            counter->pending.items[kept++] = *pending;
            continue;
        }
        tripod_line_totals *totals = &counter->line_totals.items[crossing->line];
        ++*(crossing->direction == TRIPOD_TO_LEFT ? &totals->left : &totals->right);
        TP_APPEND(counter->ctx, counter->crossing_classes, pending->class_index);
        TP_APPEND(counter->ctx, counter->crossings, *crossing);
    }
    counter->pending.count = kept;
    return TRIPOD_OK;
}

tripod_status tp_count_tracked_frame(tp_counter *counter, const tripod_tracked_frame *frame) {
    counter->first_frame = counter->has_started ? counter->first_frame : frame->frame;
    counter->has_started = true;
    for (size_t i = 0; i < frame->sighting_count; i++)
        TP_TRY(count_sighting(counter, &frame->sightings[i], frame->classes ? frame->classes[i] : TRIPOD_NO_CLASS));
    TP_TRY(count_frame(counter, frame->time_s));
    for (size_t i = 0; i < frame->ended_count; i++)
        TP_TRY(tp_count_ending(counter, frame->ended[i]));
    return TRIPOD_OK;
}

tripod_status tp_count_end(tp_counter *counter) {
    while (counter->tracks.count)
        TP_TRY(tp_count_ending(counter, counter->tracks.items->track));
    return count_frame(counter, INFINITY);
}

void tp_clear_counted(tp_counter *counter) {
    counter->crossings.count = counter->crossing_classes.count = 0;
    counter->visits.count = counter->visit_classes.count = 0;
}

void tp_release_counter(tp_counter *counter) {
    TP_EACH(counted, counter->tracks) { free(counted->line_states); }
    void *lists[] = {
        counter->lines.items,  counter->zones,         counter->line_totals.items,      counter->zone_totals.items,
        counter->tracks.items, counter->pending.items, counter->crossings.items,        counter->visits.items,
        counter->line_names,   counter->zone_names,    counter->crossing_classes.items, counter->visit_classes.items};
    for (size_t i = 0; i < TP_COUNT(lists); i++)
        free(lists[i]);
}

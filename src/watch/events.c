#include "watch/events.h"

#include "watch/polygon.h"

/* Differences of timestamps carry rounding errors: 0.3 - 0.2 is less than 0.1. */
static bool has_lasted(double from_s, double to_s, double seconds) { return to_s - from_s >= seconds - 1e-6; }

const tripod_event *tp_events_ongoing(const tp_events *events) {
    const tripod_event *event = &events->current;
    return events->open && has_lasted(event->start_s, event->end_s, events->min_length) ? event : NULL;
}

static const tripod_event *close_event(tp_events *events) {
    const bool is_long_enough = tp_events_ongoing(events);
    events->open = false;
    if (!is_long_enough)
        return NULL;
    events->count++;
    events->ended = events->current;
    return &events->ended;
}

/* On its way from one box to the next, was the track's anchor in a zone? */
static bool is_in_zone(const tp_events *events, tp_box from, tp_box to) {
    const tripod_line path = {from.x, anchor_y(from, events->anchor), to.x, anchor_y(to, events->anchor)};
    double shares[2];
    for (const tripod_polygon *zone = events->zones; zone && zone < events->zones + events->zone_count; zone++)
        if (tp_is_in_polygon(zone, path.x1, path.y1) ||
            (!tp_is_in_polygon(zone, path.x0, path.y0) && tp_passes_through(zone, path, shares)))
            return true;
    return !events->zone_count;
}

static void enclose(tripod_event *event, const tp_tracker *tracker, tp_box box) {
    if (event->width)
        box = box_around(
            box, box_from_sides(event->left, event->top, event->left + event->width, event->top + event->height));
    event->left = (int32_t)lround(TP_CLAMP(left_of(box), 0, tracker->width - 1));
    event->top = (int32_t)lround(TP_CLAMP(top_of(box), 0, tracker->height - 1));
    event->width = (int32_t)lround(TP_CLAMP(right_of(box), event->left + 1, tracker->width)) - event->left;
    event->height = (int32_t)lround(TP_CLAMP(bottom_of(box), event->top + 1, tracker->height)) - event->top;
}

/* Makes the event cover a measurement, unless the event before already does. */
static void include(tp_events *events, const tp_tracker *tracker, const tp_measurement *seen) {
    tripod_event *event = &events->current;
    if (seen->frame <= events->ended.last_frame)
        return;
    if (!events->open)
        *event = (tripod_event){events->count + 1, seen->time_s, seen->time_s, seen->frame, .last_frame = seen->frame};
    /* Callers may have acted on the start of an event that is ongoing. */
    if (seen->frame < event->first_frame && !events->is_announced) {
        event->start_s = seen->time_s;
        event->first_frame = seen->frame;
    }
    if (seen->frame > event->last_frame) {
        event->end_s = seen->time_s;
        event->last_frame = seen->frame;
    }
    events->open = true;
    enclose(event, tracker, seen->box);
}

static bool counts(const tp_events *events, const tp_track *track, size_t index) {
    const tp_measurement *history = track->history.items;
    return is_in_zone(events, history[index - (index > 0)].box, history[index].box);
}

static bool is_present(const tp_events *events, const tp_tracker *tracker, const tp_track *track) {
    return is_reported(tracker, track) && !is_parked(tracker, track) && counts(events, track, track->history.count - 1);
}

/* A track proves itself only after some frames, which then belong to the event too. */
static void include_track(tp_events *events, const tp_tracker *tracker, const tp_track *track) {
    const bool is_new = track->rest.woken_frame == tracker->frame;
    for (size_t i = is_new ? 0 : track->history.count - 1; i < track->history.count; i++)
        if (tracker->time_s - track->history.items[i].time_s <= TRIPOD_EVENT_DELAY_S &&
            track->history.items[i].time_s >= fmin(track->rest.woken_from_s, tracker->time_s) &&
            counts(events, track, i))
            include(events, tracker, &track->history.items[i]);
}

/* Something that appeared in time to continue the event may still prove to be an object. */
static bool awaits_candidate(const tp_events *events, const tp_tracker *tracker) {
    TP_EACH(track, tracker->tracks) {
        if (!track->is_confirmed && is_updated(tracker, track) && tp_may_be_object(tracker, track) &&
            tracker->time_s - track->first.time_s < TRIPOD_EVENT_DELAY_S &&
            !has_lasted(events->current.end_s, track->first.time_s, events->post_event))
            return true;
    }
    return false;
}

const tripod_event *tp_events_add(tp_events *events, const tp_tracker *tracker) {
    tripod_event *event = &events->current;
    int32_t present = 0;
    bool is_pausing = false;
    events->is_announced = tp_events_ongoing(events);
    TP_EACH(track, tracker->tracks) {
        if (!events->open || track->seen_frame < tracker->frame - 1 || !is_present(events, tracker, track))
            continue;
        /* One that goes while it pauses was part of the event until then. */
        if (!is_updated(tracker, track))
            include(events, tracker, last_measurement(track));
        /* Two frames in a row never make a pause, however far apart, or a time lapse would have no events. */
        is_pausing |= is_updated(tracker, track) &&
                      (track->rest.woken_frame < tracker->frame || event->last_frame == tracker->frame - 1);
    }
    const bool is_over = events->open && !is_pausing && has_lasted(event->end_s, tracker->time_s, events->post_event) &&
                         !awaits_candidate(events, tracker);
    const tripod_event *ended = is_over ? close_event(events) : NULL;
    events->is_announced &= !is_over;
    TP_EACH(track, tracker->tracks) {
        if (!is_updated(tracker, track) || !is_present(events, tracker, track))
            continue;
        present++;
        if (track->rest.active_frame == tracker->frame)
            include_track(events, tracker, track);
    }
    event->most_objects = TP_MAX(event->most_objects, present);
    return ended;
}

tripod_status tp_list_present(tripod_context *ctx, const tp_events *events, const tp_tracker *tracker, tp_boxes *list) {
    tp_clear_boxes(list);
    TP_EACH(track, tracker->tracks) {
        if (!is_updated(tracker, track) || !is_present(events, tracker, track))
            continue;
        const tp_box box = last_measurement(track)->box;
        const tripod_detection seen = {(float)left_of(box), (float)top_of(box), (float)box.width, (float)box.height, 1};
        TP_TRY(tp_add_box(ctx, list, seen, class_of(tracker, track)));
    }
    return TRIPOD_OK;
}

const tripod_event *tp_events_close(tp_events *events, const tp_tracker *tracker) {
    TP_EACH(track, tracker->tracks) {
        if (events->open && is_updated(tracker, track) && is_present(events, tracker, track))
            include(events, tracker, last_measurement(track));
    }
    return close_event(events);
}

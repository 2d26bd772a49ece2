#include "watch/events.h"

#include "core/portable.h"

const tripod_event *tp_events_ongoing(const tp_events *events) {
    const tripod_event *event = &events->current;
    return events->open && tp_has_lasted(event->start_s, event->end_s, events->min_length) ? event : NULL;
}

const tripod_event *tp_events_close(tp_events *events) {
    const bool is_long_enough = tp_events_ongoing(events);
    events->open = false;
    if (!is_long_enough)
        return NULL;
    events->count++;
    events->ended = events->current;
    return &events->ended;
}

static void enclose(tripod_event *event, const tripod_blob *object) {
    const int right = TP_MAX(event->left + event->width, object->left + object->width);
    const int bottom = TP_MAX(event->top + event->height, object->top + object->height);
    event->left = TP_MIN(event->left, object->left);
    event->top = TP_MIN(event->top, object->top);
    event->width = right - event->left;
    event->height = bottom - event->top;
}

const tripod_event *tp_events_add(tp_events *events, int64_t frame, double time_s, const tripod_blob *objects,
                                  size_t count) {
    tripod_event *event = &events->current;
    if (!count)
        return events->open && tp_has_lasted(event->end_s, time_s, events->post_event) ? tp_events_close(events) : NULL;

    /* After still frames, the pause may reach its length only now. Two moving frames in a row never
     * make a pause, however far apart, or a time lapse would have no events. */
    const bool paused =
        events->open && frame > event->last_frame + 1 && time_s - event->end_s > events->post_event + 1e-6;
    const tripod_event *ended = paused ? tp_events_close(events) : NULL;
    if (!events->open)
        *event = (tripod_event){.number = events->count + 1,
                                .start_s = time_s,
                                .first_frame = frame,
                                .left = objects->left,
                                .top = objects->top};
    events->open = true;
    event->end_s = time_s;
    event->last_frame = frame;
    event->most_objects = TP_MAX(event->most_objects, (int32_t)count);
    for (size_t i = 0; i < count; i++)
        enclose(event, &objects[i]);
    return ended;
}

#include "output/json_line.h"

#include "base/json.h"
#include "settings/counting.h"

static json_t *date_of(const record *next, double time_s) { return date_as_json(unix_time_at(next->clock, time_s)); }

static json_t *class_of(const record *next) { return *next->class_name ? name_as_json(next->class_name) : NULL; }

/* Each name once. */
static json_t *classes_of(const camera_info *camera, tripod_found objects) {
    json_t *names = json_array();
    for (size_t i = 0; i < objects.count; i++) {
        const char *name = class_name(camera, objects.classes[i]);
        size_t first = 0;
        while (objects.classes[first] != objects.classes[i])
            first++;
        if (*name && first == i)
            json_array_append_new(names, name_as_json(name));
    }
    return names;
}

static json_t *event_start_fields(const record *next) {
    const tripod_event *event = &next->start.motion;
    const json_entry fields[] = {{"event", json_integer(event->number)},
                                 {"time_s", seconds_as_json(event->start_s)},
                                 {"time", date_of(next, event->start_s)},
                                 {"classes", classes_of(next->camera, next->start.objects)},
                                 {"snapshot", name_as_json(next->start.snapshot)}};
    return object_of(fields, COUNT(fields));
}

static json_t *event_fields(const record *next) {
    const tripod_event *event = &next->event.motion;
    const json_entry fields[] = {{"event", json_integer(event->number)},
                                 {"start_s", seconds_as_json(event->start_s)},
                                 {"end_s", seconds_as_json(event->end_s)},
                                 {"start_time", date_of(next, event->start_s)},
                                 {"end_time", date_of(next, event->end_s)},
                                 {"clip", *next->event.clip.text ? json_string(next->event.clip.text) : NULL}};
    return object_of(fields, COUNT(fields));
}

static json_t *crossing_fields(const record *next) {
    const tripod_crossing *crossing = &next->crossing;
    const json_entry fields[] = {
        {"time_s", seconds_as_json(crossing->time_s)},
        {"frame", json_integer(crossing->frame)},
        {"track", json_integer(crossing->track)},
        {"line", json_string(next->camera->settings->lines.names[crossing->line])},
        {"direction", json_string(direction_name(next->camera->settings, crossing->line, crossing->direction))},
        {"time", date_of(next, crossing->time_s)},
        {"class", class_of(next)},
        {"speed_m_s", seconds_as_json(next->speed_m_s)}};
    return object_of(fields, COUNT(fields));
}

static json_t *visit_fields(const record *next) {
    const tripod_visit *visit = &next->visit;
    const json_entry fields[] = {{"zone", json_string(next->camera->settings->zones.names[visit->zone])},
                                 {"track", json_integer(visit->track)},
                                 {"enter_s", seconds_as_json(visit->enter_s)},
                                 {"leave_s", seconds_as_json(visit->leave_s)},
                                 {"enter_time", date_of(next, visit->enter_s)},
                                 {"leave_time", date_of(next, visit->leave_s)},
                                 {"class", class_of(next)}};
    return object_of(fields, COUNT(fields));
}

static json_t *track_fields(const record *next) {
    const track_record *track = &next->track;
    const json_entry fields[] = {{"track", json_integer(track->track)},
                                 {"class", *track->class_name ? name_as_json(track->class_name) : NULL},
                                 {"first_s", seconds_as_json(track->first_s)},
                                 {"last_s", seconds_as_json(track->last_s)},
                                 {"first_time", date_of(next, track->first_s)},
                                 {"last_time", date_of(next, track->last_s)},
                                 {"distance_m", seconds_as_json(track->distance_m)}};
    return object_of(fields, COUNT(fields));
}

static json_t *gap_start_fields(const record *next) {
    const json_entry fields[] = {{"time_s", seconds_as_json(next->gap.start_s)},
                                 {"time", date_of(next, next->gap.start_s)},
                                 {"cause", name_as_json(next->gap.cause)}};
    return object_of(fields, COUNT(fields));
}

static json_t *gap_fields(const record *next) {
    const gap_record *gap = &next->gap;
    const json_entry fields[] = {{"start_s", seconds_as_json(gap->start_s)},
                                 {"end_s", seconds_as_json(gap->end_s)},
                                 {"start_time", date_of(next, gap->start_s)},
                                 {"end_time", date_of(next, gap->end_s)},
                                 {"cause", name_as_json(gap->cause)}};
    return object_of(fields, COUNT(fields));
}

static json_t *message_fields(const record *next) {
    const json_entry fields[] = {{"code", json_integer(next->message.code)},
                                 {"text", name_as_json(next->message.text)}};
    return object_of(fields, COUNT(fields));
}

char *as_json_line(const record *next) {
    static json_t *(*const fields[])(const record *next) = {[EVENT_START_RECORD] = event_start_fields,
                                                            [EVENT_RECORD] = event_fields,
                                                            [CROSSING_RECORD] = crossing_fields,
                                                            [VISIT_RECORD] = visit_fields,
                                                            [TRACK_RECORD] = track_fields,
                                                            [GAP_START_RECORD] = gap_start_fields,
                                                            [GAP_RECORD] = gap_fields,
                                                            [MESSAGE_RECORD] = message_fields};
    const json_entry head[] = {{"type", json_string(record_names[next->type])},
                               {"camera", next->camera ? name_as_json(next->camera->plan->name) : NULL}};
    json_t *object = object_of(head, COUNT(head));
    const bool is_whole = fields[next->type] && json_object_update_new(object, fields[next->type](next)) == 0;
    char *line = is_whole ? json_dumps(object, JSON_COMPACT | JSON_REAL_PRECISION(12)) : NULL;
    json_decref(object);
    return line;
}

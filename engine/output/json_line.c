#include "output/json_line.h"

#include "base/json.h"
#include "settings/counting.h"

static json_t *date_of(const record *next, double time_s) { return date_as_json(unix_time_at(next->clock, time_s)); }

static json_t *class_of(const record *next) { return *next->class_name ? name_as_json(next->class_name) : NULL; }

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
    static const struct {
        const char *name;
        json_t *(*fields)(const record *next);
    } types[] = {[EVENT_RECORD] = {"event", event_fields},
                 [CROSSING_RECORD] = {"crossing", crossing_fields},
                 [VISIT_RECORD] = {"visit", visit_fields},
                 [GAP_RECORD] = {"gap", gap_fields},
                 [MESSAGE_RECORD] = {"message", message_fields}};
    const json_entry head[] = {{"type", json_string(types[next->type].name)},
                               {"camera", next->camera ? name_as_json(next->camera->plan->name) : NULL}};
    json_t *object = object_of(head, COUNT(head));
    const bool is_whole = json_object_update_new(object, types[next->type].fields(next)) == 0;
    char *line = is_whole ? json_dumps(object, JSON_COMPACT | JSON_REAL_PRECISION(12)) : NULL;
    json_decref(object);
    return line;
}

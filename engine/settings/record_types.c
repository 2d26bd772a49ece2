#include "settings/record_types.h"

#include <string.h>

const char *const record_names[] = {[EVENT_START_RECORD] = "event_start",
                                    [EVENT_RECORD] = "event",
                                    [CROSSING_RECORD] = "crossing",
                                    [VISIT_RECORD] = "visit",
                                    [TRACK_RECORD] = "track",
                                    [GAP_START_RECORD] = "gap_start",
                                    [GAP_RECORD] = "gap",
                                    [MESSAGE_RECORD] = "message"};

static const char records_form[] = "all, or some of event_start, event, crossing, visit, track, gap_start and gap";

/* 0 if there is none. */
static unsigned types_named(const char *name, size_t length) {
    for (unsigned type = 0; type < MESSAGE_RECORD; type++)
        if (record_names[type] && strlen(record_names[type]) == length &&
            !strncasecmp(name, record_names[type], length))
            return 1U << type;
    return length == 3 && strncasecmp(name, "all", length) == 0 ? RESULT_TYPES : 0;
}

static bool add_types(unsigned *types, const char *text) {
    for (size_t length; (length = strcspn(text += strspn(text, " ,"), " ,")); text += length) {
        if (!types_named(text, length))
            return false;
        *types |= types_named(text, length);
    }
    return *types;
}

static const char *records_from_text(const option *entry, const char *text) {
    *(unsigned *)entry->target = 0;
    return add_types(entry->target, text) ? NULL : records_form;
}

static const char *records_from_json(const option *entry, const json_t *list) {
    *(unsigned *)entry->target = 0;
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *name = json_string_value(json_array_get(list, i));
        if (!name || !add_types(entry->target, name))
            return records_form;
    }
    return json_array_size(list) ? NULL : records_form;
}

const option_type records_option = {records_from_text, records_from_json};

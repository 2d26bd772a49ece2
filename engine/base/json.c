#include "base/json.h"

#include "base/clock.h"
#include "base/files.h"

#include <libavutil/avstring.h>
#include <math.h>
#include <string.h>

json_t *name_as_json(const char *name) {
    if (!name)
        return NULL;
    path text = as_path(name);
    const uint8_t *end = (uint8_t *)text.text + strlen(text.text);
    for (const uint8_t *at = (uint8_t *)text.text; at < end;) {
        uint8_t *start = (uint8_t *)at;
        int32_t code;
        if (av_utf8_decode(&code, &at, end, 0) < 0)
            memset(start, '?', at - start);
    }
    return json_string(text.text);
}

json_t *seconds_as_json(double seconds) { return json_real(round(seconds * 1e3) / 1e3); }

json_t *date_as_json(double unix_time) { return isnan(unix_time) ? json_null() : json_string(as_date(unix_time).text); }

json_t *object_of(const json_entry *entries, size_t count) {
    json_t *object = json_object();
    for (const json_entry *entry = entries; entry < entries + count; entry++)
        json_object_set_new(object, entry->key, entry->value ? entry->value : json_null());
    return object;
}

void write_json(json_t *value, FILE *file) {
    json_dumpf(value, file, JSON_INDENT(2) | JSON_REAL_PRECISION(14));
    fputc('\n', file);
    json_decref(value);
}

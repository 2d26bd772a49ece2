#include "output/topics.h"

#include <ctype.h>
#include <libavutil/avstring.h>
#include <mosquitto.h>
#include <string.h>

static void add_level(path *topic, const char *name) {
    const bool is_text = mosquitto_validate_utf8(name, (int)strlen(name)) == MOSQ_ERR_SUCCESS;
    av_strlcat(topic->text, "/", sizeof topic->text);
    for (const unsigned char *c = (const unsigned char *)name; *c; c++) {
        const bool is_plain = !strchr("/+#%", *c) && (is_text || (*c >= ' ' && *c <= '~'));
        av_strlcatf(topic->text, sizeof topic->text, is_plain ? "%c" : "%%%02X", *c);
    }
}

path camera_topic(const camera_plan *camera, const char *last) {
    path topic = as_path("tripod");
    add_level(&topic, camera->name);
    add_level(&topic, last);
    return topic;
}

path zone_topic(const camera_plan *camera, size_t zone) {
    path topic = camera_topic(camera, "zone");
    add_level(&topic, camera->settings.zones.names[zone]);
    return topic;
}

path line_topic(const camera_plan *camera, size_t line, tripod_direction direction) {
    path topic = camera_topic(camera, "line");
    add_level(&topic, camera->settings.lines.names[line]);
    add_level(&topic, direction == TRIPOD_TO_LEFT ? "left" : "right");
    return topic;
}

path as_id(const char *prefix, const char *name) {
    path id = with_suffix(prefix, "_");
    for (const unsigned char *c = (const unsigned char *)name; *c; c++)
        av_strlcatf(id.text, sizeof id.text, isalnum(*c) || *c == '_' ? "%c" : "-%02x", *c);
    return id;
}

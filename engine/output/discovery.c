#include "output/discovery.h"

#include "base/json.h"
#include "output/topics.h"
#include "settings/counting.h"

#include <stdlib.h>
#include <string.h>

/* Takes `own` over, which has the keys of this entity alone. */
static outcome publish_entity(publisher *to, const camera_plan *camera, const char *component, const char *id,
                              json_t *own) {
    const path device = as_id("tripod", camera->name),
               topic = join_path(join_path(join_path("homeassistant", component).text, device.text).text,
                                 join_path(id, "config").text);
    json_t *entity =
        json_pack("{s:s++, s:s, s:{s:[s], s:o, s:s, s:s}, s:{s:s, s:s}}", "unique_id", device.text, ".", id,
                  "availability_topic", camera_topic(camera, "available").text, "device", "identifiers", device.text,
                  "name", name_as_json(camera->name), "model", "tripod", "sw_version", tripod_version(), "origin",
                  "name", "tripod", "sw_version", tripod_version());
    char *text = json_object_update_new(entity, own) == 0 ? json_dumps(entity, JSON_COMPACT) : NULL;
    outcome result = text ? publish_state(to, topic.text, text, strlen(text)) : out_of_memory();
    free(text);
    json_decref(entity);
    return result;
}

/* A total may start again, as it does each day. */
static outcome publish_line(publisher *to, const camera_plan *camera, size_t line, tripod_direction direction) {
    const char *name = camera->settings.lines.names[line];
    return publish_entity(to, camera, "sensor", as_id(direction == TRIPOD_TO_LEFT ? "left" : "right", name).text,
                          json_pack("{s:s++, s:s, s:s}", "name", name, " ",
                                    direction_name(&camera->settings, (int)line, direction), "state_topic",
                                    line_topic(camera, line, direction).text, "state_class", "total_increasing"));
}

outcome publish_discovery(publisher *to, const camera_plan *camera) {
    TRY(publish_entity(to, camera, "binary_sensor", "motion",
                       json_pack("{s:s, s:s, s:s}", "name", "Motion", "device_class", "motion", "state_topic",
                                 camera_topic(camera, "motion").text)));
    TRY(publish_entity(to, camera, "image", "snapshot",
                       json_pack("{s:s, s:s, s:s}", "name", "Snapshot", "content_type", "image/jpeg", "image_topic",
                                 camera_topic(camera, "snapshot").text)));
    const shape_list *zones = &camera->settings.zones;
    for (size_t i = 0; i < zones->count; i++)
        TRY(publish_entity(to, camera, "sensor", as_id("zone", zones->names[i]).text,
                           json_pack("{s:s, s:s, s:s}", "name", zones->names[i], "state_topic",
                                     zone_topic(camera, i).text, "state_class", "measurement")));
    for (size_t i = 0; i < camera->settings.lines.count; i++) {
        TRY(publish_line(to, camera, i, TRIPOD_TO_LEFT));
        TRY(publish_line(to, camera, i, TRIPOD_TO_RIGHT));
    }
    return DONE;
}

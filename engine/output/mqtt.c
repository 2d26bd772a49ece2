/* Turns a camera's records into the messages of --mqtt. */
#include "output/discovery.h"
#include "output/json_line.h"
#include "output/outputs.h"
#include "output/topics.h"
#include "output/totals.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct mqtt {
    const camera_plan *plan;
    publisher *broker;
    path client_id, available;
    bool is_online, has_motion, has_counts;
    int64_t inside[MOST_SHAPES], crossed[MOST_SHAPES][2]; /* As they were last published. */
} mqtt;

static bool wants_mqtt(const camera_settings *settings) { return settings->alerts.broker; }

static outcome publish_text(const mqtt *self, const char *topic, const char *text) {
    return publish_state(self->broker, topic, text, strlen(text));
}

static outcome set_motion(mqtt *self, bool has_motion) {
    self->has_motion = has_motion;
    return publish_text(self, camera_topic(self->plan, "motion").text, has_motion ? "ON" : "OFF");
}

static outcome set_online(mqtt *self, bool is_online) {
    self->is_online = is_online;
    return publish_text(self, self->available.text, is_online ? ONLINE : OFFLINE);
}

static outcome open_mqtt(void *state, const camera_info *camera) {
    mqtt *self = state;
    self->plan = camera->plan;
    /* With the same ID, a new connection ends a dead one, whose will would otherwise come after it. */
    self->client_id = as_id("tripod", camera->plan->name);
    self->available = camera_topic(camera->plan, "available");
    TRY(open_publisher(camera, self->client_id.text, self->available.text, &self->broker));
    TRY(publish_discovery(self->broker, camera->plan));
    return set_motion(self, false);
}

static outcome publish_count(const mqtt *self, const char *topic, int64_t count, int64_t *published) {
    char text[24];
    snprintf(text, sizeof text, "%" PRId64, *published = count);
    return publish_text(self, topic, text);
}

static outcome publish_counts(mqtt *self, const totals *sums) {
    const camera_settings *settings = &self->plan->settings;
    for (size_t i = 0; i < settings->zones.count; i++)
        if (!self->has_counts || sums->zones[i].inside != self->inside[i])
            TRY(publish_count(self, zone_topic(self->plan, i).text, sums->zones[i].inside, &self->inside[i]));
    for (size_t i = 0; i < settings->lines.count; i++)
        for (tripod_direction way = TRIPOD_TO_LEFT; way <= TRIPOD_TO_RIGHT; way++) {
            const int64_t count = way == TRIPOD_TO_LEFT ? sums->lines[i].left : sums->lines[i].right;
            if (!self->has_counts || count != self->crossed[i][way])
                TRY(publish_count(self, line_topic(self->plan, i, way).text, count, &self->crossed[i][way]));
        }
    self->has_counts = true;
    return DONE;
}

/* The snapshot goes first, so that whatever ON sets off finds the new picture. */
static outcome publish_states(mqtt *self, const record *next) {
    switch (next->type) {
    case PICTURE_RECORD: return next->frame.input->picture && !self->is_online ? set_online(self, true) : DONE;
    case GAP_START_RECORD: return set_online(self, false);
    case EVENT_START_RECORD:
        if (next->start.jpeg)
            TRY(publish_state(self->broker, camera_topic(self->plan, "snapshot").text, next->start.jpeg,
                              next->start.jpeg_size));
        return set_motion(self, true);
    case EVENT_RECORD: return set_motion(self, false);
    case TRACKED_RECORD:
    case FRAME_RECORD: return publish_counts(self, next->sums);
    default: return DONE;
    }
}

static outcome take_for_mqtt(void *state, record *next) {
    mqtt *self = state;
    TRY(publish_states(self, next));
    if (!(RESULT_TYPES >> next->type & 1))
        return DONE;
    char *line = as_json_line(next);
    outcome result =
        line ? publish_record(self->broker, camera_topic(self->plan, "records").text, line) : out_of_memory();
    free(line);
    return result;
}

static outcome release_mqtt(void *state) {
    mqtt *self = state;
    outcome result = self->has_motion ? set_motion(self, false) : DONE;
    close_publisher(self->broker);
    return result;
}

const output_type mqtt_output = {sizeof(mqtt),          .is_wanted = wants_mqtt, .open = open_mqtt,
                                 .take = take_for_mqtt, .release = release_mqtt, .is_alert = true};

/* One connection to an MQTT broker, through libmosquitto. It sends one message at a time, and only one thread uses it.
 */
#ifndef OUTPUT_MQTT_LINK_H
#define OUTPUT_MQTT_LINK_H

#include "settings/settings.h"

typedef struct mqtt_link {
    struct mosquitto *client;
    bool is_connected, is_busy; /* The second until the broker has confirmed the last message. */
    double deadline_s;
    char trouble[256]; /* Why it has failed, or empty. */
} mqtt_link;

/* Starts to connect. It must be closed even if it has trouble. The will is retained. */
void open_link(mqtt_link *link, const camera_settings *settings, const char *client_id, const char *will_topic,
               const char *will);
/* For a link that is connected and not busy. */
void publish(mqtt_link *link, const char *topic, const void *payload, size_t size, bool is_retained);
/* Does the link's work. It waits for the broker, or until the descriptor `wake` can be read, for a fraction of a
 * second. */
void serve_link(mqtt_link *link, int wake);
/* The broker publishes the will, unless `is_done`. */
void close_link(mqtt_link *link, bool is_done);

#endif

#include "output/mqtt_link.h"

#include "base/clock.h"

#include <errno.h>
#include <libavutil/avstring.h>
#include <libavutil/common.h>
#include <mosquitto.h>
#include <poll.h>
#include <string.h>

enum { AT_LEAST_ONCE = 1, KEEP_ALIVE_S = 30, STEP_MS = 250 };
/* The second leaves a slow uplink time for a snapshot. */
static const double connecting_s = 5, confirming_s = 20;

static void note_trouble(mqtt_link *link, const char *cause) {
    if (*link->trouble)
        return;
    const size_t length = FFMIN(av_strlcpy(link->trouble, cause, sizeof link->trouble), sizeof link->trouble - 1);
    if (length && link->trouble[length - 1] == '.')
        link->trouble[length - 1] = 0;
}

static bool check(mqtt_link *link, int code) {
    if (code != MOSQ_ERR_SUCCESS)
        note_trouble(link, code == MOSQ_ERR_ERRNO ? strerror(errno) : mosquitto_strerror(code));
    return code == MOSQ_ERR_SUCCESS;
}

static void take_answer(struct mosquitto *client, void *arg, int code) {
    mqtt_link *link = arg;
    link->is_connected = code == 0;
    if (code)
        note_trouble(link, mosquitto_connack_string(code));
}

static void take_confirmation(struct mosquitto *client, void *link, int message) {
    ((mqtt_link *)link)->is_busy = false;
}

/* Only the log says what is wrong with a certificate. */
static void take_log(struct mosquitto *client, void *link, int level, const char *text) {
    if (level == MOSQ_LOG_ERR)
        note_trouble(link, text);
}

static bool use_tls(mqtt_link *link, const camera_settings *settings) {
    const char *authorities = settings->alerts.broker_ca ? settings->alerts.broker_ca : settings->reading.tls_ca;
    return check(link, authorities ? mosquitto_tls_set(link->client, authorities, NULL, NULL, NULL, NULL)
                                   : mosquitto_int_option(link->client, MOSQ_OPT_TLS_USE_OS_CERTS, 1));
}

void open_link(mqtt_link *link, const camera_settings *settings, const char *client_id, const char *will_topic,
               const char *will) {
    *link = (mqtt_link){.deadline_s = seconds_now() + connecting_s};
    broker_address to;
    tripod_message why;
    if (free_outcome(read_broker_url(settings->alerts.broker, &to), &why) != TRIPOD_DONE) {
        note_trouble(link, why.text);
        return;
    }
    struct mosquitto *client = link->client = mosquitto_new(client_id, true, link);
    if (!check(link, client ? mosquitto_int_option(client, MOSQ_OPT_TCP_NODELAY, 1) : MOSQ_ERR_ERRNO))
        return;
    mosquitto_connect_callback_set(client, take_answer);
    mosquitto_publish_callback_set(client, take_confirmation);
    mosquitto_log_callback_set(client, take_log);
    const char *password = *to.password.text ? to.password.text : NULL;
    if ((!*to.user.text || check(link, mosquitto_username_pw_set(client, to.user.text, password))) &&
        (!uses_tls(settings->alerts.broker) || use_tls(link, settings)) &&
        check(link, mosquitto_will_set(client, will_topic, (int)strlen(will), will, AT_LEAST_ONCE, true)))
        check(link, mosquitto_connect_async(client, to.host, to.port, KEEP_ALIVE_S));
}

void publish(mqtt_link *link, const char *topic, const void *payload, size_t size, bool is_retained) {
    link->is_busy = true;
    link->deadline_s = seconds_now() + confirming_s;
    check(link, mosquitto_publish(link->client, NULL, topic, (int)size, payload, AT_LEAST_ONCE, is_retained));
}

/* libmosquitto's own loop uses select, which a run with many cameras has too many descriptors for. */
void serve_link(mqtt_link *link, int wake) {
    struct mosquitto *client = link->client;
    if (*link->trouble)
        return;
    struct pollfd waits[] = {
        {mosquitto_socket(client), (short)(POLLIN | (mosquitto_want_write(client) ? POLLOUT : 0)), 0},
        {wake, POLLIN, 0}};
    poll(waits, COUNT(waits), STEP_MS);
    if ((!(waits->revents & ~POLLOUT) || check(link, mosquitto_loop_read(client, 1))) &&
        (!(waits->revents & POLLOUT) || check(link, mosquitto_loop_write(client, 1))))
        check(link, mosquitto_loop_misc(client));
    if (mosquitto_socket(client) < 0)
        note_trouble(link, "the connection was lost");
    if ((!link->is_connected || link->is_busy) && seconds_now() > link->deadline_s)
        note_trouble(link, "it does not answer");
}

void close_link(mqtt_link *link, bool is_done) {
    if (is_done && link->is_connected)
        mosquitto_disconnect(link->client);
    mosquitto_destroy(link->client);
}

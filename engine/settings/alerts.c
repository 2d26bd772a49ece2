#include "settings/alerts.h"

#include "base/placeholders.h"
#include "media/input_name.h"
#include "media/login.h"

#include <errno.h>
#include <libavformat/avformat.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MQTT_PORT = 1883, MQTTS_PORT = 8883 };
static const char url_form[] = "mqtt://HOST:PORT or mqtts://HOST:PORT";

option_table alert_option_table(alert_settings *settings) {
    return (option_table){{
        {"--on-event", "COMMAND", "run this as each event starts and ends, with the record on its standard input",
         &text_option, .target = &settings->command},
        {"--on-event-timeout", "T", "after which that command is killed (default 30s)", &duration_option,
         .target = &settings->command_timeout_s},
        {"--mqtt", "URL", "publish to this broker, as mqtt://HOST:PORT or mqtts://USER:PASSWORD@HOST", &file_option,
         .target = &settings->broker},
        {"--mqtt-ca", "FILE", "the certificates to trust for it (default: --tls-ca, or the system's)", &file_option,
         .target = &settings->broker_ca},
    }};
}

outcome check_alerts(const alert_settings *settings) {
    if (settings->command_timeout_s < 0.1)
        return fail(TRIPOD_WRONG_USAGE, "--on-event-timeout is %g s, but must be at least 0.1 s",
                    settings->command_timeout_s);
    if (settings->broker_ca && access(settings->broker_ca, R_OK) != 0)
        return fail(TRIPOD_WRONG_USAGE, "cannot read --mqtt-ca %s: %s", settings->broker_ca, strerror(errno));
    return settings->broker ? read_broker_url(settings->broker, &(broker_address){0}) : DONE;
}

/* For text from escape_login, in which two digits follow each %. */
static path unescaped(const char *text, size_t length) {
    path plain = {""};
    char *to = plain.text;
    for (const char *end = text + length; text < end; text += *text == '%' ? 3 : 1)
        *to++ = (char)(*text == '%' ? strtol((char[]){text[1], text[2], 0}, NULL, 16) : *text);
    return plain;
}

/* The messages leave the URL out, since a password cannot be told from the rest of a wrong one. */
outcome read_broker_url(const char *url, broker_address *out) {
    if (!is_broker(url))
        return fail(TRIPOD_WRONG_USAGE, "--mqtt must be %s", url_form);
    char *filled, login[sizeof out->user.text], rest[4];
    TRY(fill_placeholders(url, true, (warning_handler){0}, &filled));
    char *escaped = escape_login(filled, false);
    av_free(filled);
    if (!escaped)
        return out_of_memory();
    av_url_split(NULL, 0, login, sizeof login, out->host, sizeof out->host, &out->port, rest, sizeof rest, escaped);
    const bool fits = strlen(escaped) < sizeof login;
    av_free(escaped);
    out->port = out->port != -1 ? out->port : uses_tls(url) ? MQTTS_PORT : MQTT_PORT;
    if (!fits || !*out->host || out->port < 1 || out->port > UINT16_MAX || (*rest && strcmp(rest, "/") != 0))
        return fail(TRIPOD_WRONG_USAGE, "--mqtt must be %s, with a port up to 65535 and nothing after it", url_form);
    const size_t user_length = strcspn(login, ":");
    const char *password = login + user_length + (login[user_length] != 0);
    out->user = unescaped(login, user_length);
    out->password = unescaped(password, strlen(password));
    return DONE;
}

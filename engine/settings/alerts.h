/* Whom a camera tells of its events while they happen. */
#ifndef SETTINGS_ALERTS_H
#define SETTINGS_ALERTS_H

#include "base/files.h"
#include "settings/option.h"

typedef struct alert_settings {
    const char *command, *broker, *broker_ca; /* Each may be NULL. */
    double command_timeout_s;
} alert_settings;

option_table alert_option_table(alert_settings *settings);
outcome check_alerts(const alert_settings *settings);

typedef struct broker_address {
    char host[256];
    int port;
    path user, password; /* Each is empty if there is none. */
} broker_address;

/* Fills in the URL's placeholders. */
outcome read_broker_url(const char *url, broker_address *out);

#endif

/* The config file, which docs/cameras.md describes. Its keys are the options' names, and go through their readers. */
#ifndef WATCH_CONFIG_H
#define WATCH_CONFIG_H

#include "watch/settings.h"

/* Starts zeroed, which is a config that says nothing. Settings point into it. */
typedef struct config {
    const char *name;
    json_t *root, *texts;
} config;

outcome load_config(const char *name, config *out);
/* By name, or NULL. */
json_t *config_cameras(const config *from);
/* Applies a camera's own settings, or for NULL those of all cameras. */
outcome apply_config(config *from, const char *camera, watch_settings *settings);
/* Gives an array of the camera's inputs, which may be empty. */
outcome config_inputs(config *from, const char *camera, json_t **inputs);
void free_config(config *from);

#endif

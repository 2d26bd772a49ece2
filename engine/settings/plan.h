/* The whole of what a run is to do: its settings, and its cameras with their names, inputs and folders.
 *
 * Settings come in layers, of which a later one overrides an earlier one: the defaults, the top of a config file, the
 * caller's own (a command line, or JSON), and last a camera's keys in a config. */
#ifndef SETTINGS_PLAN_H
#define SETTINGS_PLAN_H

#include "settings/config.h"
#include "settings/input_files.h"
#include "settings/settings.h"

enum { MOST_CONFIGS = 8 };

/* A stream, a recording, or several recordings that follow each other. */
typedef struct camera_plan {
    char *name;
    char *folder; /* NULL if nothing is to be written. */
    char **inputs;
    int input_count;
    camera_settings settings;
} camera_plan;

/* A URL may still turn out to be a recording. */
bool may_be_live(const camera_plan *camera);

/* It must be freed even after a failure. */
typedef struct run_plan {
    run_settings settings;
    camera_settings shared;       /* What each camera starts from. */
    config configs[MOST_CONFIGS]; /* Each is named by the one before it, which overrides it. */
    int config_count;

    camera_plan *cameras;
    int camera_count;
    input_files input_files; /* Of all the cameras, with their models, calibrations and configs. */
    json_t *urls;            /* Its keys are all those of the cameras. */
    json_t *environment;     /* For commands: a list of NAME=VALUE, without the passwords of those URLs. */
    bool has_index;          /* Each camera then has a folder within the output, beside index.html. */
} run_plan;

void start_plan(run_plan *plan);

/* One of these may follow. Both apply the keys at the top, after those of a config that the key "config" names. */
outcome add_config_file(run_plan *plan, const char *name);
outcome add_config_text(run_plan *plan, const char *text);

/* Once the settings are complete: adds the configs' cameras, and one for each of the inputs, which are copied. */
outcome add_cameras(run_plan *plan, const char *const *inputs, int count, warning_handler warnings);

void free_plan(run_plan *plan);

#endif

/* What can be set for a run and for each of its cameras. Options and JSON both fill these. */
#ifndef SETTINGS_SETTINGS_H
#define SETTINGS_SETTINGS_H

#include "base/dates.h"
#include "settings/alerts.h"
#include "settings/common.h"
#include "settings/objects.h"
#include "settings/record_types.h"

/* Starts zeroed. */
typedef struct run_settings {
    common_options common;
    const char *output; /* NULL if nothing is to be written. */
    const char *config_file, *metrics_file;
    unsigned records; /* The types that the caller gets, or 0 for the usual ones. */
    bool joins, resumes, jsonl;
    int jobs;
} run_settings;

static inline unsigned chosen_records(const run_settings *run) { return run->records ? run->records : USUAL_TYPES; }

typedef enum decoder_choice { BEST_DECODER, CPU_DECODER, GPU_DECODER } decoder_choice;

/* In place of the watcher's `events`, until it is known what is tracked. */
#define UNCHOSEN_EVENTS ((tripod_event_source)2)

typedef struct camera_settings {
    tripod_watcher_params watcher; /* Without its lists. Its look_ahead is NaN for the input's default. */
    shape_list lines, zones, ignore, ground;
    json_t *directions; /* From lines to the names of their two directions, or NULL. */
    double interval;
    shape_list event_zones; /* Only the names, of some of the zones. */
    bool people, annotate, clips, crossing_pictures;
    object_settings objects;
    const char *detections_file, *flatfield_file;
    decoder_choice decoder;
    double time_before_event, clips_limit; /* The latter is NaN unless given. */
    date recorded_at;                      /* Likewise. */
    alert_settings alerts;
    input_options reading;
} camera_settings;

camera_settings default_camera_settings(void);
/* `to` must be freed even after a failure. */
outcome copy_camera_settings(const camera_settings *from, camera_settings *to);
outcome check_camera_settings(const camera_settings *settings);
/* For the summary. */
json_t *camera_settings_as_json(const camera_settings *settings);
void free_camera_settings(camera_settings *settings);

/* Every option of `watch`, in the order of its help. The tables point into the settings. */
typedef struct watch_options {
    option_table run, objects, counting, camera, alerts, live, input, common;
} watch_options;
void list_watch_options(run_settings *run, camera_settings *camera, watch_options *options);

#endif

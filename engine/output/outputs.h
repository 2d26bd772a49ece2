/* An output reads a camera's records, and writes files or tells someone. It knows no other output. */
#ifndef OUTPUT_OUTPUTS_H
#define OUTPUT_OUTPUTS_H

#include "output/record.h"

/* All but `take` may be left out. */
typedef struct output_type {
    size_t state_size;        /* Each camera has its own state, which starts zeroed and does not move. */
    const char *const *files; /* Those with fixed names, ending with NULL. Ask claim_new_file for any other. */
    bool (*is_wanted)(const camera_settings *settings);

    /* A recording has one folder. A live camera opens and closes one for each day. `close` is due even if `open`
     * failed. The folder's last REPORT_RECORD and SUMMARY_RECORD come after it, when the other files are whole.
     * A live camera goes on after a failure, so an output must then be ready for more records. */
    outcome (*open)(void *state, const camera_info *camera);
    outcome (*take)(void *state, record *next);
    outcome (*close)(void *state);
    /* At the camera's end. */
    outcome (*release)(void *state);
    /* It needs no folder. It is opened once, before the camera answers, and released after the FINISHED_RECORD. */
    bool is_alert;
    bool is_recounted; /* `recount` has only these outputs, and copies the files of the others. */
} output_type;

extern const output_type annotation_output, boxes_output, clips_output, commands_output, crossing_pictures_output,
    csv_output, heatmap_output, intervals_output, mqtt_output, report_output, skipped_output, snapshots_output,
    summary_output, thumbnails_output, track_store_output;

/* All of a camera's outputs. Each call goes to every one, even if another has failed. NULL has none. */
typedef struct outputs outputs;

/* Either the alerts, or all the others. */
outcome create_outputs(const camera_info *camera, bool are_alerts, outputs **out);
outcome open_outputs(outputs *all, const camera_info *camera);
outcome write_record(outputs *all, record *next);
outcome close_outputs(outputs *all);
outcome destroy_outputs(outputs *all);

/* One of the fixed names that a camera's outputs write, or NULL past the last. */
const char *output_file(const camera_settings *settings, bool is_live, int index);

#endif

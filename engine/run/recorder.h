/* Turns what the watcher finds into records, and sends them to a camera's outputs and to the caller. It decides which
 * folder they go to, and when the summary and the report are due. */
#ifndef RUN_RECORDER_H
#define RUN_RECORDER_H

#include "output/outputs.h"
#include "output/results_folder.h"
#include "output/summary.h"
#include "output/write_errors.h"
#include "run/event_start.h"
#include "run/renumber.h"
#include "run/study.h"

/* Starts with its first four, and must not move. */
typedef struct recorder {
    const camera_info *camera;
    record_handler caller;
    tripod_context *ctx;
    tripod_watcher *watcher;

    outputs *files, *alerts;
    event_starts starts;
    write_errors errors;
    bool has_started, is_open, is_ending;
    folder_summary summary;
    numbering before; /* What is added to the input's times and to the watcher's numbers. */
    renumbered analysis;
    study counting;
    double step_s; /* From the frame before the last one to that. */
    clock_changes clock;
    double stopped_s; /* When the run that is resumed ended, or NaN. */
    skip_record skip; /* The one in progress, if it has a first frame. */
    char gap_cause[128];
    double summary_due_s, report_due_s;
} recorder;

/* Before the camera has answered. */
outcome open_alerts(recorder *out);
/* Reserves the folder, and sets the numbering and the clock. It writes nothing. */
outcome prepare_recorder(recorder *out, const input_frame *first);
/* Moves a frame's times to those of the results. Do this before the watcher sees it. */
void retime_frame(const recorder *out, input_frame *frame);
outcome record_frame(recorder *out, input_frame *frame, const tripod_watch_result *result);
/* For a key frame that showed nothing new, and the frames before it. */
outcome record_leap(recorder *out, input_frame *key);
/* `so_far` says whether the results are complete. */
outcome close_recorder(recorder *out, tripod_exit_code so_far);

#endif

/* What is known of a run over one camera. */
#ifndef REPORT_RUN_H
#define REPORT_RUN_H

#include "output.h"
#include "watch/camera.h"

/* The last of each that has been given out. A resumed run adds the last run's to the watcher's own. */
typedef struct numbering {
    int64_t frame, event, track;
    double time_s;
} numbering;

typedef struct watch_run {
    const fleet *fleet;
    const camera *camera;
    const watch_settings *settings;
    tripod_context *ctx;
    tripod_watcher *watcher;
    path input; /* Without its secrets. */
    bool is_live;
    int width, height;
    double rate;
    numbering before;
    double clock_origin; /* The Unix time of a time_s of 0, or NaN. */
    bool used_gpu_decoder, used_cpu_decoder;
    double started_s, decode_s, analyse_s, write_s;
} watch_run;

#endif

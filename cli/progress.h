/* Progress on standard error: a bar on a terminal, and elsewhere a line every few seconds. */
#ifndef PROGRESS_H
#define PROGRESS_H

#include "cli.h"

typedef struct progress {
    bool quiet, on_terminal;
    double started_s, shown_s;
    const char *unit; /* What is counted. */
} progress;

progress start_progress(bool quiet);

/* `share` is from 0 to 1, or negative if the length is unknown. */
void show_progress(progress *bar, int64_t frames, double share);

void end_progress(progress *bar, int64_t frames, const tripod_device_info *device);

#endif

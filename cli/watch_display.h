/* What `watch` shows on the terminal: messages, progress, and each camera's totals at its end. */
#ifndef WATCH_DISPLAY_H
#define WATCH_DISPLAY_H

#include "output/record.h"
#include "progress.h"

/* Starts zeroed. Only a camera that is alone in its run shows its progress and its events. */
typedef struct watch_display {
    bool is_alone, has_started;
    atomic_bool has_live; /* Whether any camera has turned out to be. */
    progress bar;
    int64_t frames;
} watch_display;

/* A record_handler for a watch_display. */
void show_record(void *display, const record *next);

#endif

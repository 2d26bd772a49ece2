/* One camera: a stream, a recording, or several recordings that follow each other. */
#ifndef WATCH_CAMERA_H
#define WATCH_CAMERA_H

#include "watch/settings.h"

typedef struct camera {
    char *name, *folder;
    const char *const *inputs;
    int input_count;
    const watch_settings *settings;
    outcome result;
} camera;

/* What holds for all the cameras of a command. */
typedef struct fleet {
    common_options common;
    const char *output;
    bool resumes, jsonl, joins;
    int jobs;
    camera *cameras;
    int count;
} fleet;

/* Watches it to its end, on a context that it has to itself. */
outcome watch_camera(const fleet *all, const camera *one, tripod_context *ctx);

/* Shares the cameras among threads (fleet.c). */
outcome watch_fleet(fleet *all);

#endif

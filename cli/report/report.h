/* The files that `watch` writes for one input. */
#ifndef REPORT_H
#define REPORT_H

#include "media/converter.h"
#include "media/input.h"
#include "media/writer.h"
#include "output.h"

typedef struct watch_settings {
    tripod_watcher_params watcher;
    double time_before_event;
    bool annotate;
    const char *flatfield_file;
    tripod_flatfield *flatfield;
    input_options reading;
} watch_settings;

/* What is known of a run over one input. */
typedef struct watch_run {
    const char *input;
    const watch_settings *settings;
    tripod_context *ctx;
    int width, height;
    double rate;
    int64_t frames, events;
    int64_t frames_before; /* Those that --start skipped. */
    double first_s, last_s;
    bool complete;
    double decode_s, analyse_s, write_s, total_s;
} watch_run;

/* events.csv, a row at a time, and the table that ends a run. */
enum { EVENTS_SHOWN = 15 };

typedef struct event_log {
    path name;
    FILE *file;
    tripod_event first[EVENTS_SHOWN];
} event_log;

outcome open_event_log(event_log *log, const char *name);
outcome log_event(event_log *log, watch_run *run, const tripod_event *event);
outcome close_event_log(event_log *log);
void show_events(const event_log *log, const watch_run *run);

outcome write_summary(const char *name, const watch_run *run);

outcome write_heatmap(const char *name, const watch_run *run, tripod_watcher *watcher);

/* The input with the objects' boxes drawn. */
typedef struct annotation {
    writer *out;
    converter drawable;
} annotation;

outcome open_annotation(annotation *video, const char *name, const watch_run *run);
/* Draws on the frame's picture. */
outcome annotate_frame(annotation *video, const input_frame *frame, const tripod_watch_result *result);
outcome close_annotation(annotation *video);

#endif

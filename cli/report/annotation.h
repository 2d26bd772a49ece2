/* The input with its tracks, lines, zones and counts drawn. Frames wait until the watcher has settled them. */
#ifndef REPORT_ANNOTATION_H
#define REPORT_ANNOTATION_H

#include "media/converter.h"
#include "media/pictures.h"
#include "report/run.h"

enum { MOST_WAITING = 130, TRAIL_STEPS = 4096 };

typedef struct waiting_frame {
    AVFrame *picture;
    int64_t number;
    double time_s;
} waiting_frame;

typedef struct trail_step {
    int64_t track;
    double time_s;
    float from[2], to[2];
} trail_step;

/* Starts zeroed. Both lists are rings. */
typedef struct annotation {
    const watch_run *run;
    path name;
    picture_file file;
    converter drawable;
    waiting_frame waiting[MOST_WAITING];
    int64_t first, end;
    trail_step steps[TRAIL_STEPS];
    int64_t step_count;
} annotation;

outcome open_annotation(annotation *video, const char *folder, const watch_run *run);
outcome annotate(annotation *video, const input_frame *frame, const tripod_watch_result *result);
/* Frames that still wait go into the next file. */
outcome close_annotation(annotation *video);
void release_annotation(annotation *video);

#endif

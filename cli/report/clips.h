/* Cuts each event out of the input's own packets, from the key frame before its start. */
#ifndef REPORT_CLIPS_H
#define REPORT_CLIPS_H

#include "media/remuxer.h"
#include "report/run.h"

/* Starts zeroed. */
typedef struct clips {
    const watch_run *run;
    path folder;
    double limit;
    packet_list held;
    int64_t written; /* The packets before this one, counted from the input's first, are in the clip. */
    int64_t number;  /* Of the event that `file` is for, or 0. */
    clock_text name;
    remuxer *file;
    double bytes, bytes_at_pruning;
} clips;

outcome open_clips(clips *cutter, const watch_run *run, const input_frame *first);
/* Takes the frame's packets over. */
outcome hold_packets(clips *cutter, input_frame *frame);
/* `ongoing` may be NULL. */
outcome follow_event(clips *cutter, const tripod_event *ongoing, double time_s);
/* *name is from the folder of events.csv, or empty if there was nothing to cut. */
outcome end_clip(clips *cutter, const tripod_event *event, double end_s, path *name);
outcome close_clips(clips *cutter);

#endif

/* Runs the detector where something moves, and where a track is expected. */
#ifndef TP_PEOPLE_H
#define TP_PEOPLE_H

#include "track/tracker.h"
#include "watch/motion.h"

typedef struct tp_people {
    tripod_context *ctx;
    tripod_detector *detector, *own_detector;
    int min_height;
    float sure_score; /* A lower one cannot start a track. */
    tp_scaler scaler;
    tripod_image host_mask, mask;
} tp_people;

/* *people must be released even after a failure. */
tripod_status tp_start_people(tripod_context *ctx, const tripod_watcher_params *params, tp_people *people);
/* Waits. The boxes are in the pixels of people->scaler. */
tripod_status tp_find_people(tp_people *people, const tripod_frame *frame, const tp_motion *motion,
                             const tp_tracker *tracker, const tripod_detection **found, size_t *count);
void tp_release_people(tp_people *people);

#endif

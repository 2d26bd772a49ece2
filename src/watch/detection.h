/* Runs the cascade a few times a second, where something moves and where a track is expected. */
#ifndef TP_DETECTION_H
#define TP_DETECTION_H

#include "track/tracker.h"
#include "watch/boxes.h"
#include "watch/motion.h"

typedef struct tp_detection {
    tripod_context *ctx;
    tripod_detector *detector, *own_detector;
    int min_height;
    float strong_score;          /* A lower one cannot start a track. */
    double stretch_x, stretch_y; /* They make the pixels square. One of them is 1. */
    s64 width, height;           /* Of the picture that is searched. */
    s64 searches, searched_frame;
    tp_scaler scaler;
    tripod_image host_mask, mask, stretched;
} tp_detection;

/* *detection must be released even after a failure. */
tripod_status tp_start_detection(tripod_context *ctx, const tripod_watcher_params *params, tp_detection *detection);
/* Adds to `boxes`, in the source's pixels, if a search is due. Waits. */
tripod_status tp_run_detector(tp_detection *detection, const tripod_frame *frame, const tp_motion *motion,
                              const tp_tracker *tracker, tp_boxes *boxes);
void tp_release_detection(tp_detection *detection);

#endif

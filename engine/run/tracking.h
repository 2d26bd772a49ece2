/* What a camera tracks: motion, a cascade's objects, a network's, or the boxes of a file. */
#ifndef RUN_TRACKING_H
#define RUN_TRACKING_H

#include "detectors/detections_file.h"
#include "detectors/network.h"
#include "output/record.h"

/* Starts zeroed, must not move, and must be closed even after a failure. */
typedef struct tracking {
    tripod_detector *cascade;
    network net;
    detections given;
} tracking;

/* Completes the watcher's settings, and the camera's classes. */
outcome open_tracking(tripod_context *ctx, model_store *models, camera_settings *settings, camera_info *camera,
                      tracking *out);
outcome push_frame(tracking *what, const camera_info *camera, tripod_context *ctx, tripod_watcher *watcher,
                   const tripod_frame *picture, const input_frame *frame, const tripod_watch_result **result);
void warn_of_unused_detections(const tracking *what, const camera_info *camera);
void close_tracking(tracking *what);

#endif

/* Shows the pages of a mosaic to the caller's finder, and brings its boxes back into the frame. */
#ifndef TP_FINDING_H
#define TP_FINDING_H

#include "watch/boxes.h"
#include "watch/mosaic.h"
#include "watch/preprocess.h"

typedef struct tp_finding {
    tripod_context *ctx;
    tripod_finder *finder;
    void *user;
    tp_mosaic mosaic;
    tp_scaler scaler;
    tripod_image page, host_page, bgr_page;
    TP_LIST(tp_observation) candidates;
} tp_finding;

tripod_status tp_start_finding(tripod_context *ctx, const tripod_watcher_params *params, tp_finding *finding);
/* Searches the mosaic's tiles of `frame`, which is on the device, and adds to `found`. Waits. */
tripod_status tp_find_objects(tp_finding *finding, const tripod_frame *frame, const tp_tracker *tracker,
                              tp_boxes *found);
void tp_release_finding(tp_finding *finding);

#endif

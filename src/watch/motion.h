/* From frames to the objects that move in them, at the analysed size. */
#ifndef TP_MOTION_H
#define TP_MOTION_H

#include "background/background.h"
#include "device/list.h"
#include "watch/preprocess.h"

#include <tripod/background.h>
#include <tripod/watch.h>

/* What a frame changes for good. */
typedef struct tp_saved_motion {
    tripod_background background; /* With a model of its own. */
    int channels;
    double step_s;
} tp_saved_motion;

typedef struct tp_motion {
    tripod_context *ctx;
    tripod_background *background;
    tripod_polygon *ignore;
    size_t ignore_count;
    int analysis_size;
    double min_size, hold_s, step_s;

    s64 source_width, source_height;
    int min_area;
    bool relearns;
    bool holds_longer; /* Something has long stayed in one place, but is not still. */
    tp_saved_motion saved;
    tp_scaler scaler;
    tripod_image picture; /* A view of the last frame. */
    tripod_image keep, mask, heat, scene, host_mask, host_heat, host_scene;
    tripod_image whole_mask;   /* Before `keep` is applied. */
    const tripod_image *flags; /* The mask on the host, or NULL if it has no objects. */
    /* In the source's pixels. `blobs` also has those somewhat under the least size, which may be parts of objects. */
    TP_LIST(tripod_blob) objects, blobs;
} tp_motion;

/* *motion must be released even after a failure. */
tripod_status tp_start_motion(tripod_context *ctx, const tripod_watcher_params *params, tp_motion *motion);
tripod_status tp_fit_motion(tp_motion *motion, s64 width, s64 height);
/* The frame is on the device. `step_s` is the time since the last one. Waits. */
tripod_status tp_find_motion(tp_motion *motion, const tripod_frame *frame, double step_s);
/* Adds the last frame's mask to the heat. */
tripod_status tp_add_heat(tp_motion *motion);
/* Around a frame that stands for many. Unless it `is_kept`, the model forgets that it saw it. */
tripod_status tp_begin_glance(tp_motion *motion);
void tp_end_glance(tp_motion *motion, bool is_kept);
/* Has the model seen enough to go on from single frames? */
bool tp_knows_scene(const tp_motion *motion);
tripod_status tp_fetch_heat(tp_motion *motion);
void tp_release_motion(tp_motion *motion);

#endif

/* The whole pipeline for one camera: frames go in, moving objects and events come out. */
#ifndef TRIPOD_WATCH_H
#define TRIPOD_WATCH_H

#include <tripod/blobs.h>
#include <tripod/flatfield.h>
#include <tripod/pixel.h>

/* Frames are analysed with their shorter side at 360 pixels or less. Coordinates, in and out, are always
 * pixels of the first frame; later frames of another size are taken to show the same view. */
typedef struct tripod_watcher tripod_watcher;

typedef struct tripod_polygon {
    const double *xy; /* x and y of each corner in turn. (0, 0) is the picture's top left corner. */
    size_t corners;   /* At least 3. */
} tripod_polygon;

typedef struct tripod_watcher_params {
    size_t struct_size; /* Set by tripod_watcher_defaults; do not change it. */
    uint64_t seed;      /* Of the background model. Default 0. */
    /* 0 to 100. The default, 50, sees a change of 20 levels in 255; each 25 more halves that. */
    double sensitivity;
    /* The smallest object has the area of a square whose side is this percentage of the picture's
     * shorter side. 0 to 100. Default 3. */
    double min_size;
    double min_event_length;      /* Seconds. Shorter events are dropped. Default 0.1. */
    double time_post_event;       /* Seconds of stillness that end an event. Default 2. */
    const tripod_polygon *ignore; /* Motion inside these does not count. */
    size_t ignore_count;
} tripod_watcher_params;

/* A stretch of time in which something moved. */
typedef struct tripod_event {
    int64_t number;                   /* From 1. */
    double start_s, end_s;            /* The times of the first and the last frame with motion. */
    int64_t first_frame, last_frame;  /* From 1. */
    int32_t left, top, width, height; /* The box around all of it. */
    int32_t most_objects;             /* In any one frame. */
} tripod_event;

/* What a frame brought. The watcher owns it, and all that it points to, until its next call. */
typedef struct tripod_watch_result {
    int64_t frame; /* From 1. */
    const tripod_blob *objects;
    size_t object_count;
    const tripod_event *ended; /* The event that is now over, or NULL. */
} tripod_watch_result;

/* Fills *params with the defaults. Pass sizeof *params as size. */
TRIPOD_API tripod_status tripod_watcher_defaults(tripod_watcher_params *params, size_t size);

/* Copies *params and its polygons; NULL means the defaults. You own *out; ctx must outlive it. */
TRIPOD_API tripod_status tripod_watcher_create(tripod_context *ctx, const tripod_watcher_params *params,
                                               tripod_watcher **out);

/* Corrects the following frames with a calibration of the watcher's context, or with none for NULL. It stays yours,
 * and may go on learning. It sees YUV frames as BGR. A switch learns the scene anew. */
TRIPOD_API tripod_status tripod_watcher_set_flatfield(tripod_watcher *watcher, tripod_flatfield *field);

/* Analyses the next frame, from host or device memory, and waits for the result. The frame is not kept.
 * `time_s` must not go back. When most of the picture changes at once, as when a light is switched on,
 * that is not motion; if it lasts for half a second, the scene is learnt anew. */
TRIPOD_API tripod_status tripod_watcher_push(tripod_watcher *watcher, const tripod_frame *frame, double time_s,
                                             const tripod_watch_result **result);

/* Ends the event in progress, if there is one. Call it after the last frame. */
TRIPOD_API tripod_status tripod_watcher_flush(tripod_watcher *watcher, const tripod_watch_result **result);

/* Points the arguments at host images of the analysed size, which last until the watcher's next call.
 * `heat` (u32) counts the frames in which each pixel moved. `scene` (8-bit) is the background, gray or
 * in the channel order of the frames, which is BGR for YUV. Waits. */
TRIPOD_API tripod_status tripod_watcher_heat(tripod_watcher *watcher, tripod_image *heat, tripod_image *scene);

/* NULL is allowed. */
TRIPOD_API void tripod_watcher_destroy(tripod_watcher *watcher);

#endif

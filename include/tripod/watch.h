/* The whole pipeline for one camera: frames go in; events, tracks, crossings and visits come out. */
#ifndef TRIPOD_WATCH_H
#define TRIPOD_WATCH_H

#include <tripod/blobs.h>
#include <tripod/detect.h>
#include <tripod/flatfield.h>

/* Coordinates, in and out, are always pixels of the first frame, whose top left corner is (0, 0). Later frames of
 * another size are taken to show the same view. */
typedef struct tripod_watcher tripod_watcher;

typedef struct tripod_polygon {
    const double *xy; /* x and y of each corner in turn. */
    size_t corners;   /* 3 to 10,000. */
} tripod_polygon;

typedef struct tripod_line {
    double x0, y0, x1, y1;
} tripod_line;

typedef enum tripod_track_source {
    TRIPOD_TRACK_MOTION = 0,   /* Whatever moves. */
    TRIPOD_TRACK_DETECTOR = 1, /* What `detector` finds near motion and near tracks. */
    TRIPOD_TRACK_GIVEN = 2,    /* The boxes from tripod_watcher_give. */
    /* Whatever moves, and what `finder` finds, which names those tracks. docs/objects.md says where it is asked. */
    TRIPOD_TRACK_OBJECTS = 3,
} tripod_track_source;

/* A class is any number from 0, whose meaning is yours. This one is for a track that nothing has named. */
#define TRIPOD_NO_CLASS (-1)

typedef struct tripod_found {
    const tripod_detection *boxes;
    const int32_t *classes; /* One for each box, or NULL. */
    size_t count;
} tripod_found;

/* Any detector, such as a neural network. `picture` is 8-bit BGR in host memory, and holds parts of a frame side by
 * side. Point *found at its objects, with their overlaps suppressed and with scores from about 0.1 to 1, where 0.5 is
 * sure. A box of TRIPOD_NO_CLASS is some object that you do not want, and speaks against naming its track. Those arrays
 * must last until the next call. Return 0, or anything else to make the watcher's call fail. */
typedef int tripod_finder(void *user, const tripod_image *picture, tripod_found *found);

/* The point of a track's box that crosses lines and visits zones. */
typedef enum tripod_anchor {
    TRIPOD_ANCHOR_FEET = 0,   /* The middle of its bottom edge. */
    TRIPOD_ANCHOR_CENTRE = 1, /* For views from above. */
} tripod_anchor;

typedef enum tripod_event_source {
    TRIPOD_EVENTS_FROM_MOTION = 0, /* Anything that moves or appears, and holds together as an object does. */
    /* Only the tracks of `source`, while they move. A track of motion must then have gone somewhere. */
    TRIPOD_EVENTS_FROM_OBJECTS = 1,
} tripod_event_source;

/* An object may take some time to prove itself. Its event then starts in the past, by at most this many seconds. */
#define TRIPOD_EVENT_DELAY_S 3
/* An object that is wholly still for this many seconds, or for `hold_time`, has ended its event when it stopped. */
#define TRIPOD_LONGEST_PAUSE_S 10

typedef struct tripod_watcher_params {
    size_t struct_size; /* Set by tripod_watcher_defaults; do not change it. */
    uint64_t seed;      /* Of the background model. Default 0. */
    /* 0 to 100. The default, 50, sees a change of about 13 levels in 255; each 25 more about halves that. */
    double sensitivity;
    /* The smallest object has the area of a square whose side is this percentage of the picture's
     * shorter side. 0 to 100. Default 3. */
    double min_size;
    double min_event_length; /* Seconds. Shorter events are dropped. Default 0.1. */
    double time_post_event;  /* Seconds of stillness that end an event. Default 2. */
    double hold_time;        /* Seconds after which a still object becomes background. Its track goes on. Default 60. */
    /* Seconds by which tracks are held back, 0 to 60, but at most 128 frames. They then start earlier, and have
     * their gaps filled and their boxes smoothed. Default 0. */
    double look_ahead;
    const tripod_polygon *ignore; /* Nothing inside these counts. Up to 1000, as of lines and of zones. */
    size_t ignore_count;
    const tripod_line *lines;
    size_t line_count;
    const tripod_polygon *zones;
    size_t zone_count;
    /* Of the watcher's context. It stays yours, must outlive the watcher, and may serve several. NULL, the default,
     * means the built-in model of people. */
    tripod_detector *detector;
    tripod_track_source source; /* Default TRIPOD_TRACK_MOTION. */
    int min_height;             /* For the detector, in pixels. The default, 0, is a twelfth of the shorter side. */
    /* What messages call the lines and the zones: one name for each. The default, NULL, numbers them from 1. */
    const char *const *line_names;
    const char *const *zone_names;
    /* A pixel's width divided by its height, 0.25 to 4. The detector is shown the picture in its true shape, with the
     * squeezed side stretched. Default 1. */
    double pixel_aspect;
    tripod_anchor anchor;       /* Default TRIPOD_ANCHOR_FEET. */
    tripod_event_source events; /* Default TRIPOD_EVENTS_FROM_MOTION. */
    /* If there are any, only an object whose anchor is in one of these is part of an event. Up to 1000. */
    const tripod_polygon *event_zones;
    size_t event_zone_count;
    int max_objects; /* At most this many are ever in view, up to 1000. The default, 0, sets no limit. */
    /* Larger frames are scaled down to this shorter side for finding motion. At least 16. Default 360. */
    int analysis_size;
    /* For TRIPOD_TRACK_OBJECTS. It is called from tripod_watcher_push. With NULL, the boxes that you give stand for
     * what it would have found, so giving an earlier run's `found` repeats that run. */
    tripod_finder *finder;
    void *finder_user;
    int finder_width, finder_height; /* Of its pictures, 32 to 4096. Default 640 by 640. */
    int keeps_unnamed;               /* If not 0, tracks that it never names count too. Default 0. */
} tripod_watcher_params;

/* A stretch of time in which an object moved, with its short pauses. */
typedef struct tripod_event {
    int64_t number;                   /* From 1. */
    double start_s, end_s;            /* The times of the first and the last frame with motion. */
    int64_t first_frame, last_frame;  /* From 1. */
    int32_t left, top, width, height; /* The box around all of it. */
    int32_t most_objects;             /* In any one frame. */
} tripod_event;

/* Where a track is in one frame. */
typedef struct tripod_sighting {
    int64_t frame, track; /* Both from 1. */
    double time_s;
    tripod_detection box; /* Its score is 1 for motion. */
    int32_t was_seen;     /* 0 where a gap was filled. */
} tripod_sighting;

/* All that is known of the tracks in one frame, which is what a counter takes (counter.h). */
typedef struct tripod_tracked_frame {
    int64_t frame;
    double time_s;
    /* Before its own may come some of earlier frames, which say where a track that is new here has been. */
    const tripod_sighting *sightings;
    const int32_t *classes; /* One for each sighting, or NULL. */
    size_t sighting_count;
    const int64_t *ended; /* The tracks that have no sighting after this frame. */
    size_t ended_count;
} tripod_tracked_frame;

/* As seen from a line's first point, facing its second. */
typedef enum tripod_direction { TRIPOD_TO_LEFT = 0, TRIPOD_TO_RIGHT = 1 } tripod_direction;

/* A crossing is held back while an earlier one may still be confirmed, but for no more than this many seconds. */
#define TRIPOD_CROSSING_DELAY_S 10

/* A track passed between a line's ends. It is reported once the track is clear of the line, so jitter counts once. */
typedef struct tripod_crossing {
    int64_t frame, track; /* The first frame beyond the line. */
    double time_s;
    int32_t line; /* From 0. */
    tripod_direction direction;
} tripod_crossing;

/* A track was in a zone. Stepping out for less than a second does not end that. */
typedef struct tripod_visit {
    int64_t track;
    double enter_s, leave_s; /* The first and the last frame inside. */
    int32_t zone;            /* From 0. */
} tripod_visit;

typedef struct tripod_line_totals {
    int64_t left, right;
} tripod_line_totals;

typedef struct tripod_zone_totals {
    int64_t visits; /* Those that have ended, as for `seconds`. */
    double seconds;
    int32_t inside, most_inside;
} tripod_zone_totals;

/* What a frame brought. The watcher owns it, and all that it points to, until its next call. */
typedef struct tripod_watch_result {
    int64_t frame; /* From 1. */
    const tripod_blob *objects;
    size_t object_count;
    const tripod_event *ended;   /* The event that is now over, or NULL. */
    const tripod_event *ongoing; /* The event in progress, once it is long enough to count, or NULL. */

    /* The rest is as of `settled_frame`, which lags by `look_ahead`. The lists hold what is new. */
    int64_t settled_frame, track_count;
    const tripod_sighting *sightings; /* By frame, then by track. */
    size_t sighting_count;
    const tripod_crossing *crossings; /* By time. */
    size_t crossing_count;
    const tripod_visit *visits;
    size_t visit_count;
    const tripod_line_totals *lines; /* These two are totals so far, for every line and zone. */
    size_t line_count;
    const tripod_zone_totals *zones;
    size_t zone_count;
    /* One for each item of those lists: the class that most of its track's boxes have had so far. */
    const int32_t *sighting_classes, *crossing_classes, *visit_classes;
    tripod_found found; /* What the finder found in `frame`, or what you gave. */
    /* Not 0 if nothing is under way: no event, no track but those that stand still, and no blob that may become one. */
    int32_t is_at_rest;
    const tripod_tracked_frame *tracked; /* Each frame that is newly settled. */
    size_t tracked_count;
    /* What counts for events in `frame`: the tracks that were seen in it, are not parked, and are in an event zone. */
    tripod_found present;
} tripod_watch_result;

/* Fills *params with the defaults. Pass sizeof *params as size. */
TRIPOD_API tripod_status tripod_watcher_defaults(tripod_watcher_params *params, size_t size);

/* Copies *params and its lists; NULL means the defaults. You own *out; ctx must outlive it. */
TRIPOD_API tripod_status tripod_watcher_create(tripod_context *ctx, const tripod_watcher_params *params,
                                               tripod_watcher **out);

typedef enum tripod_flatfield_use {
    TRIPOD_CORRECT = 1,   /* Once there is a flat or a dark. Switching it learns the scene anew. */
    TRIPOD_ADD_FLATS = 2, /* The frames are added before they are corrected. */
    TRIPOD_ADD_DARKS = 4,
} tripod_flatfield_use;

/* Uses a calibration of the watcher's context on the following frames, or none for NULL. `uses` is a sum of
 * tripod_flatfield_use. The calibration stays yours, and sees YUV frames as BGR. */
TRIPOD_API tripod_status tripod_watcher_set_flatfield(tripod_watcher *watcher, tripod_flatfield *field, int uses);

/* With TRIPOD_TRACK_GIVEN, copies the boxes for the next frame. Scores may be on any scale, with higher for surer.
 * Of more than 1000 boxes, the surest are tracked. */
TRIPOD_API tripod_status tripod_watcher_give(tripod_watcher *watcher, const tripod_detection *boxes, size_t count);

/* The same with classes, and for TRIPOD_TRACK_OBJECTS without a finder. */
TRIPOD_API tripod_status tripod_watcher_give_classes(tripod_watcher *watcher, const tripod_found *found);

/* Analyses the next frame, from host or device memory, and waits for the result. The frame is not kept. `time_s` must
 * not go back. The first frame is refused if a line or a polygon lies wholly outside it. */
TRIPOD_API tripod_status tripod_watcher_push(tripod_watcher *watcher, const tripod_frame *frame, double time_s,
                                             const tripod_watch_result **result);

/* For skipping through a recording, once a result `is_at_rest`. Looks at a later frame, such as the next key frame, and
 * waits. If *has_changed is then 0, the frames up to this one can be left out: the time has moved on, the background
 * has learnt from the frame, and what stood still has stayed. Else the watcher has learnt nothing from it: push those
 * frames, and this one. A glance is not counted in the results' frame numbers. */
TRIPOD_API tripod_status tripod_watcher_glance(tripod_watcher *watcher, const tripod_frame *frame, double time_s,
                                               int *has_changed);

/* Ends the event, the tracks and the visits in progress, and gives all that was held back. Call it after the last
 * frame, or before a gap. */
TRIPOD_API tripod_status tripod_watcher_flush(tripod_watcher *watcher, const tripod_watch_result **result);

/* Points the arguments at host images of the analysed size, which last until the watcher's next call.
 * `heat` (u32) counts the frames in which each pixel moved. `scene` (8-bit) is the background, gray or
 * in the channel order of the frames, which is BGR for YUV. Waits. */
TRIPOD_API tripod_status tripod_watcher_heat(tripod_watcher *watcher, tripod_image *heat, tripod_image *scene);

/* Sets the heat to 0. */
TRIPOD_API tripod_status tripod_watcher_clear_heat(tripod_watcher *watcher);

/* NULL is allowed. */
TRIPOD_API void tripod_watcher_destroy(tripod_watcher *watcher);

#endif

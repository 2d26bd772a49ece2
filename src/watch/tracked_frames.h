/* The frames that the tracker has settled in one of the watcher's calls. */
#ifndef TP_TRACKED_FRAMES_H
#define TP_TRACKED_FRAMES_H

#include "track/tracker.h"

/* Starts zeroed. */
typedef struct tp_tracked_frames {
    TP_LIST(tripod_tracked_frame) frames;
    TP_LIST(tripod_sighting) sightings; /* These three are what those point to, one frame after another. */
    TP_LIST(int32_t) classes;
    TP_LIST(int64_t) ended;
} tp_tracked_frames;

/* Replaces them by all that the tracker can report now. */
tripod_status tp_settle_frames(tp_tracked_frames *all, tp_tracker *tracker, bool at_end);
void tp_release_tracked_frames(tp_tracked_frames *all);

#endif

/* Follows boxes from frame to frame. It runs on the host, in the same way for every device. */
#ifndef TP_TRACKER_H
#define TP_TRACKER_H

#include "track/assign.h"
#include "track/kalman.h"
#include "track/sampler.h"

#include <tripod/watch.h>

enum { MOST_OBSERVATIONS = 1000, SCORES_REMEMBERED = 256, MOST_FRAMES_AHEAD = 128 };

typedef struct tp_observation {
    tp_box box;
    float score;
    bool is_weak; /* Its score is low, so it may continue a track, but not start one. */
    bool is_used;
    bool is_overlapped; /* By another observation, whose colours may be mixed into its own. */
    tp_appearance appearance;
} tp_observation;

/* Where a track was observed in one frame. */
typedef struct tp_measurement {
    s64 frame;
    double time_s;
    tp_box box;
    float score;
} tp_measurement;

typedef struct tp_track {
    s64 id;      /* 0 until it is first reported. */
    double hits; /* Its observations so far. Weak ones, and those at high frame rates, count as less than 1. */
    bool is_confirmed, has_ended, has_appearance;
    tp_kalman x, y;
    double width, height;
    tp_appearance appearance;
    double seen_s, strong_s; /* When it was last seen, and last had a strong observation to itself. */
    s64 seen_frame;
    int blob, flow_points;           /* In this frame. */
    TP_LIST(tp_measurement) history; /* From a little before the frame that is to be reported next. */
} tp_track;

/* Starts zeroed, but for the first four. */
typedef struct tp_tracker {
    tripod_context *ctx;
    tp_sampler *sampler;
    bool follows_blobs;
    double look_ahead_s;

    double width, height; /* Of the picture. */
    s64 frame, settled_frame, track_count;
    double time_s, step_s, times[MOST_FRAMES_AHEAD + 1];
    TP_LIST(tp_track) tracks;
    TP_LIST(tp_observation) observations; /* The caller fills this before each update. */
    float scores[SCORES_REMEMBERED];
    s64 score_count;
    tp_assignment assignment;

    /* The output of tp_report_frame. */
    TP_LIST(tripod_sighting) sightings; /* Appended to; the caller empties it. */
    TP_LIST(s64) ended;                 /* The ids of the tracks that ended in that frame. */
} tp_tracker;

INLINE tp_box box_of_track(const tp_track *track) {
    return (tp_box){track->x.value, track->y.value, track->width, track->height};
}
INLINE bool is_updated(const tp_tracker *tracker, const tp_track *track) { return track->seen_frame == tracker->frame; }

/* A frame is a prediction, then an update (tracker.c). */
tripod_status tp_predict_tracks(tp_tracker *tracker, double time_s);
tripod_status tp_update_tracks(tp_tracker *tracker);
void tp_end_tracks(tp_tracker *tracker);
void tp_release_tracker(tp_tracker *tracker);
/* Corrects the track's filters with `box`, and adds that to its history. `error` is a fraction of the box's size. */
tripod_status tp_correct_track(tp_tracker *tracker, tp_track *track, tp_box box, float score, double error);

/* Corrects the speeds of tracks that are close to others, or were just lost, by optical flow (flow_update.c). */
tripod_status tp_update_speeds_by_flow(tp_tracker *tracker);

/* Merges blobs that are fragments of one object, and splits a blob that holds several tracks (blobs.c). */
tripod_status tp_merge_and_split_blobs(tp_tracker *tracker);

/* Reports the tracks' boxes in the oldest frame that the look-ahead has held back (smoother.c). */
bool tp_can_report(const tp_tracker *tracker, bool at_end);
tripod_status tp_report_frame(tp_tracker *tracker);
INLINE double tp_time_of(const tp_tracker *tracker, s64 frame) {
    return tracker->times[frame % TP_COUNT(tracker->times)];
}

#endif

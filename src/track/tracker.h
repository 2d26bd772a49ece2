/* Follows boxes from frame to frame. It runs on the host, in the same way for every device. */
#ifndef TP_TRACKER_H
#define TP_TRACKER_H

#include "track/assign.h"
#include "track/kalman.h"
#include "track/senses.h"

#include <tripod/watch.h>

enum { MOST_OBSERVATIONS = 1000, SCORES_REMEMBERED = 256, MOST_FRAMES_AHEAD = 128 };

typedef struct tp_observation {
    tp_box box;
    float score;
    bool is_weak; /* It may carry a track on, but is slow to start one. */
    bool is_taken, is_crowded;
    tp_look look;
} tp_observation;

/* Where a track was seen. */
typedef struct tp_mark {
    s64 frame;
    double time_s;
    tp_box box;
    float score;
} tp_mark;

typedef struct tp_track {
    s64 id;          /* 0 until it is first reported. */
    double evidence; /* That it is no accident. */
    bool is_confirmed, has_ended, has_look;
    tp_kalman x, y;
    double width, height;
    tp_look look;
    double seen_s, sure_s; /* When it was last seen, and last had a sure observation to itself. */
    s64 seen_frame;
    int blob, flow_places;  /* In this frame. */
    TP_LIST(tp_mark) marks; /* From a little before the frame that is to be reported next. */
} tp_track;

/* Starts zeroed, but for the first four. */
typedef struct tp_tracker {
    tripod_context *ctx;
    tp_senses *senses;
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

    /* Of the frame that was last settled. */
    TP_LIST(tripod_sighting) sightings; /* Added to what is there. */
    TP_LIST(s64) ended;
} tp_tracker;

INLINE tp_box box_of_track(const tp_track *track) {
    return (tp_box){track->x.value, track->y.value, track->width, track->height};
}
INLINE bool is_fresh(const tp_tracker *tracker, const tp_track *track) { return track->seen_frame == tracker->frame; }

/* A frame is a prediction, then an update (tracker.c). */
tripod_status tp_predict_tracks(tp_tracker *tracker, double time_s);
tripod_status tp_update_tracks(tp_tracker *tracker);
void tp_end_tracks(tp_tracker *tracker);
void tp_release_tracker(tp_tracker *tracker);
/* Records that the track is at `box`, whose centre is known to this share of its size. */
tripod_status tp_mark_track(tp_tracker *tracker, tp_track *track, tp_box box, float score, double error);

/* Corrects the speeds of tracks that are close to others, or were just lost, by optical flow (carry.c). */
tripod_status tp_carry_by_flow(tp_tracker *tracker);

/* Joins the pieces of one track's object, and shares a blob out among the tracks that have met in it (blobs.c). */
tripod_status tp_untangle_blobs(tp_tracker *tracker);

/* Reports the oldest frame that is held back (settle.c). */
bool tp_can_settle(const tp_tracker *tracker, bool at_end);
tripod_status tp_settle_frame(tp_tracker *tracker);
INLINE double tp_time_of(const tp_tracker *tracker, s64 frame) {
    return tracker->times[frame % TP_COUNT(tracker->times)];
}

#endif

/* Follows boxes from frame to frame. It runs on the host, in the same way for every device. */
#ifndef TP_TRACKER_H
#define TP_TRACKER_H

#include "track/assign.h"
#include "track/classes.h"
#include "track/clutter.h"
#include "track/kalman.h"
#include "track/region.h"
#include "track/sampler.h"
#include "track/sizes.h"

#include <tripod/watch.h>

enum { MOST_OBSERVATIONS = 1000, SCORES_REMEMBERED = 256, MOST_FRAMES_AHEAD = 128 };

typedef struct tp_observation {
    tp_box box;
    float score;
    bool is_weak; /* Its score is low, so a track that has no better must prove itself for longer. */
    bool is_used;
    bool is_overlapped; /* By another observation, whose colours may be mixed into its own. */
    tp_appearance appearance;
    tp_region region; /* The foreground in it. */
    int class_index;
    double certainty; /* A detection's score, from 0 to 1. */
} tp_observation;

typedef struct tp_scored_box {
    tp_box box;
    float score;
} tp_scored_box;

/* Where a track was observed in one frame. */
typedef struct tp_measurement {
    s64 frame;
    double time_s;
    tp_box box;
    float score;
} tp_measurement;

/* What tells whether a track of blobs is an object. */
typedef struct tp_traits {
    double area, mass;  /* Of its last blob. The mass is the area times the contrast. */
    double contrast;    /* This and the next two are over the last second or so. */
    double sharp, soft; /* The areas of its outline's two kinds. */
    double clutter;     /* Where it is. */
    /* Since it last changed its shape: */
    double steady_s, most_area;
    tp_box origin;
    int steps; /* The frames in which it got further from there. */
} tp_traits;

enum { TEMPLATE_SIDE = 12, TEMPLATE_POINTS = TEMPLATE_SIDE * TEMPLATE_SIDE };

typedef struct tp_rest {
    double active_s; /* When it last moved or stirred. */
    s64 active_frame;
    s64 woken_frame;     /* When it first did so, or first after being parked. */
    double woken_from_s; /* The earliest that an event may be dated back to for that. */
    double stirring;     /* The share of its box that has changed lately. */
    tp_box box;          /* Where it has stayed near since `since_s`. */
    double since_s;
    bool has_template, is_sampled;
    tp_box place; /* Where it came to rest, and the picture's colours there. */
    u32 colors[TEMPLATE_POINTS];
    double likeness; /* Of the picture to those, from -1 to 1. */
    double held_s;   /* When that was last close to 1. */
} tp_rest;

/* A detector's part in a track of motion. */
typedef struct tp_naming {
    tp_votes votes;
    double evidence;
    double support, doubt; /* The summed scores of its own boxes, and of those that call it something else. */
    s64 named_frame;       /* When that became enough, or 0. */
    int finds, misses;     /* The misses are those since the last find. */
    s64 searched_frame, found_frame;
    double searched_s, found_s;
    float score;
    bool is_carried; /* Its box is the detector's, and is moved by flow. */
} tp_naming;

typedef struct tp_track {
    s64 id;      /* 0 until it is first reported. */
    double hits; /* Its observations so far. Weak ones, and those at high frame rates, count as less than 1. */
    bool is_confirmed, has_ended, has_appearance;
    bool is_weak; /* It had only weak observations until it was confirmed, as one of a class with low scores does. */
    tp_kalman x, y;
    double width, height;
    tp_appearance appearance;
    double seen_s, strong_s; /* When it was last seen, and last had a strong observation to itself. */
    s64 seen_frame, confirmed_frame;
    s64 shown_from; /* The first frame in which `max_objects` left room for it. */
    tp_measurement first;
    tp_traits traits;
    tp_rest rest;
    tp_naming naming;
    double peak_mass, peak_size; /* The most that it has had in the last few seconds. */
    tp_box sized;                /* Where it last told the usual size, and its area there. */
    double sized_area;
    int blob, flow_points; /* In this frame. */
    bool has_flow;
    /* Where it was before it had a name. A name may come too late for the look-ahead, and its crossings still count. */
    TP_LIST(tp_measurement) past;
    TP_LIST(tp_measurement) history; /* From a little before the frame that is to be reported next. */
} tp_track;

typedef struct tp_report {
    tripod_sighting seen;
    int class_index;
} tp_report;

/* Starts zeroed, but for the first part. */
typedef struct tp_tracker {
    tripod_context *ctx;
    tp_sampler *sampler;
    const tp_regions *regions;
    bool follows_blobs;
    bool has_sparse_searches; /* Its detector skips frames, so all its tracks need flow. */
    bool needs_names;         /* Only the tracks that a detector has named are reported. */
    int max_objects;          /* 0 for any number. */
    double look_ahead_s;
    double longest_pause_s; /* A track that is inactive for longer is parked. */
    double least_lasting_s; /* Of a large blob, to be an object. */

    double width, height; /* Of the picture. */
    double least_area;    /* Of an object. */
    s64 frame, settled_frame, track_count;
    double updated_s; /* When it last had observations, or the lack of them. */
    double time_s, step_s, times[MOST_FRAMES_AHEAD + 1];
    TP_LIST(tp_track) tracks;
    TP_LIST(tp_observation) observations; /* The caller fills this before each update. */
    TP_LIST(tp_observation) detections;   /* And this, if it follows blobs and a detector has searched. */
    TP_LIST(tp_box) unexplained;          /* The last frame's blobs that held more than their carried tracks. */
    tp_scored_box scored[SCORES_REMEMBERED];
    s64 scored_count;
    tp_sizes sizes;
    tp_clutter clutter;
    tp_assignment assignment;

    /* The output of tp_report_frame. */
    TP_LIST(tp_report) sightings;
    TP_LIST(tp_report) origins; /* Where the tracks that are first reported have been before. */
    TP_LIST(s64) ended;         /* The ids of the tracks that ended in that frame. */
} tp_tracker;

INLINE int class_of(const tp_tracker *tracker, const tp_track *track) {
    return !tracker->follows_blobs || track->naming.named_frame ? tp_winning_class(&track->naming.votes)
                                                                : TRIPOD_NO_CLASS;
}

INLINE tp_box box_of_track(const tp_track *track) {
    return (tp_box){track->x.value, track->y.value, track->width, track->height};
}
INLINE const tp_measurement *last_measurement(const tp_track *track) {
    return &track->history.items[track->history.count - 1];
}
INLINE bool is_updated(const tp_tracker *tracker, const tp_track *track) { return track->seen_frame == tracker->frame; }
INLINE bool is_followed(const tp_track *track) { return track->is_confirmed && !track->has_ended; }
INLINE bool is_reported(const tp_tracker *tracker, const tp_track *track) {
    return track->is_confirmed && (!tracker->needs_names || track->naming.named_frame);
}
/* It has been seen often enough for its size and speed to be known. */
INLINE bool is_established(const tp_track *track) {
    return (track->is_confirmed || track->hits >= 3) && !track->has_ended;
}
INLINE bool is_parked(const tp_tracker *tracker, const tp_track *track) {
    return !track->rest.active_frame || (track->rest.active_frame < tracker->frame - 1 &&
                                         tracker->time_s - track->rest.active_s >= tracker->longest_pause_s);
}

/* A frame is a prediction, then an update (tracker.c). */
tripod_status tp_predict_tracks(tp_tracker *tracker, double time_s);
tripod_status tp_update_tracks(tp_tracker *tracker);
/* In place of the update, for a tracker of detections alone, where the detector has not searched. */
tripod_status tp_skip_update(tp_tracker *tracker);
/* Moves on to that time without a frame. The confirmed tracks have stood still, and the others have ended. */
void tp_pass_time(tp_tracker *tracker, double time_s);
void tp_end_tracks(tp_tracker *tracker);
void tp_release_tracker(tp_tracker *tracker);
/* Corrects the track's filters with `box`, and adds that to its history. `error` is a fraction of the box's size. */
tripod_status tp_correct_track(tp_tracker *tracker, tp_track *track, tp_box box, float score, double error);

/* Adds its predicted box to its history, where a detector is not asked. */
tripod_status tp_coast_track(tp_tracker *tracker, tp_track *track);
/* Best first, and no more than MOST_OBSERVATIONS. */
void tp_sort_observations(tp_observation *items, size_t *count);
tripod_status tp_sample_appearances(tp_tracker *tracker, tp_observation *items, size_t count);
/* It is below 0 where the pair is likelier than a new track. A weak observation costs more. */
float tp_association_cost(const tp_tracker *tracker, const tp_track *track, const tp_observation *observation);
typedef float tp_pair_cost(const tp_tracker *tracker, const tp_track *track, const tp_observation *observation);
typedef tripod_status tp_pair_action(tp_tracker *tracker, tp_track *track, tp_observation *observation);
/* Pairs the unused observations with the tracks that go on, at the least sum of costs: the strong ones first, then the
 * weak. Only a pair with a negative cost is joined, so `cost_of` gives 0 for a track that has been joined already. */
tripod_status tp_associate(tp_tracker *tracker, tp_observation *items, size_t count, tp_pair_cost *cost_of,
                           tp_pair_action *join);
/* A new track must then be given its observation. */
tripod_status tp_add_track(tp_tracker *tracker, const tp_observation *observation);
tripod_status tp_apply_observation(tp_tracker *tracker, tp_track *track, tp_observation *observation);
void tp_release_track(tp_track *track);

/* A detector's part, in this order (naming.c). */
tripod_status tp_use_detections(tp_tracker *tracker);
tripod_status tp_carry_tracks(tp_tracker *tracker);
tripod_status tp_explain_blobs(tp_tracker *tracker);
/* For an old track that goes on as a new one. */
tp_naming tp_join_namings(const tp_naming *old, const tp_naming *new);

/* Corrects the speeds of tracks that are close to others, or were just lost, by optical flow (flow_update.c). */
tripod_status tp_update_speeds_by_flow(tp_tracker *tracker);

/* Merges blobs that are fragments of one object, and splits a blob that holds several tracks (blobs.c). */
tripod_status tp_merge_and_split_blobs(tp_tracker *tracker);

/* What a track of blobs is (objectness.c). */
void tp_update_traits(const tp_tracker *tracker, tp_track *track, const tp_observation *observation);
void tp_note_failure(tp_tracker *tracker, const tp_track *track);
bool tp_may_be_object(const tp_tracker *tracker, const tp_track *track);
bool tp_is_object(const tp_tracker *tracker, tp_track *track);
/* Is what a detector has found new to the scene? */
bool tp_has_arrived(const tp_tracker *tracker, tp_track *track);
/* It and an object beside it are together no larger than that lately was alone. */
bool tp_is_fragment(const tp_tracker *tracker, const tp_track *track);
/* It keeps close to a far larger or stronger object, as a shadow, a reflection or a hand does. */
bool tp_is_companion(const tp_tracker *tracker, const tp_track *track);

/* Decides which tracks are reported (confirmation.c). */
tripod_status tp_confirm_tracks(tp_tracker *tracker);

/* Before and after the association (rest.c). */
tripod_status tp_hold_resting_tracks(tp_tracker *tracker);
void tp_note_activity(const tp_tracker *tracker);
/* Has an object stayed in one place for so long, without being parked? */
bool tp_has_lingerer(const tp_tracker *tracker, double seconds);

/* Reports the tracks' boxes in the oldest frame that the look-ahead has held back (smoother.c). */
bool tp_can_report(const tp_tracker *tracker, bool at_end);
tripod_status tp_report_frame(tp_tracker *tracker);
INLINE double tp_time_of(const tp_tracker *tracker, s64 frame) {
    return tracker->times[frame % TP_COUNT(tracker->times)];
}

#endif

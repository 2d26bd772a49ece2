/* Turns tracks into crossings, visits and what each track did. `watch` and `recount` both count through this, and the
 * store of tracks keeps just the frames that it took, so the two give the same tables. */
#ifndef RUN_STUDY_H
#define RUN_STUDY_H

#include "output/record.h"
#include "run/ground_path.h"

typedef struct studied_track {
    track_record facts;
    double ended_s; /* When that became known, or INFINITY. */
    ground_path path;
} studied_track;

/* Starts with its first four. */
typedef struct study {
    const camera_info *camera;
    tripod_context *ctx;
    outcome (*send)(void *user, record next);
    void *user;

    tripod_counter *counter;
    bool has_started;
    studied_track *tracks; /* One that has ended stays until its last crossing must have come. */
    record *waiting;       /* Crossings whose speed is not known yet. */
    int track_count, waiting_count;
} study;

outcome open_study(study *self);
/* After a flush: what follows is of another run. */
outcome restart_study(study *self);
/* Of those that are allowed, but probably not what was meant. */
void warn_of_shapes(const camera_info *camera);
outcome study_frame(study *self, const tripod_tracked_frame *frame);
/* Ends all tracks. */
outcome flush_study(study *self);
/* Can frames without tracks be left out? */
static inline bool is_idle(const study *self) { return self->has_started && !self->track_count; }
void close_study(study *self);

#endif

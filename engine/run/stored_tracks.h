/* Reads a folder's tracks back, for `recount`. */
#ifndef RUN_STORED_TRACKS_H
#define RUN_STORED_TRACKS_H

#include "output/summary.h"
#include "run/study.h"

/* One frame, as it is put together from rows. Starts zeroed. */
typedef struct gathered_frame {
    tripod_sighting *sightings;
    int32_t *classes;
    int64_t *ended;
    int sighting_count, class_count, ended_count;
} gathered_frame;

/* Starts with its first four. */
typedef struct track_replay {
    study *counting;
    camera_info *camera; /* Gets the classes. */
    clock_changes *clock;
    const stop_flag *stop;

    labels classes;
    path unnamed_class;
    gathered_frame frame;
} track_replay;

/* These three are for a reader. The last gives what was gathered to the study. */
outcome gather_sighting(track_replay *to, tripod_sighting seen, int32_t class_index);
outcome gather_ending(track_replay *to, int64_t track);
outcome replay_frame(track_replay *to, int64_t frame, double time_s);

/* Refuses a tracks.bin that is not one, or is too new. `folder` has none if *is_there is false. */
outcome check_stored_tracks(const char *folder, bool *is_there);
outcome replay_stored_tracks(track_replay *to, const char *folder);
/* From tracks.txt, for the results of release 0.1 (former_tracks.c). */
outcome replay_former_tracks(track_replay *to, const char *folder, const folder_summary *summary);
void free_track_replay(track_replay *old);

#endif

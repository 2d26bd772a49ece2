/* How far a track goes on the ground, and how fast. Its box jitters, so both come from many frames together. */
#ifndef RUN_GROUND_PATH_H
#define RUN_GROUND_PATH_H

#include "settings/ground.h"

/* A speed at one moment is fitted to this many seconds before it, and after it. */
static const double speed_reach_s = 0.5;

typedef struct path_sample {
    double time_s;
    ground_point at;
} path_sample;

/* In pixels. */
typedef struct anchor_place {
    double x, y, size;
} anchor_place;

/* Starts zeroed. */
typedef struct ground_path {
    path_sample *recent;
    int recent_count;

    anchor_place sum, last; /* The first is over the `summed` frames since `summed_from_s`. */
    int summed;
    double summed_from_s;
    anchor_place corner; /* Up to which the distance is counted. */
    bool is_moving;
    double distance_m;
} ground_path;

/* False if there is no memory. */
bool add_to_path(ground_path *path, const ground_plane *ground, anchor_place at, double time_s);
/* These two give NaN where too little is known. The first is for a time among the last TRIPOD_CROSSING_DELAY_S. */
double speed_at(const ground_path *path, double time_s);
double whole_distance(const ground_path *path, const ground_plane *ground);
void free_path(ground_path *path);

#endif

/* The tracks' paths for the report, in few points: those that lie on a straight stretch are left out. */
#ifndef OUTPUT_PATHS_H
#define OUTPUT_PATHS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MOST_PATH_POINTS = 1000000, OPEN_PATHS = 2048 };

typedef struct path_point {
    int64_t track;
    int32_t x, y;
} path_point;

/* A track's last two points. The second moves on while all that it has passed stays close to the line between them. */
typedef struct open_path {
    int64_t track;
    int from, to;           /* Among the points. */
    double along[2], reach; /* The direction in which it set out, and how far it has come that way. */
    double low, high;       /* The slopes against that direction at which this is so. */
} open_path;

/* Starts zeroed. */
typedef struct path_list {
    path_point *points; /* Each track's are in order. */
    int count;
    int coarsening; /* How often the tolerance has been doubled, to stay within the limit. */
    bool is_partial;
    open_path *open; /* By the track's number, modulo their count. */
} path_list;

/* Without memory, the list becomes partial. */
void add_path_point(path_list *paths, path_point next, double tolerance);
void free_paths(path_list *paths);

#endif

/* What the records of one folder add up to. */
#ifndef OUTPUT_TOTALS_H
#define OUTPUT_TOTALS_H

#include "output/record.h"

enum { FIRST_EVENTS = 15, MOST_PATH_POINTS = 60000 };

/* The last of each that has been given out. */
typedef struct numbering {
    int64_t frame, event, track;
    double time_s;
} numbering;

typedef struct path_point {
    int64_t frame, track;
    float x, y;
} path_point;

/* Starts zeroed. */
typedef struct totals {
    int64_t events, tracks, gaps;
    numbering last;
    tripod_line_totals lines[MOST_SHAPES];
    tripod_zone_totals zones[MOST_SHAPES];
    tripod_event first_events[FIRST_EVENTS];

    /* The tracks' positions in every 2^thinning-th frame, which keeps them under MOST_PATH_POINTS. */
    path_point *points;
    size_t point_count;
    int thinning;
} totals;

/* A crossing or a visit whose shape is -1 is passed over. */
void add_to_totals(totals *sums, const record *next);
/* Makes them zeroed again. */
void clear_totals(totals *sums);

/* Adds the rows of a folder's tables, for a resumed run (csv_replay.c). */
void add_tables_to_totals(totals *sums, const char *folder, const camera_settings *settings);

#endif

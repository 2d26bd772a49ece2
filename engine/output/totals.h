/* What the records of one folder add up to. */
#ifndef OUTPUT_TOTALS_H
#define OUTPUT_TOTALS_H

#include "output/paths.h"
#include "output/record.h"

enum { FIRST_EVENTS = 15 };

/* The last of each that has been given out. */
typedef struct numbering {
    int64_t frame, event, track;
    double time_s;
} numbering;

typedef struct counted_crossing {
    double time_s; /* First, for sorting. */
    int64_t frame, track;
    float speed_m_s;
    int16_t line, direction;
    int class_index; /* Among the totals' classes. */
} counted_crossing;

typedef struct counted_visit {
    double enter_s, leave_s;
    int zone, class_index; /* Among the totals' visitors. */
} counted_visit;

typedef struct time_span {
    double start_s, end_s;
} time_span;

/* Starts zeroed. */
typedef struct totals {
    int64_t events, tracks, gaps;
    numbering last;
    tripod_line_totals lines[MOST_SHAPES];
    tripod_zone_totals zones[MOST_SHAPES];
    tripod_event first_events[FIRST_EVENTS];

    labels classes, visitors; /* Those that have crossed a line, and those that have visited a zone. */
    counted_crossing *crossings;
    counted_visit *visits, *ongoing;
    time_span *unwatched; /* Gaps and pauses, in order. */
    int crossing_count, visit_count, ongoing_count, unwatched_count;
    path_list paths;
} totals;

/* Totals are made of values as the tables have them, so that they are the same when a resumed run reads those back. */
double to_milliseconds(double seconds);

/* The very name, or -1. */
int index_of_class(const labels *classes, const char *name);

/* A crossing or a visit whose shape is -1 is passed over. False if there is no memory. */
bool add_to_totals(totals *sums, const record *next);
/* Makes them zeroed again. */
void clear_totals(totals *sums);

typedef struct line_speeds {
    double mean, percentile_85;
} line_speeds;
/* NaN where no crossing has a speed, or there is no memory. */
line_speeds speeds_of_line(const totals *sums, int line);

/* Adds the rows of a folder's tables from `first` on, for a resumed run (csv_replay.c). */
void add_tables_to_totals(totals *sums, const char *folder, const camera_info *camera, int first);

#endif

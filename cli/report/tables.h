/* The tables of one folder, and their totals. Totals come from the rows themselves, so a resumed run has them too. */
#ifndef REPORT_TABLES_H
#define REPORT_TABLES_H

#include "report/rows.h"
#include "report/run.h"

enum { EVENTS, TRACKS, CROSSINGS, VISITS, GAPS, TABLES };
extern const char *const table_names[TABLES];

enum { EVENTS_SHOWN = 15 };

typedef struct tables {
    const watch_run *run;
    row_file files[TABLES];
    int64_t counts[TABLES]; /* Of rows, but of tracks for TRACKS. */
    int64_t track_rows;
    numbering last;
    tripod_line_totals lines[MOST_SHAPES];
    tripod_zone_totals zones[MOST_SHAPES];
    tripod_event first_events[EVENTS_SHOWN];
} tables;

/* Only counts what the folder holds. */
void read_tables(tables *all, const watch_run *run, const char *folder);
outcome open_tables(tables *all, const watch_run *run, const char *folder, bool appends);

/* These take the watcher's numbers and times. With --jsonl they print too. */
outcome add_tracking(tables *all, const tripod_watch_result *result);
outcome add_event(tables *all, tripod_event event, double clip_end_s, const char *clip);
outcome add_gap(tables *all, double start_s, double end_s, const char *cause);

outcome close_tables(tables *all);

#endif

/* The names in a folder of results. */
#ifndef OUTPUT_FOLDER_H
#define OUTPUT_FOLDER_H

#include "base/clock.h"
#include "base/files.h"

#include <dirent.h>

/* The tables that grow by rows. `recount` writes those from CROSSINGS to MOVEMENTS. Only a live camera has GAPS. */
enum { EVENTS, TRACKS, CROSSINGS, VISITS, OBJECTS, MOVEMENTS, GAPS, TABLES };
/* Ends with NULL. */
extern const char *const table_names[TABLES + 1];

#define SKIPPED_TABLE "skipped.csv"
#define SKIPPED_HEADER "start_s,end_s,first_frame,last_frame,start_time,end_time\n"
#define GAPS_HEADER "start_s,end_s,start_time,end_time,cause\n"
#define INTERVALS_TABLE "intervals.csv"
#define INTERVALS_HEADER "start_s,end_s,line,direction,class,count,watched_s,start_time,end_time\n"
#define OCCUPANCY_TABLE "occupancy.csv"
#define OCCUPANCY_HEADER "start_s,end_s,zone,mean,most,watched_s,start_time,end_time\n"
#define OBJECTS_COLUMNS "track,class,first_s,last_s,distance_m,speed_m_s,first_time,last_time"
#define MOVEMENTS_COLUMNS "track,class,from,to,start_s,end_s,start_time,end_time"

/* The folders of a live camera's days, in order. The caller frees the entries and the list. */
int list_days(const char *folder, struct dirent ***days);
/* "2025-06-30" */
short_text day_of(double unix_time);

/* "event-000012.jpg" */
short_text event_file(int64_t number, const char *extension);
/* "crossings/line1-frame345-track12.jpg", which report.js forms too. */
path crossing_file(const tripod_crossing *crossing);
/* "annotated.mp4" for the first copy, and then "annotated-2.mp4". */
path numbered_copy(const char *name, int copy);

/* For a file that exists. */
outcome check_replacing(const char *name, bool is_own, bool has_consent);

#endif

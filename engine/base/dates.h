/* Dates as people type them, and as recorders put them into file names. They are local unless they have a zone. */
#ifndef BASE_DATES_H
#define BASE_DATES_H

#include "base/outcome.h"

typedef struct date {
    double unix_time;
    bool is_repeated; /* It is local, and the clock shows it twice. This is the first time. */
} date;

/* Gives NULL, or else what the text should have been. */
const char *parse_date(const char *text, date *out);

/* The first year, month, day and time of day in a file's own name, as in "cam1_20260314_081500.mp4", or NaN. */
date date_in_name(const char *file);

void warn_of_repeated_time(warning_handler warnings, const char *input, date start);

#endif

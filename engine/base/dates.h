/* Dates as people type them, and as recorders put them into file names. They are local unless they have a zone. */
#ifndef BASE_DATES_H
#define BASE_DATES_H

/* Gives NULL, or else what the text should have been. */
const char *parse_date(const char *text, double *unix_time);

/* The first year, month, day and time of day in a file's own name, as in "cam1_20260314_081500.mp4", or NaN. */
double date_in_name(const char *file);

#endif

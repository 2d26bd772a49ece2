/* Reading the clocks, and writing times as text. */
#ifndef BASE_CLOCK_H
#define BASE_CLOCK_H

/* Steady seconds, and Unix time. */
double seconds_now(void);
double clock_now(void);

typedef struct short_text {
    char text[48];
} short_text;

/* "1:02:03.4" */
short_text as_clock(double seconds);
/* "2025-06-30T14:00:00.000+02:00" in the local zone, or "" for NaN. */
short_text as_date(double unix_time);

/* By how many seconds the local clock is ahead of UTC at that time. */
double zone_offset(double unix_time);
/* The second at which that changes, between two times at which it differs. */
double zone_change(double before, double after);

#endif

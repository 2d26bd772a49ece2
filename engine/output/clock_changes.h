/* From a camera's times to the wall clock, which leaps ahead where joined recordings have a pause between them. */
#ifndef OUTPUT_CLOCK_CHANGES_H
#define OUTPUT_CLOCK_CHANGES_H

#include <stdbool.h>

typedef struct clock_change {
    double origin, until_s;
} clock_change;

/* Starts zeroed, but for its origin. */
typedef struct clock_changes {
    double origin; /* The Unix time of a time_s of 0, or NaN. */
    clock_change *earlier;
    int count;
} clock_changes;

double unix_time_at(const clock_changes *clock, double time_s);
/* Starts a new origin if this frame needs one. False if there is no memory. */
bool follow_clock(clock_changes *clock, double time_s, double unix_time);
void free_clock_changes(clock_changes *clock);

#endif

#include "base/clock.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

static double read_clock(clockid_t kind) {
    struct timespec now;
    clock_gettime(kind, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

double seconds_now(void) { return read_clock(CLOCK_MONOTONIC); }
double clock_now(void) { return read_clock(CLOCK_REALTIME); }

short_text as_date(double unix_time) {
    short_text iso = {{0}};
    const double rounded = round(unix_time * 1e3);
    struct tm local;
    if (!(fabs(unix_time) < 2e11) || !localtime_r(&(time_t){(time_t)floor(rounded / 1e3)}, &local))
        return iso;
    const size_t length = strftime(iso.text, sizeof iso.text, "%FT%T", &local);
    const int minutes = (int)fabs((double)local.tm_gmtoff / 60);
    snprintf(iso.text + length, sizeof iso.text - length, ".%03d%c%02d:%02d",
             (int)(rounded - 1e3 * floor(rounded / 1e3)), local.tm_gmtoff < 0 ? '-' : '+', minutes / 60, minutes % 60);
    return iso;
}

short_text as_clock(double seconds) {
    short_text clock;
    const long tenths = lround(seconds * 10);
    snprintf(clock.text, sizeof clock.text, "%ld:%02ld:%02ld.%ld", tenths / 36000, tenths / 600 % 60, tenths / 10 % 60,
             tenths % 10);
    return clock;
}

double zone_offset(double unix_time) {
    struct tm local;
    return fabs(unix_time) < 2e11 && localtime_r(&(time_t){(time_t)floor(unix_time)}, &local) ? (double)local.tm_gmtoff
                                                                                              : 0;
}

double zone_change(double before, double after) {
    before = floor(before);
    for (after = floor(after); after - before > 1;) {
        const double middle = floor((before + after) / 2);
        *(zone_offset(middle) == zone_offset(before) ? &before : &after) = middle;
    }
    return after;
}

/* The Unix time of a live input's time 0. It stays put, so that frames keep their spacing, until the system's clock is
 * set or the camera's has drifted. */
#ifndef MEDIA_WALL_CLOCK_H
#define MEDIA_WALL_CLOCK_H

#include <stdbool.h>

/* A live input's times follow the system's again once they are this far from them. */
static const double most_drift_s = 5;

/* Starts zeroed. */
typedef struct wall_clock {
    bool is_set;
    double origin_s; /* By seconds_now. */
    double offset;   /* From that to Unix time. */
} wall_clock;

/* `arrived_s` is by seconds_now. Where frames come in bursts, it may be late by `burst_s` more. */
void note_arrival(wall_clock *wall, double arrived_s, double time_s, double burst_s);
double unix_origin(wall_clock *wall);

/* When a live input's frames would arrive if nothing held them up: the quickest so far shows that. Starts zeroed. */
typedef struct arrival_clock {
    bool is_set;
    double origin_s; /* By seconds_now. */
    double last_s;
} arrival_clock;

/* For a frame or a packet that has just arrived. */
void note_delay(arrival_clock *arrivals, double time_s, double burst_s);

#endif

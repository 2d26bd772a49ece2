/* Goes through an input's sources, and gives their frames numbers, times and one format. */
#ifndef MEDIA_TIMELINE_H
#define MEDIA_TIMELINE_H

#include "base/files.h"
#include "media/converter.h"
#include "media/packet_clock.h"
#include "media/repeats.h"
#include "media/source.h"
#include "media/wall_clock.h"

typedef struct timeline {
    const char *const *names;
    int count;
    input_options options;
    path tls_ca; /* The options' own may not last. */
    /* Told where a camera is lost, within read_timeline. It may take the packets. May be NULL. */
    void (*on_gap)(void *user, const char *cause);
    void *user;

    int index; /* Of the name in hand. */
    source from;
    converter upright;
    packet_list packets;
    packet_clock arriving; /* Its packets go to `packets` once they are in the frames' time. */
    repeat_filter repeats;
    wall_clock wall;
    arrival_clock arrivals;
    bool is_live, has_ended, has_warned_of_tls, has_warned_of_sound, has_warned_of_clock;
    bool decodes_all; /* Skipping has failed. */
    double rate;
    int64_t seen, taken;
    int64_t seen_before; /* The source in hand. */
    double time_before_s;
    double time_s, pts_s, pts_origin_s; /* The last frame's time, its timestamp, and the timestamp of time 0. */
    double start_s;                     /* Of the source in hand. */
    double clock_origin;
    int64_t glimpsed_pts;
    struct {
        double pts_s; /* Of the frame before it, or NaN. */
        int64_t seen;
    } leap;                    /* The last one in a recording's timestamps. */
    double began_s, arrived_s; /* By seconds_now: the first attempt, and the last frame. */
    int64_t seen_at_gap;
    double opened_s, reopen_s; /* By seconds_now: the last attempt, and the next. */
    double retry_s, decode_s;
    char gap_cause[128];

    /* The first that was met. */
    char trouble[1024];
    const char *troubled_name;
    double trouble_s;
} timeline;

/* It must not move afterwards. */
void start_timeline(timeline *in, const char *const *names, int count, const input_options *options);
/* False at the end. The frame's packets stay in in->packets. */
bool read_timeline(timeline *in, input_frame *frame);
/* Gives the next key frame, of which only the picture, the time and `skipped` are known yet. False if there is none. */
bool glimpse_timeline(timeline *in, input_frame *frame);
/* Goes on from the frame that was just glimpsed, and completes it. */
void leap_timeline(timeline *in, input_frame *frame);
void close_timeline(timeline *in);

#endif

/* Goes through an input's sources, and gives their frames numbers, times and one format. */
#ifndef MEDIA_TIMELINE_H
#define MEDIA_TIMELINE_H

#include "media/converter.h"
#include "media/source.h"

typedef struct timeline {
    const char *const *names;
    int count;
    input_options options;

    int index; /* Of the name in hand. */
    source from;
    converter upright;
    packet_list packets;
    bool is_live, has_ended;
    double rate;
    int64_t seen, taken;
    int64_t seen_before;                /* The source in hand. */
    double time_s, pts_s, pts_origin_s; /* The last frame's time, its timestamp, and the timestamp of time 0. */
    double start_s;                     /* Of the source in hand. */
    double clock_origin, packet_s;
    double began_s, arrived_s; /* By seconds_now: the first attempt, and the last frame. */
    double retry_s, decode_s;
    char gap_cause[128];

    /* The first that was met. */
    char trouble[1024];
    const char *troubled_name;
    double trouble_s;
} timeline;

void start_timeline(timeline *in, const char *const *names, int count, const input_options *options);
/* False at the end. The frame has no picture where a camera was lost. Its packets stay in in->packets. */
bool read_timeline(timeline *in, input_frame *frame);
void close_timeline(timeline *in);

#endif

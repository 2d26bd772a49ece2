/* The decoding side of an input: goes through its sources, and gives their frames numbers, times and one format. */
#ifndef MEDIA_READER_H
#define MEDIA_READER_H

#include "media/converter.h"
#include "media/input.h"

/* Starts with its first four, and with start_reading. */
typedef struct reader {
    const char *const *names;
    int count;
    input_options options;
    atomic_bool stop;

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
} reader;

void start_reading(reader *in);
/* False at the end. The frame has no picture where a camera was lost. Its packets stay in in->packets. */
bool read_next(reader *in, input_frame *frame);
void stop_reading(reader *in);

#endif

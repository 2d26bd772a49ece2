/* An input as the commands see it: upright frames of one size, with their numbers and times. A thread
 * decodes a few frames ahead. A live input drops frames rather than wait, and a camera is reconnected for ever. */
#ifndef MEDIA_INPUT_H
#define MEDIA_INPUT_H

#include "media/source.h"
#include "options.h"

typedef struct input_options {
    double fps;            /* For inputs that have no times. 0 means their own rate, or 25. */
    double start_s, end_s; /* The part to take. */
    int frames;            /* The most to take, or 0. */
    int size[2];           /* To scale to, or 0. */
    bool keeps_sizes;      /* Frames of another size than the first are not scaled to it. */
    bool keeps_packets;
    bool reports_gaps; /* With a frame that has no picture. */
    bool is_live;      /* For a pipe. */
    double timeout_s;
    int threads;
    gpu_decoding gpu;
    const enum AVPixelFormat *formats;
    option table[5];
} input_options;

/* Sets the defaults, and returns the table of --fps, --start, --end and --frames. */
const option *input_option_table(input_options *options);

typedef struct input_frame {
    AVFrame *picture;
    int64_t number;  /* From 1, at the start of the input, counting the frames that could be read. */
    double time_s;   /* Since the input's first frame. Never goes back. */
    double share;    /* Of the work, or negative if unknown. */
    double clock;    /* Unix time, or NaN. */
    int dropped;     /* Since the last frame. */
    double waited_s; /* For the first frame, since the camera was found absent. */
    char gap_cause[128];
    packet_list packets; /* Those read since the last frame, in the frames' time. */
} input_frame;

typedef struct input input;

/* Succeeds only if there is a frame to read. */
outcome open_input(const char *name, const input_options *options, input **out);
/* The same for recordings that follow each other. */
outcome open_inputs(const char *const *names, int count, const input_options *options, input **out);

/* False at the end, or after Ctrl-C. The frame is the input's, until the next is read. */
bool read_input(input *in, input_frame **frame);

bool input_is_live(const input *in);

/* Frames a second, as declared or assumed. */
double input_rate(const input *in);

/* Says whether all was read: DONE, PARTLY_READ or INTERRUPTED. `decode_s` may be NULL. */
outcome close_input(input *in, double *decode_s);

#endif

/* An input as the commands see it: upright frames of one size, with their numbers and times. A thread
 * decodes a few frames ahead. */
#ifndef MEDIA_INPUT_H
#define MEDIA_INPUT_H

#include "media/ffmpeg.h"
#include "options.h"

typedef struct input_options {
    double fps;            /* For inputs that have no times. 0 means their own rate, or 25. */
    double start_s, end_s; /* The part to take. */
    int frames;            /* The most to take, or 0. */
    int size[2];           /* To scale to, or 0. */
    bool keeps_sizes;      /* Frames of another size than the first are not scaled to it. */
    int threads;
    const enum AVPixelFormat *formats;
    option table[5];
} input_options;

/* Sets the defaults, and returns the table of --fps, --start, --end and --frames. */
const option *input_option_table(input_options *options);

typedef struct input_frame {
    AVFrame *picture; /* The input's, until the next frame is read. */
    int64_t number;   /* From 1, at the start of the input, counting the frames that could be read. */
    double time_s;    /* Since the input's first frame. Never goes back. */
    double share;     /* Of the work, or negative if unknown. */
} input_frame;

typedef struct input input;

/* By its extension. */
bool names_an_image(const char *name);

/* Succeeds only if there is a frame to read. */
outcome open_input(const char *name, const input_options *options, input **out);

/* False at the end, or after Ctrl-C. */
bool read_input(input *in, input_frame *frame);

/* Frames a second, as declared or assumed. */
double input_rate(const input *in);

/* Says whether all was read: DONE, PARTLY_READ or INTERRUPTED. `decode_s` may be NULL. */
outcome close_input(input *in, double *decode_s);

#endif

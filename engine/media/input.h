/* How an input is read, and the frames that it gives. Like all that the program includes, it needs no FFmpeg header. */
#ifndef MEDIA_INPUT_H
#define MEDIA_INPUT_H

#include "base/thread.h"
#include "media/input_name.h"
#include "media/packets.h"

/* What the frames may be. Others are converted to the closest of these. */
typedef enum pixel_formats {
    EIGHT_BIT_FORMATS, /* Whatever a tripod_frame can view. */
    DEEP_FORMATS,      /* Those, and gray or BGR of 16 bits or of floats. */
    YUV420_FORMAT,
    BGR_FORMAT,
} pixel_formats;

typedef struct gpu_decoding {
    tripod_context *ctx; /* Of CUDA, or NULL to decode on the CPU. */
    bool any_codec;      /* Also those whose standard leaves the last bit open. */
} gpu_decoding;

typedef enum input_kind { MAY_BE_RECORDING, MAY_BE_LIVE, IS_RECORDING, IS_LIVE } input_kind;

/* Only opening a URL shows whether it ever ends. Whoever runs many inputs is told, on the input's thread. */
typedef struct input_scheduler {
    void (*note_kind)(void *user, input_kind kind);
    /* The other inputs, as far as is known, are recordings. */
    bool (*is_among_recordings)(void *user);
    void *user;
} input_scheduler;

typedef struct input_options {
    double fps;            /* For inputs that have no times. 0 means their own rate, or 25. */
    double start_s, end_s; /* The part to take. */
    int frames;            /* The most to take, or 0. */
    int size[2];           /* To scale to, or 0. */
    bool keeps_sizes;      /* Frames of another size than the first are not scaled to it. */
    bool keeps_packets, keeps_sound;
    const char *clips_from;    /* Another stream of the same scene, which gives the packets, or NULL. It must last. */
    double packet_lead_s;      /* How long before start_s they are needed. */
    bool takes_time_from_name; /* Each file's, in place of its metadata's. */
    bool skims;                /* A recording's reader may then glimpse and leap. */
    bool reads_in_step;        /* A recording is then read on the reader's thread, which waits for it. */
    bool reports_gaps;         /* With a frame that has no picture. */
    bool is_live;              /* For a pipe. */
    bool reads_once;           /* For a URL: it is a recording. */
    double timeout_s;
    bool tls_verify;
    const char *tls_ca; /* A file, or NULL. It implies tls_verify. */
    int threads;
    gpu_decoding gpu;
    pixel_formats formats;
    const stop_flag *stop; /* May be NULL. */
    warning_handler warnings;
    input_scheduler scheduler; /* May be zeroed. */
} input_options;

/* For all of an input, in 8 bits. */
input_options default_input_options(void);
outcome check_input_options(const input_options *options);
/* A URL may still turn out to be a recording. */
bool may_be_live_input(const char *name, const input_options *options);
void report_kind(const input_options *options, input_kind kind);

typedef struct input_frame {
    struct AVFrame *picture;
    struct AVFrame *small; /* NULL, or that at the size given to shrink_ahead. */
    int64_t number;        /* From 1, at the start of the input, counting the frames that could be read. */
    double time_s;         /* Since the input's first frame. Never goes back. */
    double clock;          /* Unix time, or NaN. */
    double due_s;          /* By seconds_now, when a live frame would have come if nothing had held it up. */
    double rate;           /* Frames a second, as declared or assumed. */
    double share;          /* Of the work, or negative if unknown. */
    bool is_live;          /* As the whole input is. */
    bool can_skim;         /* As far as its kind of input goes. */
    bool is_glimpse;       /* It is a key frame that was looked at alone. */
    int64_t skipped;       /* The frames between the last one and such a frame. */
    int dropped;           /* Since the last frame. */
    double waited_s;       /* For the first frame, since the camera was found absent. */
    char gap_cause[128];
    packet_list packets; /* Those read since the last frame, in the frames' time. */
} input_frame;

/* A frame without a picture is the start of a gap, a count of the last frames that were dropped, or else the end. */
static inline bool ends_input(const input_frame *frame) {
    return !frame->picture && !*frame->gap_cause && !frame->dropped;
}

#endif

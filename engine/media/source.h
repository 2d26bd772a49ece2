/* Frames as a file, a folder or a camera has them. timeline.c gives them their times and their format. */
#ifndef MEDIA_SOURCE_H
#define MEDIA_SOURCE_H

#include "media/input.h"
#include "media/logs.h"

#include <libavutil/frame.h>

typedef struct source source;

/* A server's answer that is unlikely to change. */
typedef enum refusal { NOT_REFUSED, NOT_THERE, DENIED } refusal;

struct source {
    /* Gives the next frame, with its pts in microseconds or AV_NOPTS_VALUE. False at the end. */
    bool (*read)(source *from, AVFrame *frame);
    /* May be NULL. Passes over frames whose pts is before that, as far as is quick, and gives how many. If `read` then
     * ends with `has_lost_place`, the source must be opened anew. */
    int64_t (*skip)(source *from, int64_t pts);
    /* These two may be NULL. The first gives the next key frame, and how many frames come before it, but leaves `read`
     * as it is. It gives false if there is none. The second then makes that the last frame that was read. */
    bool (*glimpse)(source *from, AVFrame *frame, int64_t *between);
    void (*leap)(source *from);
    void (*close)(source *from);
    void *state;

    /* What the source is opened with. All but the first may be 0. */
    int threads;
    double timeout_s;
    const stop_flag *stop;
    gpu_decoding gpu;
    packet_list *packets;         /* Gets a copy of each. */
    bool is_live;                 /* A stream without a length is too. Damage is then no trouble, but its end is. */
    const input_options *options; /* NULL for an image in a folder. */
    struct repeat_filter *repeats;
    /* A live pipe cannot be opened again, so it calls this when it has been silent for the timeout, and waits on. */
    void (*on_silence)(void *user);
    void *user;

    bool has_times;     /* If not, frames are evenly spaced. */
    double rate;        /* Frames a second, or 0 if unknown. */
    double duration_s;  /* 0 if unknown. */
    int64_t length;     /* In frames, where there are no times. 0 if unknown. */
    int64_t lost;       /* Frames that could not be read, where there are no times to show the gap. */
    double recorded_at; /* Unix time, or 0. */
    double burst_s;     /* How much of a live playlist may come at once. */
    /* By seconds_now: when probing saw the first packet, or 0, and when a packet of timestamp 0 would have come. */
    double first_packet_s, packet_origin_s;
    int64_t packet_number; /* Of the last frame's packet, or 0. */
    int reordering;        /* By how many frames pictures are decoded out of order. */
    bool has_lost_place;
    bool lacks_sound; /* It was to be kept, but there is none that a clip can hold. */
    refusal refusal;
    bool is_unverified; /* It has used TLS without checking the certificate. */
    char trouble[1024]; /* The first cause of not being able to open it, or to read all of it. */
};

/* Each fills a source that is zeroed but for what it is opened with. `close`, if set, is due even after a failure. */
bool open_source(source *from, const char *name);
bool open_video(source *from, const char *name);
bool open_tiff(source *from, const char *name);
bool open_folder(source *from, const char *name);
void close_source(source *from);

/* Keeps the first cause, and gives false. */
bool note_trouble(source *from, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* False, with the cause noted, for a picture past the limit. */
bool check_picture_size(source *from, int64_t width, int64_t height);

#endif

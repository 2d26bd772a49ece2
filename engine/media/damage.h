/* Finds the damage that a demuxer passes over without an error. */
#ifndef MEDIA_DAMAGE_H
#define MEDIA_DAMAGE_H

#include "media/source.h"

#include <libavformat/avformat.h>

/* Starts with its first three. */
typedef struct damage_check {
    source *from;
    const AVFormatContext *file;
    AVStream *stream;

    bool has_extent;
    int64_t first_us, last_us; /* Over the packets of all streams. */
    int64_t pictures;
    double last_dts_s;
    int packets_to_joint, packets_after_break; /* These count down after a break in MPEG-TS. */
} damage_check;

/* A live camera's damage is no trouble. */
#define NOTE_DAMAGE(from, ...) ((void)((from)->is_live || note_trouble(from, __VA_ARGS__)))

/* For each packet of any stream, as it is read. */
void check_packet(damage_check *check, const AVPacket *read);
void check_ending(const damage_check *check);

#endif

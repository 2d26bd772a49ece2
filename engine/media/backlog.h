/* The packets that have been read, and may still be needed: those ahead of the frame in hand, and in a recording
 * those that it could be decoded from again. Packets are counted from the file's first, and that is their place.
 *
 * What is read ahead takes effect only when it is passed: a copy goes to the clips, and its damage is noted. */
#ifndef MEDIA_BACKLOG_H
#define MEDIA_BACKLOG_H

#include "media/packet_reader.h"

enum { MOST_BACKLOG_BYTES = 128 << 20 };

typedef struct held_packet {
    AVPacket *coded;
    bool is_picture, is_key;
    int64_t number; /* Of the picture, from 1. Sound has that of the picture before it. */
    int64_t order;  /* Pictures are shown in this order. It is AV_NOPTS_VALUE if that is not known. */
} held_packet;

/* Starts zeroed. Its owner opens the reader. */
typedef struct backlog {
    packet_reader reader;
    AVBufferRef *description; /* For the clips, or NULL. */
    held_packet *items;
    int64_t base, first, end; /* The places of items[0], of the first that is held, and after the last. */
    int64_t room;
    int64_t bytes, pictures_read;
    int64_t passed; /* The place of the first that is not. */
    int64_t trouble_place;
    char trouble[sizeof((source *)NULL)->trouble];
    bool has_times;      /* If not, a picture's order is its number. */
    bool has_new_coding; /* A packet has replaced the stream's parameters, so no decoder may miss it. */
} backlog;

static inline const held_packet *held_at(const backlog *held, int64_t place) {
    return &held->items[place - held->base];
}
/* The order of the frame's packet. */
int64_t order_of(const AVFrame *frame, bool has_times);

/* Reads as far as that. False if the file ends before it. */
bool read_up_to(backlog *held, int64_t place);
/* These two take the packets before `place`. Those that are dropped before they are passed reach no clip. */
void pass_packets(backlog *held, int64_t place);
void drop_packets(backlog *held, int64_t place);
void close_backlog(backlog *held);

#endif

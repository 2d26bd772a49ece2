/* An input's packets as they are, for cutting clips. */
#ifndef MEDIA_PACKETS_H
#define MEDIA_PACKETS_H

#include "base/outcome.h"

typedef struct kept_packet {
    struct AVPacket *coded;          /* Its times are in microseconds. */
    struct AVBufferRef *description; /* From describe_streams. */
    bool is_sound;
    int64_t number; /* Of a picture, in the order of decoding. */
} kept_packet;

/* Starts zeroed. */
typedef struct packet_list {
    kept_packet *items;
    size_t count, room;
    int64_t removed, bytes; /* Packets that have left its front, and the size of the rest. */
} packet_list;

bool is_key_picture(const kept_packet *one);
/* When it is decoded, in seconds. */
double decoding_time(const kept_packet *one);
void free_packet(kept_packet *one);

/* Takes the packet over, and gives false if there is no memory. */
bool add_packet(packet_list *list, kept_packet added);
/* The same for all of `from`. Sound and pictures are put in the order of their times, except before `first_movable`. */
bool merge_packets(packet_list *to, packet_list *from, size_t first_movable);
/* Removes the first `count` from the list, and does not free them. */
void forget_packets(packet_list *list, size_t count);

/* Adds to their times. */
void delay_packets(const packet_list *list, double seconds);

/* The index of the last key frame that is shown at that time or before, or else 0. */
size_t key_packet_before(const packet_list *list, double time_s);
/* Drops those before that key frame, and more where the rest would take too much memory. */
void drop_packets_before(packet_list *list, double time_s);
void free_packets(packet_list *list);

#endif

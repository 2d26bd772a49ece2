/* An input's packets as they are, for cutting clips. Their times are in microseconds. */
#ifndef MEDIA_PACKETS_H
#define MEDIA_PACKETS_H

#include "base/outcome.h"

/* Starts zeroed. */
typedef struct packet_list {
    struct AVPacket **items;
    size_t count, room;
    int64_t removed, bytes; /* Packets that have left its front, and the size of the rest. */
} packet_list;

/* Both take the packets over, and give false if there is no memory. */
bool add_packet(packet_list *list, struct AVPacket *packet);
bool move_packets(packet_list *to, packet_list *from);

/* Adds to their times. */
void delay_packets(const packet_list *list, double seconds);

/* The index of the last key frame that is shown at that time or before, or else 0. */
size_t key_packet_before(const packet_list *list, double time_s);
/* Drops those before that key frame, and more where the rest would take too much memory. */
void drop_packets_before(packet_list *list, double time_s);
void free_packets(packet_list *list);

#endif

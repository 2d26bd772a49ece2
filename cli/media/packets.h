/* An input's packets as they are, for cutting clips. Their times are in microseconds. */
#ifndef MEDIA_PACKETS_H
#define MEDIA_PACKETS_H

#include "media/ffmpeg.h"

#include <libavformat/avformat.h>

/* What a packet's opaque_ref holds. */
typedef struct packet_stream {
    AVCodecParameters *coding;
    AVRational rate;
    bool is_turned;
    int32_t display_matrix[9];
} packet_stream;

/* NULL if there is no memory. `display_matrix` may be NULL. */
AVBufferRef *describe_stream(const AVStream *stream, AVRational rate, const uint8_t *display_matrix);

/* Starts zeroed. */
typedef struct packet_list {
    AVPacket **items;
    size_t count, room;
    int64_t removed, bytes; /* Packets that have left its front, and the size of the rest. */
} packet_list;

/* Both take the packets over, and give false if there is no memory. */
bool add_packet(packet_list *list, AVPacket *packet);
bool move_packets(packet_list *to, packet_list *from);

/* The index of the last key frame that is shown at that time or before, or else 0. */
size_t key_packet_before(const packet_list *list, double time_s);
/* Drops those before that key frame, and more where the rest would take too much memory. */
void drop_packets_before(packet_list *list, double time_s);
void free_packets(packet_list *list);

#endif

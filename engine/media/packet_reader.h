/* Reads the packets of a video's pictures, and of its sound if that is kept. Damage is noted and skipped. */
#ifndef MEDIA_PACKET_READER_H
#define MEDIA_PACKET_READER_H

#include "media/damage.h"
#include "media/demuxer.h"

/* Starts zeroed. */
typedef struct packet_reader {
    demuxer opened;
    AVStream *stream, *sound;      /* The second is NULL unless it is kept. */
    const uint8_t *display_matrix; /* May be NULL. */
    AVRational rate;
    damage_check damage;
    int failed_reads;
    bool has_given_frame; /* Its owner sets this. */
    bool has_ended;
} packet_reader;

/* False, with the trouble noted. Its demuxer must be closed even then. */
bool open_packet_reader(packet_reader *in, source *from, const char *name);
/* Adds the sound if that is to be kept, and gives the packets' description. NULL if there is no memory. */
AVBufferRef *prepare_for_clips(packet_reader *in, AVRational rate);
/* False at the end. */
bool read_wanted_packet(packet_reader *in, AVPacket *packet);

#endif

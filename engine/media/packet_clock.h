/* Moves packets from their source's clock to the frames'. Most have times that can be trusted. One that has none, or a
 * far-off one, waits until the decoder shows its picture, and takes that frame's time. */
#ifndef MEDIA_PACKET_CLOCK_H
#define MEDIA_PACKET_CLOCK_H

#include "media/packets.h"

/* Where the frames are. */
typedef struct frame_clock {
    double time_s;
    double origin_s; /* The timestamp of time 0, or NaN if timestamps do not count. */
    double period_s;
    bool goes_by_arrival;
    int reordering; /* By how many frames the decoder shows pictures out of order. */
} frame_clock;

enum { SHOWN_PICTURES = 64 };

/* Starts zeroed, and again for each source. */
typedef struct packet_clock {
    packet_list waiting; /* The source adds to this. */
    struct {
        int64_t number;
        double time_s;
    } shown[SHOWN_PICTURES];
    int64_t first_shown, last_shown;
    bool has_picture;
    double picture_s; /* When the last picture that left is decoded. */
} packet_clock;

void note_shown(packet_clock *clock, int64_t number, double time_s);
/* Moves the packets whose times are known to `timed`, or all at the source's end. False if there is no memory. */
bool time_packets(packet_clock *clock, frame_clock frames, bool is_end, packet_list *timed);

#endif

/* An AVIOContext buffers in one direction only. These use a connection in both, past its buffer. */
#ifndef MEDIA_TWO_WAY_H
#define MEDIA_TWO_WAY_H

#include <libavformat/avio.h>

/* Both give a count, or an FFmpeg error. */
static inline int send_bytes(AVIOContext *socket, const uint8_t *bytes, int size) {
    return socket->write_packet(socket->opaque, (uint8_t *)bytes, size);
}

static inline int receive_bytes(AVIOContext *socket, uint8_t *bytes, int most) {
    return socket->read_packet(socket->opaque, bytes, most);
}

#endif

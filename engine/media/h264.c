#include "media/h264.h"

#include <libavutil/intreadwrite.h>

enum { TYPE_BITS = 31, SLICE = 1, IDR_SLICE = 5 };

/* The bytes that give each unit's length, or 0 where start codes part the units. */
static int length_bytes(const AVCodecParameters *coding) {
    return coding->extradata_size > 4 && *coding->extradata == 1 ? (coding->extradata[4] & 3) + 1 : 0;
}

bool is_idr_picture(const AVCodecParameters *coding, const AVPacket *packet) {
    const int prefix = length_bytes(coding);
    for (int64_t at = 0; coding->codec_id == AV_CODEC_ID_H264 && at + 4 < packet->size;) {
        const uint8_t *unit = packet->data + at;
        const int type = prefix || AV_RB24(unit) == 1 ? unit[prefix ? prefix : 3] & TYPE_BITS : 0;
        if (type >= SLICE && type <= IDR_SLICE)
            return type == IDR_SLICE;
        at += prefix ? prefix + (int64_t)(AV_RB32(unit) >> (32 - 8 * prefix)) : 1;
    }
    return false;
}

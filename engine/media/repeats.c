#include "media/repeats.h"

#include "base/outcome.h"

#include <libavutil/adler32.h>
#include <libavutil/common.h>

bool is_repeat(repeat_filter *seen, const AVPacket *packet) {
    if (!(packet->flags & AV_PKT_FLAG_KEY))
        return seen->is_skipping && seen->count;
    const uint32_t sum = (uint32_t)av_adler32_update(1, packet->data, packet->size) ^ (uint32_t)packet->pts;
    for (size_t i = 0; seen->is_skipping && i < FFMIN(seen->count, COUNT(seen->key_frames)); i++)
        if (seen->key_frames[i] == sum)
            return true;
    seen->is_skipping = false;
    seen->key_frames[seen->count++ % COUNT(seen->key_frames)] = sum;
    return false;
}

#include "media/key_frames.h"

#include <libavutil/common.h>
#include <math.h>

enum { MOST_REORDERED = 16 };
static const double longest_step_s = 5;

bool can_count_frames(const packet_reader *in) {
    const AVCodecParameters *coding = in->stream->codecpar;
    /* Fields may have a packet each, and VP8 has packets that show nothing. */
    const bool has_fields = coding->field_order > AV_FIELD_PROGRESSIVE &&
                            (coding->codec_id == AV_CODEC_ID_H264 || coding->codec_id == AV_CODEC_ID_HEVC);
    return !in->opened.from->is_live && !in->opened.is_playlist && !has_fields && coding->codec_id != AV_CODEC_ID_VP8;
}

/* Moves *place to the next picture, and gives NULL if there is none. */
static const held_packet *next_picture(backlog *held, int64_t *place) {
    for (; *place < held->end || held->bytes < MOST_BACKLOG_BYTES; ++*place) {
        note_progress(&held->reader.opened);
        if (!read_up_to(held, *place))
            break;
        if (held_at(held, *place)->is_picture)
            return held_at(held, *place);
    }
    return NULL;
}

/* An edit list hides pictures before the first frame, which count for nothing, and after the last, which would. */
static bool is_regular(const backlog *held, const held_packet *one, int64_t latest) {
    const AVStream *stream = held->reader.stream;
    if (one->order == AV_NOPTS_VALUE || (one->coded->flags & AV_PKT_FLAG_DISCARD && one->order > stream->start_time))
        return false;
    if (latest == AV_NOPTS_VALUE || !held->has_times)
        return true;
    const double step_s = ((double)one->order - (double)latest) * av_q2d(stream->time_base);
    return fabs(step_s) < longest_step_s && (step_s > 0 || (stream->codecpar->video_delay && !one->is_key));
}

static bool find_group_end(backlog *held, key_frame *key, int64_t latest) {
    key->end = key->place + 1;
    for (int leading = 0; held->reader.stream->codecpar->video_delay; leading++, key->end++) {
        const held_packet *one = next_picture(held, &key->end);
        if (!one || one->order > key->order)
            return one || held->reader.has_ended;
        if (leading == MOST_REORDERED || one->order <= latest)
            return false;
    }
    return true;
}

bool find_key_frame(backlog *held, int64_t place, int pictures, key_frame *found) {
    int64_t latest = AV_NOPTS_VALUE;
    for (const held_packet *one; (one = next_picture(held, &place)); place++, pictures--) {
        if (held->has_new_coding || !is_regular(held, one, latest))
            return false;
        if (one->is_key && pictures <= 0) {
            *found = (key_frame){place, .order = one->order};
            return find_group_end(held, found, latest);
        }
        latest = FFMAX(latest, one->order);
    }
    *found = (key_frame){held->end, INT64_MAX, held->end};
    return held->reader.has_ended && !held->has_new_coding;
}

int count_pictures(const backlog *held, int64_t order, key_frame before) {
    int count = 0;
    for (int64_t place = held->first; place < before.end; place++) {
        const held_packet *one = held_at(held, place);
        count += one->is_picture && one->order > order && one->order < before.order;
    }
    return count;
}

#include "media/skipping.h"

#include <libavutil/avstring.h>
#include <libavutil/common.h>

static int index_of(AVStream *stream, int64_t dts) {
    return av_index_search_timestamp(stream, dts, AVSEEK_FLAG_ANY | AVSEEK_FLAG_BACKWARD);
}

/* In the index. */
static int last_picture_read(const backlog *held) {
    int64_t place = held->end - 1;
    while (!held_at(held, place)->is_picture)
        place--;
    return index_of(held->reader.stream, held_at(held, place)->coded->dts);
}

static bool is_worth_seeking(const playback *in, int64_t until) {
    const packet_reader *reader = &in->packets.reader;
    AVStream *stream = reader->stream;
    const int64_t minute = av_rescale_q(60, (AVRational){1, 1}, stream->time_base);
    return av_match_name("mp4", reader->opened.file->iformat->name) && !reader->has_ended &&
           index_of(stream, INT64_MAX) == stream->nb_frames - 1 &&
           av_index_search_timestamp(stream, until, AVSEEK_FLAG_BACKWARD) >
               FFMAX(index_of(stream, av_sat_add64(in->shown, minute)), last_picture_read(&in->packets));
}

/* Gives how many pictures are shown between the last frame and the key frame that it finds, or -1. */
static int64_t seek(playback *in, int64_t until, key_frame *found) {
    backlog *held = &in->packets;
    AVStream *stream = held->reader.stream;
    const int last = last_picture_read(held);
    const int unshown = count_pictures(held, in->shown, (key_frame){held->end, INT64_MAX, held->end});
    drop_packets(held, held->end);
    const int64_t number = held->pictures_read + 1;
    if (av_seek_frame(held->reader.opened.file, stream->index, until, AVSEEK_FLAG_BACKWARD) < 0 ||
        !find_key_frame(held, held->end, 0, found) || found->order > until ||
        held_at(held, found->place)->number != number)
        return -1;
    const int between = index_of(stream, held_at(held, found->place)->coded->dts) - last - 1;
    return between < 0 ? -1 : unshown + between + count_pictures(held, in->shown, *found);
}

static void land(playback *in, key_frame key) {
    drop_packets(&in->packets, key.place);
    in->shown = key.order - 1;
    in->key = in->key_before = key.place;
    play_from(in, key.place);
}

int64_t skip_to_key_frame(playback *in, int64_t until_us, int64_t *landed) {
    backlog *held = &in->packets;
    const int64_t until = av_rescale_q(until_us, AV_TIME_BASE_Q, held->reader.stream->time_base);
    int64_t skipped = 0;
    key_frame key = {.order = AV_NOPTS_VALUE};
    if (is_worth_seeking(in, until)) {
        if ((skipped = seek(in, until, &key)) < 0)
            return -1;
        land(in, key);
    }
    for (key_frame next; find_key_frame(held, in->key, 1, &next) && next.order <= until && next.order > in->shown;) {
        skipped += count_pictures(held, in->shown, next);
        land(in, key = next);
    }
    *landed = key.order;
    return skipped;
}

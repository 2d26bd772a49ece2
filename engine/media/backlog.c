#include "media/backlog.h"

#include "media/decoder.h"

#include <libavutil/avstring.h>
#include <libavutil/common.h>
#include <stdlib.h>
#include <string.h>

int64_t order_of(const AVFrame *frame, bool has_times) {
    return has_times ? frame->best_effort_timestamp : number_of(frame);
}

/* Where pictures are not reordered, some formats give only the time of decoding, or none. */
static int64_t order_of_packet(const backlog *held, const AVPacket *read) {
    if (held->has_times && read->pts != AV_NOPTS_VALUE)
        return read->pts;
    return held->reader.stream->codecpar->video_delay ? AV_NOPTS_VALUE
           : held->has_times                          ? read->dts
                                                      : held->pictures_read;
}

static void hold(backlog *held, AVPacket *read) {
    const bool is_picture = read->stream_index == held->reader.stream->index;
    held->pictures_read += is_picture;
    if (is_picture && held->pictures_read == 1)
        held->has_times =
            held->reader.opened.from->has_times && (read->pts != AV_NOPTS_VALUE || read->dts != AV_NOPTS_VALUE);
    held->has_new_coding |=
        is_picture && held->pictures_read > 1 && av_packet_get_side_data(read, AV_PKT_DATA_NEW_EXTRADATA, NULL);
    set_number(read, held->pictures_read);
    held->items[held->end++ - held->base] = (held_packet){read, is_picture, is_picture && read->flags & AV_PKT_FLAG_KEY,
                                                          held->pictures_read, order_of_packet(held, read)};
    held->bytes += read->size;
}

static bool make_room(backlog *held) {
    if (held->first - held->base > held->room / 2) {
        memmove(held->items, held_at(held, held->first), (held->end - held->first) * sizeof *held->items);
        held->base = held->first;
    }
    if (held->end - held->base < held->room)
        return true;
    held_packet *more = reallocarray(held->items, 2 * held->room + 4, sizeof *more);
    held->items = more ? more : held->items;
    held->room += more ? held->room + 4 : 0;
    return more;
}

static void read_one(backlog *held) {
    source *from = held->reader.opened.from;
    const int64_t place = held->end;
    const bool had_trouble = *from->trouble;
    AVPacket *read = make_room(held) ? av_packet_alloc() : NULL;
    if (!read)
        held->reader.has_ended = !note_trouble(from, "out of memory");
    if (read && read_wanted_packet(&held->reader, read))
        hold(held, read);
    else
        av_packet_free(&read);
    if (had_trouble || !*from->trouble)
        return;
    if (!*held->trouble) {
        av_strlcpy(held->trouble, from->trouble, sizeof held->trouble);
        held->trouble_place = place;
    }
    *from->trouble = 0;
}

bool read_up_to(backlog *held, int64_t place) {
    while (held->end <= place && !held->reader.has_ended)
        read_one(held);
    return place < held->end;
}

static void keep_for_clips(const backlog *held, const held_packet *one) {
    source *from = held->reader.opened.from;
    const kept_packet copy = {av_packet_clone(one->coded), av_buffer_ref(held->description), !one->is_picture,
                              one->number};
    if (copy.coded)
        av_packet_rescale_ts(copy.coded, (one->is_picture ? held->reader.stream : held->reader.sound)->time_base,
                             AV_TIME_BASE_Q);
    if (!add_packet(from->packets, copy))
        note_trouble(from, "out of memory");
}

void pass_packets(backlog *held, int64_t place) {
    for (; held->passed < FFMIN(place, held->end); held->passed++)
        if (held->description)
            keep_for_clips(held, held_at(held, held->passed));
    if (*held->trouble && held->trouble_place < place)
        note_trouble(held->reader.opened.from, "%s", held->trouble);
}

void drop_packets(backlog *held, int64_t place) {
    for (; held->first < place; held->first++) {
        held_packet *one = &held->items[held->first - held->base];
        held->bytes -= one->coded->size;
        av_packet_free(&one->coded);
    }
    held->passed = FFMAX(held->passed, place);
}

void close_backlog(backlog *held) {
    drop_packets(held, held->end);
    free(held->items);
    av_buffer_unref(&held->description);
    close_demuxer(&held->reader.opened);
}

#include "media/playback.h"

#include <libavutil/common.h>

enum { MOST_FAILURES = 100, MOST_IN_DECODER = 256 /* Packets, with those of the sound. */ };

/* The pictures that lead an open group cannot be decoded from its key frame, and are not wanted. */
static void note_failure(playback *in, int error) {
    if (in->has_frame || !in->is_catching_up)
        NOTE_DAMAGE(in->packets.reader.opened.from, "a frame cannot be decoded (%s)", ffmpeg_cause(error));
}

/* Gives the decoder one packet, or the end. */
static void feed(playback *in) {
    backlog *held = &in->packets;
    const held_packet *one = read_up_to(held, in->next) ? held_at(held, in->next) : NULL;
    pass_packets(held, in->next + 1);
    in->is_fed = true;
    if (!one) {
        avcodec_send_packet(in->in_order.codec, NULL);
        return;
    }
    forget_logged_error();
    const int error = one->is_picture ? avcodec_send_packet(in->in_order.codec, one->coded) : 0;
    if (error < 0)
        note_failure(in, error);
    in->next++;
    /* Where the key frame has been let go, the next may already be in the decoder. */
    if (!holds_key_frame(in) || held->bytes >= MOST_BACKLOG_BYTES)
        drop_packets(held, in->next - (in->can_go_back ? MOST_IN_DECODER : 0));
}

static bool receive_frame(playback *in, AVFrame *frame) {
    note_progress(&in->packets.reader.opened);
    for (int error, failures = 0; (error = avcodec_receive_frame(in->in_order.codec, frame)) < 0;) {
        if (error == AVERROR_EOF || must_stop(in->packets.reader.opened.from->stop) || failures > MOST_FAILURES)
            return false;
        failures = error == AVERROR(EAGAIN) ? 0 : failures + 1;
        if (failures)
            note_failure(in, error);
        else
            feed(in);
    }
    return true;
}

bool play_frame(playback *in, AVFrame *frame) {
    source *from = in->packets.reader.opened.from;
    for (; receive_frame(in, frame); av_frame_unref(frame)) {
        in->is_catching_up &= order_of(frame, in->packets.has_times) <= in->shown;
        if (in->is_catching_up && !in->has_frame && frame->pict_type != AV_PICTURE_TYPE_I)
            continue;
        if (is_damaged(&in->in_order, frame, !in->has_frame))
            NOTE_DAMAGE(from, "a frame is damaged");
        in->has_frame = true;
        if (!in->is_catching_up)
            return true;
    }
    return false;
}

void play_from(playback *in, int64_t place) {
    if (in->is_fed)
        avcodec_flush_buffers(in->in_order.codec);
    in->next = place;
    in->is_fed = in->has_frame = false;
    in->is_catching_up = true;
}

/* The place of the first picture with that number or a higher one. */
static int64_t place_of(const backlog *held, int64_t number) {
    int64_t low = held->first;
    for (int64_t high = held->end; low < high;) {
        const int64_t middle = low + (high - low) / 2;
        if (held_at(held, middle)->number < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void mark_shown(playback *in, const AVFrame *frame) {
    backlog *held = &in->packets;
    const int64_t number = number_of(frame), place = place_of(held, number);
    in->shown = order_of(frame, held->has_times);
    if (!held->reader.has_given_frame)
        in->key = -1;
    held->reader.has_given_frame = true;
    /* A clip that ends here needs the pictures that are decoded before now, though they are shown later. */
    pass_packets(held, place_of(held, number + held->reader.stream->codecpar->video_delay + 1));
    if (place == held->end || held_at(held, place)->number != number || !held_at(held, place)->is_key ||
        frame->pict_type != AV_PICTURE_TYPE_I)
        return;
    in->key_before = in->key < held->first ? place : in->key;
    in->key = place;
    /* Another decoder has overtaken this one. */
    in->next = FFMAX(in->next, in->key_before);
    drop_packets(held, in->key_before);
}

void close_playback(playback *in) {
    close_decoder(&in->in_order);
    close_backlog(&in->packets);
}

#include "media/packets.h"

#include <libavcodec/avcodec.h>
#include <libavutil/common.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BYTES = 128 << 20 };

bool is_key_picture(const kept_packet *one) { return !one->is_sound && one->coded->flags & AV_PKT_FLAG_KEY; }

double decoding_time(const kept_packet *one) { return (double)one->coded->dts / 1e6; }

void free_packet(kept_packet *one) {
    av_packet_free(&one->coded);
    av_buffer_unref(&one->description);
}

bool add_packet(packet_list *list, kept_packet added) {
    if (list->count == list->room) {
        kept_packet *more = reallocarray(list->items, 2 * list->room + 4, sizeof *more);
        list->items = more ? more : list->items;
        list->room += more ? list->room + 4 : 0;
    }
    if (list->count == list->room || !added.coded || !added.description) {
        free_packet(&added);
        return false;
    }
    list->items[list->count++] = added;
    list->bytes += added.coded->size;
    return true;
}

bool merge_packets(packet_list *to, packet_list *from, size_t first_movable) {
    bool has_memory = true;
    for (size_t i = 0; i < from->count; i++) {
        has_memory &= add_packet(to, from->items[i]);
        for (kept_packet *at = to->items + to->count - 1;
             has_memory && at > to->items + first_movable && at[-1].is_sound != at->is_sound &&
             at[-1].coded->dts > at->coded->dts;
             at--)
            FFSWAP(kept_packet, at[-1], *at);
    }
    from->count = 0;
    from->bytes = 0;
    return has_memory;
}

void forget_packets(packet_list *list, size_t count) {
    if (count)
        memmove(list->items, list->items + count, (list->count - count) * sizeof *list->items);
    list->count -= count;
    list->removed += (int64_t)count;
}

void delay_packets(const packet_list *list, double seconds) {
    for (size_t i = 0; i < list->count; i++) {
        list->items[i].coded->pts += llround(1e6 * seconds);
        list->items[i].coded->dts += llround(1e6 * seconds);
    }
}

size_t key_packet_before(const packet_list *list, double time_s) {
    size_t found = 0;
    for (size_t i = 0; i < list->count && decoding_time(&list->items[i]) <= time_s + 1e-5; i++)
        if (is_key_picture(&list->items[i]) && (double)list->items[i].coded->pts / 1e6 <= time_s + 1e-5)
            found = i;
    return found;
}

void drop_packets_before(packet_list *list, double time_s) {
    size_t count = 0;
    for (const size_t key = key_packet_before(list, time_s); count < key || list->bytes > MOST_BYTES; count++) {
        list->bytes -= list->items[count].coded->size;
        free_packet(&list->items[count]);
    }
    forget_packets(list, count);
}

void free_packets(packet_list *list) {
    for (size_t i = 0; i < list->count; i++)
        free_packet(&list->items[i]);
    free(list->items);
    *list = (packet_list){0};
}

#include "media/packets.h"

#include <libavcodec/avcodec.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BYTES = 128 << 20 };

bool add_packet(packet_list *list, AVPacket *packet) {
    if (packet && list->count == list->room) {
        AVPacket **more = reallocarray(list->items, 2 * list->room + 4, sizeof(AVPacket *));
        if (!more)
            av_packet_free(&packet);
        list->items = more ? more : list->items;
        list->room += more ? list->room + 4 : 0;
    }
    if (!packet)
        return false;
    list->items[list->count++] = packet;
    list->bytes += packet->size;
    return true;
}

bool move_packets(packet_list *to, packet_list *from) {
    bool moved = true;
    for (size_t i = 0; i < from->count; i++)
        moved &= add_packet(to, from->items[i]);
    from->count = 0;
    from->bytes = 0;
    return moved;
}

void delay_packets(const packet_list *list, double seconds) {
    for (size_t i = 0; i < list->count; i++) {
        list->items[i]->pts += llround(1e6 * seconds);
        list->items[i]->dts += llround(1e6 * seconds);
    }
}

size_t key_packet_before(const packet_list *list, double time_s) {
    size_t found = 0;
    for (size_t i = 0; i < list->count && (double)list->items[i]->dts / 1e6 <= time_s + 1e-5; i++)
        if (list->items[i]->flags & AV_PKT_FLAG_KEY && (double)list->items[i]->pts / 1e6 <= time_s + 1e-5)
            found = i;
    return found;
}

void drop_packets_before(packet_list *list, double time_s) {
    size_t count = 0;
    for (const size_t key = key_packet_before(list, time_s); count < key || list->bytes > MOST_BYTES; count++) {
        list->bytes -= list->items[count]->size;
        av_packet_free(&list->items[count]);
    }
    if (count)
        memmove(list->items, list->items + count, (list->count - count) * sizeof(AVPacket *));
    list->count -= count;
    list->removed += (int64_t)count;
}

void free_packets(packet_list *list) {
    for (size_t i = 0; i < list->count; i++)
        av_packet_free(&list->items[i]);
    free(list->items);
    *list = (packet_list){0};
}

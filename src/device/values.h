/* For .gpu files: core/depth.h's loads and stores, for up to eight values of a narrow depth at a time. */
#ifndef TP_VALUES_H
#define TP_VALUES_H

#include "core/depth.h"
#include "device/bytes.h"

INLINE void load_eight_of(GLOBAL const u8 *row, s64 first, int count, float *values, int depth) {
    const int bytes = tp_depth_bytes(depth);
    u32 words[8];
    if (bytes == 1)
        load_half(row + first, count, words);
    else
        load_bytes(row + first * bytes, count * bytes, bytes / 2, words);
    UNROLL
    for (int i = 0; i < 8; i++)
        values[i] = tp_narrow_value((u32)value_at(words, i, bytes), depth);
}

INLINE void store_eight_of(GLOBAL u8 *row, s64 first, int count, const float *values, int depth) {
    const int bytes = tp_depth_bytes(depth);
    u32 words[8] = {0};
    UNROLL
    for (int i = 0; i < 8; i++)
        words[i * bytes / 4] |= (tp_narrow_bits(values[i], depth) & (u32)tp_all_bits(bytes)) << 8 * (i * bytes & 3);
    if (bytes == 1)
        store_half(row + first, count, words);
    else
        store_bytes(row + first * bytes, count * bytes, bytes / 2, words);
}

INLINE void load_eight(view image, span at, int depth, float *values) {
    TP_FOR_NARROW_DEPTH(depth, load_eight_of(row_of(image, at.y), at.x, at.count, values, DEPTH));
}

INLINE void store_eight(view image, span at, int depth, const float *values) {
    TP_FOR_NARROW_DEPTH(depth, store_eight_of(row_of(image, at.y), at.x, at.count, values, DEPTH));
}

#endif

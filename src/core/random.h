/* Random numbers as hashes of (seed, frame, position), so that no order of work can change them. */
#ifndef TP_RANDOM_H
#define TP_RANDOM_H

#include "core/portable.h"

/* Mixes a 32-bit variable in place, or each lane of a vector. The constants are Wellons's lowbias32. */
#define TP_MIX(x) ((x) ^= (x) >> 16, (x) *= 0x7feb352dU, (x) ^= (x) >> 15, (x) *= 0x846ca68bU, (x) ^= (x) >> 16)

INLINE u32 tp_mix(u32 x) {
    TP_MIX(x);
    return x;
}

/* One number for each `purpose` in each frame. Use it as it is, or as the key of per-pixel numbers. */
INLINE u32 tp_random(u64 seed, u64 frame, u32 purpose) {
    u32 x = tp_mix((u32)seed + 0x9e3779b9U);
    x = tp_mix(x ^ (u32)(seed >> 32));
    x = tp_mix(x + (u32)frame);
    x = tp_mix(x ^ (u32)(frame >> 32));
    return tp_mix(x + purpose);
}

/* Maps a random number to 0..count-1. */
INLINE u32 tp_random_below(u32 random, u32 count) { return (u32)((u64)random * count >> 32); }

/* Four pixels in a row share one hash and take a byte of it each. This is the hash's input. */
INLINE u32 tp_random_position(u32 key, int x, int y) { return key + ((u32)y << 13) + ((u32)x >> 2); }

INLINE u32 tp_random_byte(u32 key, int x, int y) { return tp_mix(tp_random_position(key, x, y)) >> 8 * (x & 3) & 255; }

#endif

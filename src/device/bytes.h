/* For .gpu files: sixteen bytes as four words, and arithmetic on the four bytes of a word at once.
 * A "flag" is the top bit of a byte. */
#ifndef TP_BYTES_H
#define TP_BYTES_H

#include "device/dialect.h"

#define EACH_BYTE 0x01010101U
#define FLAGS 0x80808080U

INLINE u32 byte_at(const u32 *words, int i) { return words[i >> 2] >> 8 * (i & 3) & 255; }

INLINE void vector_to_words(uint4 vector, u32 *words) {
    words[0] = vector.x;
    words[1] = vector.y;
    words[2] = vector.z;
    words[3] = vector.w;
}

INLINE void load_aligned(GLOBAL const u8 *from, u32 *words) { vector_to_words(*(GLOBAL const uint4 *)from, words); }

INLINE void store_aligned(GLOBAL u8 *to, const u32 *words) { *(GLOBAL uint4 *)to = words_to_vector(words); }

/* Loads `count` bytes, at most 16 * vectors, from anywhere. The rest become 0. */
INLINE void load_bytes(GLOBAL const u8 *from, int count, int vectors, u32 *words) {
    if (count == 16 * vectors && ((size_t)from & 15) == 0) {
        UNROLL
        for (int i = 0; i < vectors; i++)
            load_aligned(from + 16 * i, words + 4 * i);
    } else if (count == 16 * vectors && ((size_t)from & 3) == 0) {
        UNROLL
        for (int i = 0; i < 4 * vectors; i++)
            words[i] = ((GLOBAL const u32 *)from)[i];
    } else {
        UNROLL
        for (int i = 0; i < 16 * vectors; i++)
            words[i >> 2] = (i & 3 ? words[i >> 2] : 0) | (i < count ? (u32)from[i] << 8 * (i & 3) : 0);
    }
}

INLINE void store_bytes(GLOBAL u8 *to, int count, int vectors, const u32 *words) {
    if (count == 16 * vectors && ((size_t)to & 15) == 0) {
        UNROLL
        for (int i = 0; i < vectors; i++)
            store_aligned(to + 16 * i, words + 4 * i);
    } else if (count == 16 * vectors && ((size_t)to & 3) == 0) {
        UNROLL
        for (int i = 0; i < 4 * vectors; i++)
            ((GLOBAL u32 *)to)[i] = words[i];
    } else {
        UNROLL
        for (int i = 0; i < 16 * vectors; i++)
            if (i < count)
                to[i] = (u8)byte_at(words, i);
    }
}

/* The same for up to 8 bytes, in two words. */
INLINE void load_half(GLOBAL const u8 *from, int count, u32 *words) {
    if (count == 8 && ((size_t)from & 7) == 0) {
        const uint2 loaded = *(GLOBAL const uint2 *)from;
        words[0] = loaded.x;
        words[1] = loaded.y;
    } else {
        words[0] = words[1] = 0;
        UNROLL
        for (int i = 0; i < 8; i++)
            words[i >> 2] |= i < count ? (u32)from[i] << 8 * (i & 3) : 0;
    }
}

INLINE void store_half(GLOBAL u8 *to, int count, const u32 *words) {
    if (count == 8 && ((size_t)to & 7) == 0) {
        *(GLOBAL u64 *)to = (u64)words[1] << 32 | words[0];
    } else {
        UNROLL
        for (int i = 0; i < 8; i++)
            if (i < count)
                to[i] = (u8)byte_at(words, i);
    }
}

/* The ith value of 1, 2, 4 or 8 bytes. */
INLINE u64 value_at(const u32 *words, int i, int bytes) {
    return bytes == 8 ? (u64)words[2 * i + 1] << 32 | words[2 * i]
                      : words[i * bytes / 4] >> 8 * (i * bytes & 3) & ~0U >> (32 - 8 * bytes);
}

/* Each hex digit of `order` picks a byte: 0 to 3 from `low`, 4 to 7 from `high`. */
INLINE u32 pick_bytes(u32 low, u32 high, u32 order) {
    u32 picked = 0;
#ifdef TP_PTX
    __asm__("prmt.b32 %0, %1, %2, %3;" : "=r"(picked) : "r"(low), "r"(high), "r"(order));
#else
    UNROLL
    for (int i = 0; i < 4; i++)
        picked |= (u32)(((u64)high << 32 | low) >> 8 * (order >> 4 * i & 7) & 255) << 8 * i;
#endif
    return picked;
}

/* As the low bits of 2^23, which is faster than a conversion. */
INLINE void bytes_to_floats(u32 bytes, float *values) {
    UNROLL
    for (int i = 0; i < 4; i++)
        values[i] = tp_bits_float(pick_bytes(bytes, 0x4b000000, 0x7440 + i)) - 0x1p23F;
}

INLINE u32 bytes_absdiff(u32 a, u32 b) {
#ifdef TP_PTX
    u32 difference;
    __asm__("vabsdiff4.u32.u32.u32 %0, %1, %2, %3;" : "=r"(difference) : "r"(a), "r"(b), "r"(0));
    return difference;
#else
    return as_uint(abs_diff(as_uchar4(a), as_uchar4(b)));
#endif
}

/* `sum` plus the products of the four pairs of bytes. */
INLINE u32 bytes_dot(u32 a, u32 b, u32 sum) {
#ifdef TP_PTX
    __asm__("dp4a.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
#else
    UNROLL
    for (int i = 0; i < 4; i++)
        sum += byte_at(&a, i) * byte_at(&b, i);
#endif
    return sum;
}

/* Flags the bytes below `limit`, which is 0 to 256. */
INLINE u32 bytes_below(u32 bytes, u32 limit) {
    /* Those that do not carry when 256 - limit is added, as its top bit and the rest. */
    const u32 top = TP_MIN(256 - limit, 255) & 128, added = top * EACH_BYTE;
    const u32 carried = (bytes & ~FLAGS) + (256 - limit - top) * EACH_BYTE;
    return ~((carried & bytes) | (added & (carried | bytes))) & FLAGS;
}

INLINE u32 bytes_nonzero(u32 bytes) { return (((bytes & ~FLAGS) + ~FLAGS) | bytes) & FLAGS; }

/* 255 where flagged, else 0. */
INLINE u32 flags_to_bytes(u32 flags) {
#ifdef TP_PTX
    __asm__("prmt.b32 %0, %0, 0, 0xba98;" : "+r"(flags));
    return flags;
#else
    return (flags >> 7) * 255;
#endif
}
INLINE u32 flags_to_bits(u32 flags) { return flags * 0x00204081U >> 28; }
INLINE u32 bits_to_bytes(u32 bits) { return ((bits & 15) * 0x00204081U & EACH_BYTE) * 255; }
INLINE u32 select_bytes(u32 mask, u32 where_set, u32 elsewhere) { return (where_set & mask) | (elsewhere & ~mask); }

/* Four pixels of three channels, as a word for each channel. */
INLINE void split_three_words(u32 first, u32 second, u32 third, u32 *channels) {
    channels[0] = pick_bytes(pick_bytes(first, second, 0x0630), third, 0x5210);
    channels[1] = pick_bytes(pick_bytes(first, second, 0x0741), third, 0x6210);
    channels[2] = pick_bytes(pick_bytes(first, second, 0x0052), third, 0x7410);
}

/* Splits 16 pixels of 1, 3 or 4 channels into a plane of four words for each of the first three. */
INLINE void split_pixels(const u32 *w, int channels, u32 planes[3][4]) {
    UNROLL
    for (int i = 0; i < 4; i++) {
        const u32 *four = w + channels * i;
        if (channels == 1) {
            planes[0][i] = four[0];
        } else if (channels == 3) {
            u32 split[3];
            split_three_words(four[0], four[1], four[2], split);
            UNROLL
            for (int c = 0; c < 3; c++)
                planes[c][i] = split[c];
        } else {
            UNROLL
            for (int c = 0; c < 3; c++)
                planes[c][i] = pick_bytes(pick_bytes(four[0], four[1], 0x40 + 0x11 * c),
                                          pick_bytes(four[2], four[3], 0x40 + 0x11 * c), 0x5410);
        }
    }
}

/* The same from memory, for up to 16. */
INLINE void load_pixels(GLOBAL const u8 *from, int count, int channels, u32 planes[3][4]) {
    u32 w[16];
    load_bytes(from, count * channels, channels, w);
    split_pixels(w, channels, planes);
}

/* The reverse. A fourth channel is 255. */
INLINE void store_pixels(GLOBAL u8 *to, int count, int channels, u32 planes[3][4]) {
    u32 w[16] = {0};
    UNROLL
    for (int i = 0; i < 16 * channels; i++)
        w[i >> 2] |= (i % channels < 3 ? byte_at(planes[i % channels], i / channels) : 255) << 8 * (i & 3);
    store_bytes(to, count * channels, channels, w);
}

/* One bit for each of up to 32 bytes: is it not 0? */
INLINE u32 load_mask_bits(GLOBAL const u8 *from, int count) {
    u32 w[8], bits = 0;
    load_bytes(from, count, 2, w);
    UNROLL
    for (int i = 0; i < 8; i++)
        bits |= flags_to_bits(bytes_nonzero(w[i])) << 4 * i;
    return bits;
}

#endif

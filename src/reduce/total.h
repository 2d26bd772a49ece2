/* The arithmetic of reductions. Six reductions on ten depths come down to four operations on unsigned bits:
 *
 * - Flipping the sign bit makes a signed integer unsigned, in the same order. A sum takes that bias off at the end.
 * - A minimum or a maximum is the highest key. Keys for a minimum have all their bits flipped, and NaN's is the
 *   highest of all.
 *
 * A "lane" is a running result in 64 bits, for a stretch that is too short to overflow it. A total is a whole one. */
#ifndef TP_TOTAL_H
#define TP_TOTAL_H

#include "core/depth.h"

enum { REDUCE_ADD, REDUCE_ADD_SQUARES, REDUCE_HIGHEST, REDUCE_MULTIPLY };

/* The fast kernels have all of this as constants. */
typedef struct reduce_mode {
    int op;
    int bytes;    /* Of a value. */
    int floating; /* The values are. */
    int real;     /* Lanes and totals hold the bits of a double. */
} reduce_mode;

INLINE reduce_mode make_mode(int op, int bytes, int floating) {
    const reduce_mode mode = {op, bytes, floating, floating && op != REDUCE_HIGHEST};
    return mode;
}

/* X(name, op, bytes, floating) for each mode that has fast kernels. */
#define REDUCE_FAST_MODES(X)                 \
    X(sum_8, REDUCE_ADD, 1, 0)               \
    X(sum_16, REDUCE_ADD, 2, 0)              \
    X(sum_32, REDUCE_ADD, 4, 0)              \
    X(sum_f32, REDUCE_ADD, 4, 1)             \
    X(sum_f64, REDUCE_ADD, 8, 1)             \
    X(squares_8, REDUCE_ADD_SQUARES, 1, 0)   \
    X(squares_16, REDUCE_ADD_SQUARES, 2, 0)  \
    X(squares_f32, REDUCE_ADD_SQUARES, 4, 1) \
    X(squares_f64, REDUCE_ADD_SQUARES, 8, 1) \
    X(highest_8, REDUCE_HIGHEST, 1, 0)       \
    X(highest_16, REDUCE_HIGHEST, 2, 0)      \
    X(highest_32, REDUCE_HIGHEST, 4, 0)      \
    X(highest_f32, REDUCE_HIGHEST, 4, 1)     \
    X(highest_f64, REDUCE_HIGHEST, 8, 1)     \
    X(product_f32, REDUCE_MULTIPLY, 4, 1)    \
    X(product_f64, REDUCE_MULTIPLY, 8, 1)

typedef struct reduce_rule {
    reduce_mode mode;
    int src_depth, dst_depth, dst_bytes, mean;
    u64 flip;                  /* The bits that are flipped in each value. */
    s64 bias, lowest, highest; /* For lane_result. */
} reduce_rule;

INLINE u64 top_bit(int bytes) { return (u64)1 << (8 * bytes - 1); }

/* The distance of an integer from 0. */
INLINE u64 magnitude_of(u64 bits, u64 flip) { return bits & flip ? 2 * flip - bits : bits; }

INLINE u64 float_key(u64 bits, u64 flip, int bytes) {
    if (bytes == 4)
        return ((u32)bits & 0x7fffffff) > 0x7f800000 ? ~0U
                                                     : (u32)(bits ^ flip) ^ ((u32)((s32)bits >> 31) | 0x80000000U);
    return bits << 1 > (u64)0x7ff << 53 ? ~(u64)0 : bits ^ flip ^ ((u64)((s64)bits >> 63) | top_bit(8));
}

INLINE u64 float_of_key(u64 key, u64 flip, int bytes) {
    return (key ^ flip) & top_bit(bytes) ? key ^ flip ^ top_bit(bytes) : key ^ flip ^ tp_all_bits(bytes);
}

INLINE u64 lane_start(reduce_mode mode) { return mode.op != REDUCE_MULTIPLY ? 0 : mode.real ? tp_f64_bits(1) : 1; }

INLINE u64 real_lane(reduce_mode mode, f64 value) {
    return tp_f64_bits(mode.op == REDUCE_ADD_SQUARES ? value * value : value);
}

INLINE u64 lane_of(reduce_mode mode, u64 bits, u64 flip) {
    if (mode.real)
        return real_lane(mode, tp_wide_value(bits, mode.bytes == 4 ? TRIPOD_F32 : TRIPOD_F64));
    if (mode.floating)
        return float_key(bits, flip, mode.bytes);
    flip &= tp_all_bits(mode.bytes);
    return mode.op == REDUCE_ADD_SQUARES ? (u64)(u32)magnitude_of(bits, flip) * (u32)magnitude_of(bits, flip)
                                         : bits ^ flip;
}

INLINE u64 lane_join(reduce_mode mode, u64 a, u64 b) {
    if (mode.real)
        return tp_f64_bits(mode.op == REDUCE_MULTIPLY ? tp_bits_f64(a) * tp_bits_f64(b)
                                                      : tp_bits_f64(a) + tp_bits_f64(b));
    return mode.op != REDUCE_HIGHEST ? a + b : mode.bytes == 8 ? TP_MAX(a, b) : TP_MAX((u32)a, (u32)b);
}

/* A short cut past total_result, which matters where there are many results of few values. It serves if integers
 * stay integers and floats stay floats, but not for a mean of integers. */
INLINE u64 lane_result(const reduce_rule *rule, reduce_mode mode, u64 lane, s64 count) {
    if (!mode.floating) {
        const s64 value = (s64)(mode.op == REDUCE_HIGHEST ? lane ^ rule->flip ^ (u64)rule->bias : lane) - rule->bias;
        return (u64)TP_CLAMP(value, rule->lowest, rule->highest);
    }
    f64 value = mode.real ? tp_bits_f64(lane)
                          : tp_wide_value(float_of_key(lane, rule->flip, mode.bytes),
                                          mode.bytes == 4 ? TRIPOD_F32 : TRIPOD_F64);
    if (mode.op == REDUCE_ADD && rule->mean)
        value /= (f64)count;
    return rule->dst_bytes == 4 ? tp_wide_bits(value, TRIPOD_F32) : tp_wide_bits(value, TRIPOD_F64);
}

/* A sum of integers has 128 bits. A product of them has its saturated magnitude in `low`, and its sign in `high`. */
typedef struct __attribute__((aligned(16))) reduce_total {
    u64 low, high;
} reduce_total;

INLINE reduce_total make_total(u64 low, u64 high) {
    reduce_total total;
    total.low = low;
    total.high = high;
    return total;
}

INLINE u64 multiply_high(u64 a, u64 b) {
#if defined(TP_HOST)
    return (u64)((__uint128_t)a * b >> 64);
#elif defined(__CUDACC__)
    return __umul64hi(a, b);
#else
    return mul_hi(a, b);
#endif
}

INLINE reduce_total total_of(const reduce_rule *rule, u64 bits) {
    const reduce_mode mode = rule->mode;
    if (mode.real)
        return make_total(real_lane(mode, tp_wide_value(bits, rule->src_depth)), 0);
    if (mode.op == REDUCE_MULTIPLY)
        return make_total(magnitude_of(bits, rule->flip), (bits & rule->flip) != 0);
    /* Such a square saturates any integer. */
    if (mode.op == REDUCE_ADD_SQUARES && magnitude_of(bits, rule->flip) >> 32)
        return make_total(0, 1);
    return make_total(lane_of(mode, bits, rule->flip), 0);
}

INLINE reduce_total total_join(reduce_mode mode, reduce_total a, reduce_total b) {
    if (mode.real || mode.op == REDUCE_HIGHEST)
        return make_total(lane_join(mode, a.low, b.low), 0);
    if (mode.op == REDUCE_MULTIPLY)
        return make_total(multiply_high(a.low, b.low) ? ~(u64)0 : a.low * b.low, a.high ^ b.high);
    return make_total(a.low + b.low, a.high + b.high + (a.low + b.low < a.low));
}

INLINE reduce_total total_subtract(reduce_total a, reduce_total b) {
    return make_total(a.low - b.low, a.high - b.high - (a.low < b.low));
}

/* Rounds half to even. The quotient fits 64 bits, and `count` 56. */
INLINE u64 total_divide(reduce_total sum, u64 count) {
    u64 quotient = 0, rest = sum.high;
    NO_UNROLL
    for (int shift = 56; sum.high && shift >= 0; shift -= 8) {
        rest = rest << 8 | (sum.low >> shift & 255);
        quotient = quotient << 8 | rest / count;
        rest %= count;
    }
    if (!sum.high) {
        quotient = sum.low / count;
        rest = sum.low - quotient * count;
    }
    return quotient + (2 * rest + (quotient & 1) > count);
}

INLINE u64 real_result(const reduce_rule *rule, reduce_mode mode, u64 lane, s64 count) {
    if (mode.real)
        return tp_wide_bits(rule->mean ? tp_bits_f64(lane) / (f64)count : tp_bits_f64(lane), rule->dst_depth);
    return tp_wide_bits(tp_wide_value(float_of_key(lane, rule->flip, mode.bytes), rule->src_depth), rule->dst_depth);
}

/* The result's bits, from the total of `count` values. */
INLINE u64 total_result(const reduce_rule *rule, reduce_mode mode, reduce_total total, s64 count) {
    if (mode.real || mode.floating)
        return real_result(rule, mode, total.low, count);
    const bool to_floating = tp_is_floating(rule->dst_depth);
    const u64 bias = tp_sign_bit(rule->src_depth);
    if (mode.op == REDUCE_HIGHEST)
        total = total_subtract(make_total(total.low ^ rule->flip ^ bias, 0), make_total(bias, 0));
    else if (mode.op == REDUCE_MULTIPLY)
        total = total.high ? total_subtract(make_total(0, 0), make_total(total.low, 0)) : total;
    else if (rule->mean && !to_floating)
        total = total_subtract(make_total(total_divide(total, (u64)count), 0), make_total(bias, 0));
    else if (mode.op == REDUCE_ADD && bias)
        total = total_subtract(total, make_total(bias * (u64)count, multiply_high(bias, (u64)count)));

    const bool negative = (s64)total.high < 0;
    const reduce_total size = negative ? total_subtract(make_total(0, 0), total) : total;
    if (to_floating) {
        const f64 whole = (f64)size.high * (f64)0x1p64F + (f64)size.low,
                  value = rule->mean ? whole / (f64)count : whole;
        return tp_wide_bits(negative ? -value : value, rule->dst_depth);
    }
    const u64 sign = tp_sign_bit(rule->dst_depth);
    const u64 limit = negative ? sign : tp_all_bits(tp_depth_bytes(rule->dst_depth)) ^ sign;
    return size.high || size.low > limit ? limit : total.low;
}

#endif

#ifndef TP_GRAY_SIMD_H
#define TP_GRAY_SIMD_H

#include "pixel/color.h"
#include "simd/simd.h"

/* The weights' high and low bytes are summed apart. The low ones add up to 256, so both sums fit 16 bits. */
INLINE vu16 weigh_gray(const int *weights, vu16 first, vu16 second, vu16 third) {
    const vu16 high = first * (u16)(weights[0] >> 8) + second * (u16)(weights[1] >> 8) + third * (u16)(weights[2] >> 8);
    const vu16 low =
        first * (u16)(weights[0] & 255) + second * (u16)(weights[1] & 255) + third * (u16)(weights[2] & 255);
    return (high + (low >> 8) + (1 << (GRAY_SHIFT - 9))) >> (GRAY_SHIFT - 8);
}

/* gray_value, of three planes. */
INLINE vu8 v_gray(const int *weights, const vu8 *p) {
    return v_join(weigh_gray(weights, v_even(p[0]), v_even(p[1]), v_even(p[2])),
                  weigh_gray(weights, v_odd(p[0]), v_odd(p[1]), v_odd(p[2])));
}

#endif

/* From 8-bit sRGB to OpenCV's 8-bit CIE L*u*v*, without tables, whose lookups SIMD does slowly. */
#ifndef TP_LUV_H
#define TP_LUV_H

#include "simd/lanes.h"

/* The polynomial is a minimax fit to sRGB's curve, and moves L by at most 0.06 of a level. */
INLINE real linear_light(real level) {
    real curve = real_fma(-2.8470027e-11F, level, 3.2108468e-8F);
    curve = real_fma(curve, level, 8.5756586e-6F);
    curve = real_fma(curve, level, 1.1276671e-4F);
    curve = real_fma(curve, level, 1.0381859e-3F);
    return real_select(level > 10, curve, level * 3.0352698e-4F);
}

/* Within 1e-4, after Moroz, Samotyy, Walczyk and Cieslinski, 2021. */
INLINE real cube_root(real x) {
    const real guess = real_from_bits(0x548c2b4b - integer_of(real_of(bits_of(x)) * 0.33333334F));
    const real error = x * guess * (guess * guess);
    const real inverse = guess * real_fma(real_fma(0.50938183F, error, -1.2509524F), error, 1.7523197F);
    return x * inverse * inverse;
}

INLINE void luv_value(real red, real green, real blue, integer *luv) {
    const real r = linear_light(red), g = linear_light(green), b = linear_light(blue);
    const real x = real_fma(0.412453F, r, real_fma(0.357580F, g, 0.180423F * b));
    const real y = real_fma(0.212671F, r, real_fma(0.715160F, g, 0.072169F * b));
    /* X + 15 Y + 3 Z, kept from 0 for black. */
    const real share = 1 / real_fma(3.660520F, r, real_fma(11.442559F, g, real_fma(4.113639F, b, 1e-12F)));
    const real lightness = real_select(y > 0.008856F, real_fma(116.F, cube_root(y), -16.F), 903.3F * y);
    const float u_gain = 9.3644068F, v_gain = 12.652672F; /* 13 * 255 / 354, and / 262. */
    luv[0] = integer_of(real_fma(lightness, 2.55F, 0.5F));
    luv[1] = integer_of(real_fma(lightness, real_fma(x * share, 4 * u_gain, -0.19793943F * u_gain), 96.525424F + 0.5F));
    luv[2] = integer_of(real_fma(lightness, real_fma(y * share, 9 * v_gain, -0.46831096F * v_gain), 136.25954F + 0.5F));
}

#endif

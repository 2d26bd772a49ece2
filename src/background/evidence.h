/* From a frame to a mask. A pixel's evidence is how far its nearest sample lies outside its radii. Weak evidence
 * counts where there is more around it, and strong evidence does not count alone. */
#ifndef TP_EVIDENCE_H
#define TP_EVIDENCE_H

#include "background/adaptive.h"

enum {
    /* A radius is its least, plus the noise times a gain in sixteenths. */
    LEAST_RADIUS = 8,
    LEAST_COLOR_RADIUS = 5,
    NOISE_GAIN = 3,
    COLOR_NOISE_GAIN = 6,
    /* Evidence is the excess times a gain in sixteenths. An even patch of it is foreground from FOREGROUND_EVIDENCE. */
    EVIDENCE_GAIN = 128,
    FOREGROUND_EVIDENCE = 64,
    MOST_EVIDENCE = 200,
    MOST_IN_SHADOW = 60,
    DARKEST_SHADOW = 12, /* In sixteenths of the brightness. Darker shadows show only by their texture. */
    LEAST_EDGE = 6,
    CLIPPED = 240,
    RELIT_ERROR = 32,
};

/* The frame's pixels from (x, y), some of which may lie outside it and are then of no meaning. */
INLINE void load_frame(const adaptive_view *v, int x, int y, quad *channels) {
    const adaptive_job *job = v->job;
    GLOBAL const u8 *row = v->frame + TP_CLAMP(y, 0, job->height - 1) * job->frame.stride;
#ifdef TP_VECTORS
    u8 copy[4 * V_BYTES];
    const u8 *from = row + TP_MAX(x, 0) * job->channels;
    const int count = TP_CLAMP(job->width - x, 0, V_BYTES);
    if (x < 0 || !count) {
        memset(copy, 0, sizeof copy);
        if (count + x > 0 && count)
            memcpy(copy - x * job->channels, from, (size_t)(count + x) * job->channels);
        from = copy;
    }
    vu8 planes[3] = {0};
    v_prefetch_ahead(from, 3 * V_BYTES);
    v_load_pixels(from, count, job->channels, planes);
    for (int c = 0; c < 3; c++)
        channels[c] = (quad)planes[c];
#else
    channels[0] = channels[1] = channels[2] = 0;
#ifndef TP_HOST
    if (x >= 0 && x + 4 <= job->width && job->channels != 4 && ((size_t)(row + x * job->channels) & 3) == 0) {
        GLOBAL const u32 *words = (GLOBAL const u32 *)(row + x * job->channels);
        if (job->channels == 1)
            channels[0] = words[0];
        else
            split_three_words(words[0], words[1], words[2], channels);
        return;
    }
#endif
    UNROLL
    for (int i = 0; i < 4; i++) {
        GLOBAL const u8 *pixel = row + TP_CLAMP(x + i, 0, job->width - 1) * job->channels;
        UNROLL
        for (int c = 0; c < 3; c++)
            channels[c] |= c < v->colors ? (u32)pixel[c] << 8 * i : 0;
    }
#endif
}

INLINE quad relight(quad values, s32 gain, s32 offset) {
    quad result = QUAD(0);
    UNROLL
    for (int shift = 0; shift < 32; shift += 8) {
        const integer level = ((integer)(values >> shift & 255) * gain + offset) >> 8;
        result |= (((quad)level & quad_where(level > 0)) | quad_where(level > 255)) << 24 >> (24 - shift);
    }
    return result;
}

INLINE quad excess_over(const adaptive_view *v, int sample, int x, int y, const quad *current, const quad *radii) {
    quad values[3];
    load_colors(v, sample_plane(v, sample), x, y, values);
    const quad of_color = quad_twice(quad_sub(color_distance(current, values), radii[1]));
    return quad_add(quad_sub(quad_absdiff(current[0], values[0]), radii[0]), of_color);
}

/* No one change fits every pixel. Background that is then a little off, or further where it is or was too bright to
 * measure, starts anew from the frame. */
INLINE void relight_samples(const adaptive_view *v, int x, int y, const quad *current, quad brightest) {
    const light_change change = v->state->light;
    const quad seen = in_view(v, x, y), recolours = change.action == RECOLOUR ? seen : QUAD(0);
    quad renews = QUAD(0);
    NO_UNROLL
    for (int sample = 0; sample <= v->job->samples; sample++) {
        quad values[3];
        load_colors(v, sample_plane(v, sample), x, y, values);
        const quad is_clipped = quad_below(
            QUAD(CLIPPED), quad_max(brightest, quad_add(values[0], quad_max(quad_sub(values[1], QUAD(128)),
                                                                            quad_sub(values[2], QUAD(128))))));
        UNROLL
        for (int c = 0; c < 3; c++)
            values[c] = quad_select(c ? recolours : QUAD(0), current[c],
                                    relight(values[c], change.gains[c], change.offsets[c]));
        const quad error = quad_add(quad_absdiff(current[0], values[0]), color_distance(current, values));
        if (!sample)
            renews = seen & ~load_plane(v, CLEAN_MASK, x, y) & quad_below(QUAD(LEAST_RADIUS), error) &
                     quad_below(error, quad_select(is_clipped, QUAD(3 * RELIT_ERROR), QUAD(RELIT_ERROR)));
        UNROLL
        for (int c = 0; c < 3; c++)
            values[c] = quad_select(renews, current[c], values[c]);
        store_colors(v, sample_plane(v, sample), x, y, QUAD(255), values);
    }
}

/* A shadow leaves most of the brightness, and the colour. So may a gray coat, which is why some evidence stays. */
INLINE quad is_shadow(const adaptive_view *v, int x, int y, const quad *current, quad color_radius) {
    quad lit[3];
    load_colors(v, sample_plane(v, 0), x, y, lit);
    return quad_below(current[0], lit[0]) & quad_below(quad_scale(lit[0], DARKEST_SHADOW), current[0]) &
           quad_below(color_distance(current, lit), quad_add(color_radius, QUAD(2)));
}

/* Uses the second nearest sample, since one may be an outlier. A match with the median is enough alone, and decides
 * most pixels. */
INLINE quad find_evidence(const adaptive_view *v, int x, int y, const quad *current, quad seen) {
    const quad radii[] = {
        quad_add(by_radius(v, LEAST_RADIUS), quad_scale(load_plane(v, NOISE, x, y), NOISE_GAIN)),
        quad_add(by_radius(v, LEAST_COLOR_RADIUS), quad_scale(load_plane(v, NOISE + 1, x, y), COLOR_NOISE_GAIN))};
    quad nearest = excess_over(v, 0, x, y, current, radii) & seen, second = nearest;
    NO_UNROLL
    for (int sample = 1; sample <= v->job->samples && quad_any(second); sample += 4) {
#ifdef TP_VECTORS
        /* What the first four leave undecided is mostly an object, which needs all the others. */
        for (int plane = sample_plane(v, 9); sample == 5 && plane < sample_plane(v, v->job->samples + 1); plane++)
            __builtin_prefetch(plane_at(v, plane, x, y));
#endif
        UNROLL
        for (int i = 0; i < 4; i++) {
            /* Without a branch, so that the loads overlap. */
            const quad excess = excess_over(v, TP_MIN(sample + i, v->job->samples), x, y, current, radii) |
                                QUAD(sample + i <= v->job->samples ? 0 : 255);
            second = quad_min(second, quad_max(nearest, excess));
            nearest = quad_min(nearest, excess);
        }
    }
    if (!quad_any(second))
        return second;
    const quad evidence = quad_scale(second, TP_CLAMP(EVIDENCE_GAIN * USUAL_RADIUS / v->job->radius, 1, 255));
    const quad most = quad_select(is_shadow(v, x, y, current, radii[1]), QUAD(MOST_IN_SHADOW), QUAD(MOST_EVIDENCE));
    const quad jumped = quad_nonzero(quad_min(second, excess_over(v, LAST_FRAME, x, y, current, radii)));
    return (quad_min(evidence, most) & ~QUAD(JUMPED)) | (jumped & QUAD(JUMPED));
}

INLINE void measure_evidence(const adaptive_view *v, int x, int y) {
    const int action = v->state->light.action;
    quad channels[3], current[3];
    load_frame(v, x - v->state->dx, y - v->state->dy, channels);
    to_model_colors(channels, v->colors, current);
    if (action == RELIGHT || action == RECOLOUR)
        relight_samples(v, x, y, current,
                        quad_max(channels[0], v->colors > 1 ? quad_max(channels[1], channels[2]) : QUAD(0)));
    quad_store(plane_at(v, EVIDENCE, x, y),
               action >= SKIP ? QUAD(0) : find_evidence(v, x, y, current, in_view(v, x, y)));
    UNROLL
    for (int c = 0; c < 3; c++)
        if (c < v->colors)
            quad_store(plane_at(v, CURRENT + c, x, y), current[c]);
}

/* Light and shadow keep the background's edges. An object hides them, and brings its own. */
INLINE void compare_edges(const adaptive_view *v, int x, int y, int dx, int dy, quad *kept, quad *changed) {
    const int median = sample_plane(v, 0);
    const quad both = quad_nonzero(
        quad_min(load_plane(v, EVIDENCE, x, y), quad_load_unaligned(plane_at(v, EVIDENCE, x + dx, y + dy))));
    const quad now = load_plane(v, CURRENT, x, y), next = quad_load_unaligned(plane_at(v, CURRENT, x + dx, y + dy));
    const quad before = load_plane(v, median, x, y),
               next_before = quad_load_unaligned(plane_at(v, median, x + dx, y + dy));
    const quad edge = quad_absdiff(now, next), old_edge = quad_absdiff(before, next_before);
    const quad weaker = quad_min(edge, old_edge), stronger = quad_max(edge, old_edge);
    const quad is_kept =
        ~(quad_below(now, next) ^ quad_below(before, next_before)) & quad_below(quad_shift_down(stronger, 2), weaker);
    const quad counts = both & quad_below(QUAD(LEAST_EDGE), stronger) & QUAD(1);
    *kept += counts & is_kept;
    *changed += counts & ~is_kept;
}

INLINE void sum_blocks(const adaptive_view *v, int x, int row) {
    quad sum = QUAD(0), kept = QUAD(0), changed = QUAD(0);
    UNROLL
    for (int i = 0; i < 4; i++)
        sum += quad_sum(load_plane(v, EVIDENCE, x, 4 * row + i));
    if (quad_any(sum)) {
        UNROLL
        for (int i = 0; i < 4; i++) {
            compare_edges(v, x, 4 * row + i, 2, 0, &kept, &changed);
            compare_edges(v, x, 4 * row + i, 0, 2, &kept, &changed);
        }
    }
    quad_store(map_at(v, SUMS, x, row), sum);
    quad_store(map_at(v, TEXTURE_VOTES, x, row), count_votes(kept, changed));
}

/* In sixteenths: a box of eight pixels around the ith of a block, over that block and its two neighbours. */
INLINE quad box_sum_at(int i, quad before, quad own, quad after) {
    return before * (u32)(7 - 2 * i) + own * 8 + after * (u32)(1 + 2 * i);
}

INLINE quad lesser_word(quad a, quad b) { return quad_select(quad_where(a < b), a, b); }

/* A pixel's own evidence weighs a quarter, that of the 8x8 around it half, and that of the 20x20 the rest. Its
 * surroundings alone are never enough, or objects would grow. Nothing counts where the background's texture is kept. */
INLINE void decide_blocks(const adaptive_view *v, int x, int row) {
    quad sums[3][3], any = QUAD(0), masks[4] = {QUAD(0), QUAD(0), QUAD(0), QUAD(0)};
    UNROLL
    for (int i = 0; i < 9; i++)
        any |= sums[i / 3][i % 3] = quad_load(map_at(v, SUMS, x + 4 * (i % 3 - 1), row + i / 3 - 1));
    if (quad_any(any)) {
        const quad votes = sum_around(v, TEXTURE_VOTES, x, row, 2);
        const quad may_count = quad_where(any != 0) & quad_where((votes & 0xffff) < (votes >> 16) * 4 + 40);
        const quad wide = sum_around(v, SUMS, x, row, 2) / 8;
        UNROLL
        for (int y = 0; y < 4; y++) {
            const quad own = load_plane(v, EVIDENCE, x, 4 * row + y);
            quad columns[3];
            UNROLL
            for (int i = 0; i < 3; i++)
                columns[i] = box_sum_at(y, sums[0][i], sums[1][i], sums[2][i]);
            UNROLL
            for (int i = 0; i < 4; i++) {
                const quad near = box_sum_at(i, columns[0], columns[1], columns[2]) >> 8;
                const quad total =
                    (own >> 8 * i & 255) * 64 + lesser_word(near * 8 + wide, QUAD_WORDS(240 * FOREGROUND_EVIDENCE));
                masks[y] |= may_count & quad_where(total > 256U * FOREGROUND_EVIDENCE) & 255U << 8 * i;
            }
        }
    }
    UNROLL
    for (int y = 0; y < 4; y++)
        quad_store(plane_at(v, RAW_MASK, x, 4 * row + y), masks[y]);
}

#endif

/* How far each pixel lies outside the range in which the background is expected. */
#ifndef TP_EVIDENCE_H
#define TP_EVIDENCE_H

#include "background/lighting.h"

INLINE quad find_evidence(const adaptive_view *v, const quad *current, const quad *scene, const quad *above,
                          const quad *below, quad is_very_restless, quad *is_shaded) {
    const quad apart = quad_absdiff(current[0], scene[0]);
    quad excess[3] = {0};
    UNROLL
    for (int c = 0; c < 3; c++)
        if (c < v->colors) {
            const quad least = c ? quad_add(QUAD(by_radius(v->job, LEAST_COLOR_RADIUS)), quad_shift_down(apart, 2))
                                 : quad_add(QUAD(least_radius(v->job)), quad_shift_down(scene[0], 5));
            quad spread = quad_select(quad_below(scene[c], current[c]), above[c], below[c]);
            if (quad_any(is_very_restless))
                spread =
                    quad_add(spread, is_very_restless & quad_scale(spread, c ? RESTLESS_COLOR_SHARE : RESTLESS_SHARE));
            excess[c] = quad_sub(quad_sub(quad_absdiff(current[c], scene[c]), least), spread);
        }
    *is_shaded = QUAD(0);
    if (!quad_any(excess[0] | excess[1] | excess[2]))
        return QUAD(0);
    const quad tint = quad_add(excess[1], excess[2]), darker = quad_sub(scene[0], current[0]);
    const quad evidence = quad_scale(quad_add(excess[0], tint), evidence_gain(v->job));
    const quad keeps_color = quad_nonzero(darker) & quad_below(tint, QUAD(SHADOW_TINT)),
               lit = quad_sub(scene[0], QUAD(SHADOW_FLOOR));
    const quad is_soft = keeps_color & quad_below(darker, quad_scale(lit, SOFT_SHADOW));
    const quad is_hard = keeps_color & quad_below(darker, quad_scale(lit, HARD_SHADOW));
    *is_shaded = quad_nonzero(darker) & quad_below(tint, QUAD(SHADE_TINT)) & quad_below(QUAD(SHADOW_FLOOR), current[0]);
    return ~QUAD(SWAYS) &
           quad_min(evidence, quad_select(is_soft, QUAD(MOST_IN_SOFT_SHADOW),
                                          quad_select(is_hard, QUAD(MOST_IN_HARD_SHADOW), QUAD(MOST_EVIDENCE))));
}

INLINE quad find_swaying(const adaptive_view *v, int x, int y, const quad *current, quad lit, quad median) {
    const quad unlit[] = {quad_sub(quad_add(current[0], quad_sub(median, lit)), quad_sub(lit, median)), current[1],
                          current[2]};
    quad sways = QUAD(0);
    NO_UNROLL
    for (int i = 0; i < SWAY_TRIES; i++) {
        const int other_x = x + sway_offset(v->job, y, i, 0), other_y = y + sway_offset(v->job, y, i, 1);
        quad other[3];
        UNROLL
        for (int c = 0; c < 3; c++)
            other[c] =
                c < v->colors ? quad_load_unaligned(plane_at(v, plane_of(v, MEDIAN) + c, other_x, other_y)) : QUAD(128);
        const quad apart = quad_add(quad_absdiff(unlit[0], other[0]), quad_twice(color_distance(unlit, other)));
        sways |= in_view(v, other_x, other_y) & quad_below(apart, QUAD(SWAY_MATCH));
    }
    return sways;
}

INLINE void compare_edges(quad now, quad next, quad before, quad next_before, quad both, quad *kept, quad *changed) {
    const quad edge = quad_absdiff(now, next), old_edge = quad_absdiff(before, next_before);
    const quad weaker = quad_min(edge, old_edge), stronger = quad_max(edge, old_edge);
    const quad is_kept =
        ~(quad_below(now, next) ^ quad_below(before, next_before)) & quad_below(quad_shift_down(stronger, 2), weaker);
    const quad counts = quad_nonzero(both) & quad_below(QUAD(LEAST_EDGE), stronger) & QUAD(1);
    *kept += counts & is_kept;
    *changed += counts & ~is_kept;
}

/* Each has a block's four rows. */
INLINE quad vote_on_texture(const quad *now, const quad *before, const quad *evidence) {
    quad kept = QUAD(0), changed = QUAD(0);
    UNROLL
    for (int i = 0; i < 4; i++)
        compare_edges(now[i], now[i] >> 16, before[i], before[i] >> 16, quad_min(evidence[i], evidence[i] >> 16), &kept,
                      &changed);
    UNROLL
    for (int i = 0; i < 2; i++)
        compare_edges(now[i], now[i + 2], before[i], before[i + 2], quad_min(evidence[i], evidence[i + 2]), &kept,
                      &changed);
    return quad_sum(kept) | quad_sum(changed) << 16;
}

INLINE void count_still_frames(const adaptive_view *v, int x, int row, quad gain, quad still) {
    const quad means = load_map(v, MEANS, x, row), anchor = load_map(v, ANCHOR, x, row);
    const quad apart = (words_absdiff((means & 255) * (anchor >> 24), (anchor & 255) * gain) >> 7) +
                       quad_sum(quad_absdiff(means, anchor) & 0xffff00U);
    const quad tolerance = (block_spread(v, x, row) * (u32)STILL_SPREAD >> 8) + (u32)by_radius(v->job, STILL_TOLERANCE);
    const bool starts_anew = v->state->light.action >= REBASE;
    const quad has_changed = starts_anew ? QUAD(0) : quad_where(apart > tolerance);
    store_map(v, ANCHOR, x, row, quad_select(starts_anew ? QUAD(255) : has_changed, means | gain << 24, anchor));
    store_map(v, STILL_FRAMES, x, row, words_min(still + 1, QUAD_WORDS(MOST_FRAMES)) & ~has_changed);
}

INLINE void measure_blocks(const adaptive_view *v, int x, int row) {
    const quad gain = gain_at(v, x, row), still = load_map(v, STILL_FRAMES, x, row),
               restlessness = load_map(v, RESTLESSNESS, x, row);
    const quad may_sway = quad_where(still < (u32)SWAY_FRAMES) & quad_where(restlessness > (u32)MAY_SWAY);
    const quad columns = v->state->light.action >= SKIP ? QUAD(0) : columns_in_view(v, x);
    quad now[4], before[4], scenes[4][3], evidence[4], sum = QUAD(0), blinks = QUAD(0), shaded = QUAD(0),
                                                       firm = QUAD(0), is_shaded;
    UNROLL
    for (int i = 0; i < 4; i++) {
        const int y = 4 * row + i;
        quad current[3], median[3], above[3], below[3], *scene = scenes[i];
        load_colors(v, CURRENT, x, y, current);
        load_colors(v, MEDIAN, x, y, median);
        load_colors(v, ABOVE, x, y, above);
        load_colors(v, BELOW, x, y, below);
        const quad last = load_plane(v, EVIDENCE, x, y);
        UNROLL
        for (int c = 0; c < 3; c++)
            scene[c] = median[c];
        if (quad_any(gain ^ 128))
            apply_gain(v, median, gain, scene);
        evidence[i] =
            find_evidence(v, current, scene, above, below, quad_where(restlessness > (u32)VERY_RESTLESS), &is_shaded) &
            columns & row_in_view(v, y);
        if (quad_any(evidence[i] & may_sway))
            evidence[i] =
                quad_select(quad_nonzero(evidence[i]) & may_sway & find_swaying(v, x, y, current, scene[0], median[0]),
                            QUAD(SWAYS), evidence[i]);
        blinks += quad_below(QUAD(BLINK_EVIDENCE), last) & ~quad_nonzero(evidence[i]) & QUAD(1);
        sum += quad_sum(evidence[i]);
        shaded += is_shaded & quad_below(QUAD(LEAST_SHADE), evidence[i]) & QUAD(1);
        firm += ~is_shaded & quad_below(QUAD(FIRM_EVIDENCE), evidence[i]) & QUAD(1);
        now[i] = current[0];
        before[i] = scene[0];
    }
    count_still_frames(v, x, row, gain, still);
    UNROLL
    for (int i = 0; i < 4; i++) {
        store_colors(v, PREDICTED, x, 4 * row + i, scenes[i]);
        quad_store(plane_at(v, EVIDENCE, x, 4 * row + i), evidence[i]);
    }
    store_map(v, RESTLESSNESS, x, row,
              restlessness + words_min(quad_sum(blinks), QUAD_WORDS(MOST_BLINKS)) * (u32)BLINK_RISE);
    store_map(v, EVIDENCE_SUMS, x, row, sum);
    store_map(v, SHADES, x, row, quad_sum(shaded) | quad_sum(firm) << 16);
    store_map(v, TEXTURE_VOTES, x, row, quad_any(sum) ? vote_on_texture(now, before, evidence) : QUAD(0));
}

#endif

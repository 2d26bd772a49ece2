/* How far each pixel lies outside the range in which the background is expected. */
#ifndef TP_EVIDENCE_H
#define TP_EVIDENCE_H

#include "background/lighting.h"
#include "background/rare_rows.h"

/* One row of a block, as the model has it. */
typedef struct model_row {
    quad current[3], median[3], above[3], below[3], last_evidence;
} model_row;

/* A block's four rows: their brightness in the frame and in the scene, and how far outside its range each pixel is. */
typedef struct block_excess {
    quad now[4], before[4], brightness[4], tint[4];
} block_excess;

INLINE void load_model_row(const adaptive_view *v, int x, int y, model_row *row) {
    load_colors(v, CURRENT, x, y, row->current);
    load_colors(v, MEDIAN, x, y, row->median);
    load_colors(v, ABOVE, x, y, row->above);
    load_colors(v, BELOW, x, y, row->below);
    row->last_evidence = load_plane(v, EVIDENCE, x, y);
}

INLINE void find_excess(const adaptive_view *v, const model_row *row, const quad *scene, quad is_very_restless,
                        quad *excess) {
    quad spreads[3];
    UNROLL
    for (int c = 0; c < 3; c++)
        spreads[c] = quad_select(quad_below(scene[c], row->current[c]), row->above[c], row->below[c]);
    if (quad_any(is_very_restless)) {
        UNROLL
        for (int c = 0; c < 3; c++)
            spreads[c] = quad_add(spreads[c],
                                  is_very_restless & quad_scale(spreads[c], c ? RESTLESS_COLOR_SHARE : RESTLESS_SHARE));
    }
    /* These sums stay within a byte for every radius. */
    const quad least = QUAD(least_radius(v->job)) + quad_shift_down(scene[0], 5);
    const quad least_tint =
        QUAD(by_radius(v->job, LEAST_COLOR_RADIUS)) + quad_shift_down(quad_absdiff(row->current[0], scene[0]), 2);
    UNROLL
    for (int c = 0; c < 3; c++)
        excess[c] = c < v->colors ? quad_sub(quad_sub(quad_absdiff(row->current[c], scene[c]), c ? least_tint : least),
                                             spreads[c])
                                  : QUAD(0);
}

INLINE quad weigh_excess(const adaptive_view *v, const block_excess *block, int i, quad *is_shaded) {
    const quad tint = block->tint[i], darker = quad_sub(block->before[i], block->now[i]);
    const quad evidence = quad_times(quad_add(block->brightness[i], tint), QUAD_WORDS(evidence_gain(v->job)), 0, 4);
    const quad is_darker = quad_nonzero(darker), lit = quad_sub(block->before[i], QUAD(SHADOW_FLOOR));
    const quad keeps_color = is_darker & quad_below(tint, QUAD(SHADOW_TINT));
    const quad is_soft = keeps_color & quad_below(darker, quad_scale(lit, SOFT_SHADOW));
    const quad is_hard = keeps_color & quad_below(darker, quad_scale(lit, HARD_SHADOW));
    *is_shaded = is_darker & quad_below(tint, QUAD(SHADE_TINT)) & quad_below(QUAD(SHADOW_FLOOR), block->now[i]);
    return ~QUAD(SWAYS) &
           quad_min(evidence, quad_select(is_soft, QUAD(MOST_IN_SOFT_SHADOW),
                                          quad_select(is_hard, QUAD(MOST_IN_HARD_SHADOW), QUAD(MOST_EVIDENCE))));
}

/* As the row's bit. */
INLINE quad find_swaying(const adaptive_view *v, int x, int y, quad where) {
    const quad median = load_plane(v, plane_of(v, MEDIAN), x, y), lit = load_plane(v, plane_of(v, PREDICTED), x, y);
    quad unlit[3], others[SWAY_TRIES][3], sways = QUAD(0);
    load_colors(v, CURRENT, x, y, unlit);
    UNROLL
    for (int i = 0; i < SWAY_TRIES; i++) {
        UNROLL
        for (int c = 0; c < 3; c++)
            others[i][c] = c < v->colors ? load_shifted(v, plane_of(v, MEDIAN) + c, x + sway_offset(v->job, y, i, 0),
                                                        y + sway_offset(v->job, y, i, 1))
                                         : QUAD(128);
    }
    unlit[0] = quad_sub(quad_add(unlit[0], quad_sub(median, lit)), quad_sub(lit, median));
    UNROLL
    for (int i = 0; i < SWAY_TRIES; i++) {
        const quad apart = quad_add(quad_absdiff(unlit[0], others[i][0]), quad_twice(color_distance(unlit, others[i])));
        sways |= in_view(v, x + sway_offset(v->job, y, i, 0), y + sway_offset(v->job, y, i, 1)) &
                 quad_below(apart, QUAD(SWAY_MATCH));
    }
    return as_row_bit(sways & where, y % 4);
}

/* Adds the edges that the frame has kept, and in the high half those that it has changed. */
INLINE quad compare_edges(const quad *now, const quad *before, const quad *has_evidence) {
    const quad edge = quad_absdiff(now[0], now[1]), old_edge = quad_absdiff(before[0], before[1]);
    const quad weaker = quad_min(edge, old_edge), stronger = edge ^ old_edge ^ weaker;
    const quad is_kept = ~(quad_below(now[0], now[1]) ^ quad_below(before[0], before[1])) &
                         quad_below(quad_shift_down(stronger, 2), weaker);
    const quad counts = has_evidence[0] & has_evidence[1] & quad_below(QUAD(LEAST_EDGE), stronger) & QUAD(1);
    return quad_sum(counts & is_kept) | quad_sum(counts & ~is_kept) << 16;
}

/* Pairs the pixels of rows i and i + 2 with those two pixels further down, or to the right. */
INLINE void pair_pixels(const quad *rows, int i, bool is_across, quad *pair) {
    pair[0] = is_across ? (rows[i] & 0xffff) | rows[i + 2] << 16 : rows[i];
    pair[1] = is_across ? rows[i] >> 16 | (rows[i + 2] & 0xffff0000U) : rows[i + 2];
}

INLINE quad vote_on_texture(const block_excess *block, const quad *has_evidence) {
    quad votes = QUAD(0), now[2], before[2], both[2];
    UNROLL
    for (int i = 0; i < 4; i++) {
        pair_pixels(block->now, i % 2, i < 2, now);
        pair_pixels(block->before, i % 2, i < 2, before);
        pair_pixels(has_evidence, i % 2, i < 2, both);
        votes += compare_edges(now, before, both);
    }
    return votes;
}

INLINE void count_still_frames(const adaptive_view *v, int x, int row, quad gain, quad still) {
    const quad means = load_map(v, MEANS, x, row), anchor = load_map(v, ANCHOR, x, row);
    const quad apart = (words_absdiff((means & 255) * (anchor >> 24), (anchor & 255) * gain) >> 7) +
                       quad_sum(quad_absdiff(means, anchor) & 0xffff00U);
    const quad tolerance = (block_spread(v, x, row) * (u32)STILL_SPREAD >> 8) + (u32)by_radius(v->job, STILL_TOLERANCE);
    const bool starts_anew = v->action >= REBASE;
    const quad has_changed = starts_anew ? QUAD(0) : quad_where(apart > tolerance);
    store_map(v, ANCHOR, x, row, quad_select(starts_anew ? QUAD(255) : has_changed, means | gain << 24, anchor));
    store_map(v, STILL_FRAMES, x, row, words_min(still + 1, QUAD_WORDS(MOST_FRAMES)) & ~has_changed);
}

/* Finds the block's evidence, and stores what is counted from it. Gives the pixels that have any, as row bits. */
INLINE quad weigh_block(const adaptive_view *v, int x, int row, const block_excess *block, quad may_sway,
                        quad *evidence) {
    quad any = QUAD(0), sum = QUAD(0), shaded = QUAD(0), firm = QUAD(0), votes = QUAD(0);
    quad is_shaded[4] = {0}, has_evidence[4], stirs = QUAD(0), sways = QUAD(0);
    UNROLL
    for (int i = 0; i < 4; i++)
        any |= block->brightness[i] | block->tint[i];
    if (quad_any(any)) {
        UNROLL
        for (int i = 0; i < 4; i++) {
            evidence[i] = weigh_excess(v, block, i, &is_shaded[i]);
            has_evidence[i] = quad_nonzero(evidence[i]);
            stirs |= as_row_bit(has_evidence[i], i);
        }
        votes = vote_on_texture(block, has_evidence);
    }
    ADD_OVER_ROWS(sways, find_swaying, v, x, row, stirs & may_sway)
    if (quad_any(any)) {
        UNROLL
        for (int i = 0; i < 4; i++) {
            evidence[i] = quad_select(row_bit(sways, i), QUAD(SWAYS), evidence[i]);
            const quad counts =
                quad_below(quad_select(is_shaded[i], QUAD(LEAST_SHADE), QUAD(FIRM_EVIDENCE)), evidence[i]);
            sum += quad_sum(evidence[i]);
            shaded += counts & is_shaded[i] & QUAD(1);
            firm += counts & ~is_shaded[i] & QUAD(1);
        }
    }
    store_map(v, EVIDENCE_SUMS, x, row, sum);
    store_map(v, SHADES, x, row, quad_sum(shaded) | quad_sum(firm) << 16);
    store_map(v, TEXTURE_VOTES, x, row, votes);
    return stirs;
}

INLINE void measure_blocks(const adaptive_view *v, int x, int row) {
    enum { AHEAD = LANES == 1 }; /* A GPU loads a row while it works on the one before. */
    model_row rows[4];
    if (AHEAD)
        load_model_row(v, x, 4 * row, &rows[0]);
    const quad gain = gain_at(v, x, row), still = load_map(v, STILL_FRAMES, x, row),
               restlessness = load_map(v, RESTLESSNESS, x, row);
    prefetch_maps(v,
                  1 << MEANS | 1 << EVIDENCE_SUMS | 1 << TEXTURE_VOTES | 1 << SHADES | 1 << ANCHOR | 1 << STILL_FRAMES |
                      1 << RESTLESSNESS,
                  x, row);
    count_still_frames(v, x, row, gain, still);
    const quad columns = v->action >= SKIP ? QUAD(0) : columns_in_view(v, x);
    block_excess block;
    quad had_evidence = QUAD(0), evidence[4] = {0}, blinks = QUAD(0);
    UNROLL
    for (int i = 0; i < 4; i++) {
        const int y = 4 * row + i;
        prefetch_quarter(v, EVIDENCE, 1, x, row, i);
        prefetch_quarter(v, FIRST_PICTURE, PICTURES * v->colors, x, row, i);
        if (i + AHEAD < 4)
            load_model_row(v, x, y + AHEAD, &rows[i + AHEAD]);
        quad scene[] = {rows[i].median[0], rows[i].median[1], rows[i].median[2]}, excess[3];
        if (quad_any(gain ^ 128))
            apply_gain(v, rows[i].median, gain, scene);
        find_excess(v, &rows[i], scene, quad_where(restlessness > (u32)VERY_RESTLESS), excess);
        store_colors(v, PREDICTED, x, y, scene);
        block.now[i] = rows[i].current[0];
        block.before[i] = scene[0];
        block.brightness[i] = excess[0] & own_in_view(v, columns, y);
        block.tint[i] = quad_add(excess[1], excess[2]) & own_in_view(v, columns, y);
        had_evidence |= as_row_bit(quad_below(QUAD(BLINK_EVIDENCE), rows[i].last_evidence), i);
    }
    const quad has_evidence = weigh_block(
        v, x, row, &block, quad_where(still < (u32)SWAY_FRAMES) & quad_where(restlessness > (u32)MAY_SWAY), evidence);
    UNROLL
    for (int i = 0; i < 4; i++) {
        quad_store(plane_at(v, EVIDENCE, x, 4 * row + i), evidence[i]);
        blinks += (had_evidence & ~has_evidence) >> i & QUAD(1);
    }
    store_map(v, RESTLESSNESS, x, row,
              restlessness + words_min(quad_sum(blinks), QUAD_WORDS(MOST_BLINKS)) * (u32)BLINK_RISE);
}

#endif

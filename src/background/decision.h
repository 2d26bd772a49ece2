/* From evidence to a mask. */
#ifndef TP_DECISION_H
#define TP_DECISION_H

#include "background/adaptive.h"

/* In sixteenths: a box of eight pixels around the ith of a block, over that block and its two neighbours. */
INLINE quad box_sum_at(int i, quad before, quad own, quad after) {
    return before * (u32)(7 - 2 * i) + own * 8 + after * (u32)(1 + 2 * i);
}

INLINE quad is_shaded(const adaptive_view *v, int x, int row) {
    const quad shades = load_map(v, SHADES, x, row);
    return quad_where((shades & 0xffff) > (shades >> 16) + (u32)LEAST_SHADED);
}

INLINE quad find_long_shadows(const adaptive_view *v, int x, int row, quad is_stirred) {
    quad column = load_map(v, SHADES, x, row), length = QUAD(0);
    quad may_be = is_stirred & quad_where((column & 0xffff) > (column >> 16));
    if (!quad_any(may_be))
        return QUAD(0);
    UNROLL
    for (int way = -1; way <= 1; way += 2) {
        quad goes_on = may_be;
        UNROLL
        for (int i = 1; i <= SHADOW_ROWS; i++) {
            const quad shades = load_map(v, SHADES, x, row + way * i);
            column += goes_on & shades;
            goes_on &= quad_where(shades != 0);
        }
    }
    may_be &= quad_where(column >> 16 < (u32)MOST_FIRM);
    UNROLL
    for (int way = -4; way <= 4; way += 8) {
        quad goes_on = may_be;
        NO_UNROLL
        for (int i = 1; i <= SHADOW_COLUMNS && quad_any(goes_on); i++) {
            goes_on &= is_shaded(v, x + way * i, row) | is_shaded(v, x + way * i, row - 1) |
                       is_shaded(v, x + way * i, row + 1);
            length += goes_on & 1;
        }
    }
    return quad_where(16 * length > (column & 0xffff) * (u32)FLATNESS + 16U * SHORTEST_SHADOW);
}

INLINE void decide_blocks(const adaptive_view *v, int x, int row) {
    prefetch_maps(v, 1 << POOLED, x, row);
    prefetch_maps(v, 1 << EVIDENCE_SUMS, x, row + 1);
    prefetch_blocks(v, RAW_MASK, 1, x, row);
    quad sums[3][3], pooled = QUAD(0), masks[4] = {0}, is_light = QUAD(0), is_shadow = QUAD(0);
    UNROLL
    for (int i = 0; i < 9; i++)
        pooled += sums[i / 3][i % 3] = load_map(v, EVIDENCE_SUMS, x + 4 * (i % 3 - 1), row + i / 3 - 1);
    const quad is_stirred = quad_where(pooled > (u32)LEAST_POOLED);
    if (quad_any(is_stirred)) {
        const quad votes = sum_around(v, TEXTURE_VOTES, x, row, 2);
        is_light = is_stirred & quad_where((votes & 0xffff) > ((votes >> 16) * 5 >> 2) + (u32)KEPT_EDGES);
        is_shadow = find_long_shadows(v, x, row, is_stirred);
        const quad threshold = (u32)LEAST_THRESHOLD +
                               words_min(block_spread(v, x, row) * (u32)SPREAD_WEIGHT, QUAD_WORDS(MOST_BY_SPREAD)) +
                               (load_map(v, CLUTTER, x, row) * (u32)CLUTTER_SHARE >> 4);
        UNROLL
        for (int y = 0; y < 4; y++) {
            const quad evidence = load_plane(v, EVIDENCE, x, 4 * row + y);
            quad columns[3];
            UNROLL
            for (int i = 0; i < 3; i++)
                columns[i] = box_sum_at(y, sums[0][i], sums[1][i], sums[2][i]);
            UNROLL
            for (int i = 0; i < 4; i++) {
                const quad near = box_sum_at(i, columns[0], columns[1], columns[2]) >> 8, own = evidence >> 8 * i & 255;
                masks[y] |= quad_where(own * (u32)OWN_WEIGHT + near * (u32)NEAR_WEIGHT + (pooled >> 3) > threshold) &
                            quad_where(own * 256 > (u32)LEAST_OWN + near * (u32)OWN_SHARE) & 255U << 8 * i;
            }
        }
    }
    store_map(v, POOLED, x, row, pooled | (is_light & (u32)ONLY_LIGHT) | (is_shadow & (u32)LONG_SHADOW));
    UNROLL
    for (int y = 0; y < 4; y++)
        quad_store(plane_at(v, RAW_MASK, x, 4 * row + y), masks[y] & is_stirred & ~is_light & ~is_shadow);
}

#endif

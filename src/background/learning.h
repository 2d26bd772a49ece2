/* Which foreground becomes background, and what the background learns. */
#ifndef TP_LEARNING_H
#define TP_LEARNING_H

#include "background/lighting.h"

INLINE quad find_ghosts(const adaptive_view *v, int x, int strip, quad stay, quad age) {
    const quad votes = load_map(v, STRIP_VOTES, x, strip), ghost = votes & 0xffff, object = votes >> 16;
    const quad trust = age + (u32)FIRST_TRUST;
    const quad against =
        object + (load_map(v, SUPPORT + v->job->parity, x, strip) * (trust + 16) >> 6) + (u32)LEAST_VOTES;
    return quad_where(stay >= (u32)LEAST_STAY) & quad_where(4 * ghost > 3 * object) &
           quad_where(8 * ghost * words_min(stay, QUAD_WORDS(LONGEST_STAY)) > 7 * against * trust);
}

INLINE quad scene_means(const adaptive_view *v, int x, int row) {
    quad sums[3] = {0}, scene[3];
    NO_UNROLL
    for (int y = 4 * row; y < 4 * row + 4; y++) {
        load_colors(v, PREDICTED, x, y, scene);
        UNROLL
        for (int c = 0; c < 3; c++)
            sums[c] += quad_sum(scene[c] & in_view(v, x, y));
    }
    return pack_means(sums);
}

/* `kept` is all ones, or 0 when the scene is learnt anew. */
INLINE void choose_absorbed(const adaptive_view *v, int x, int row, quad held, quad still, quad pooled, quad kept) {
    const quad age = load_map(v, AGE, x, row), is_held = quad_where(held != 0);
    quad absorbed = quad_where((pooled & (u32)ONLY_LIGHT) != 0) & quad_where(still >= (u32)LIT_FRAMES) & ~is_held;
    quad former = load_map(v, FORMER, x, row), is_back = QUAD(0);
    if (quad_any(held)) {
        const quad stay = words_min(still, held), is_overdue = quad_where(held > (u32)v->job->hold_frames);
        const quad apart = quad_sum(quad_absdiff(load_map(v, MEANS, x, row), former) & 0xffffff);
        const quad replaced = find_ghosts(v, x, (row + 2) / 4, stay, age) | is_overdue;
        is_back = quad_where(former >> 24 != 0) & quad_where(stay != 0) & quad_where(apart < (u32)FORMER_MATCH);
        absorbed |= replaced | is_back;
        const quad remembers = replaced & quad_where(age >= (u32)REMEMBERED_AGE);
        if (quad_any(remembers))
            former = quad_select(remembers,
                                 scene_means(v, x, row) |
                                     quad_select(is_overdue, QUAD_WORDS(FOR_EVER), QUAD_WORDS(REMEMBERED_FRAMES)) << 24,
                                 former);
    }
    former &= ~is_back & kept;
    store_map(v, FORMER, x, row,
              former - (quad_where(former >> 24 != 0) & quad_where(former >> 24 != (u32)FOR_EVER) & 1U << 24));
    store_map(v, ABSORBED, x, row, absorbed);
    store_map(v, AGE, x, row,
              kept & quad_select(is_back, QUAD_WORDS(MOST_AGE),
                                 words_min(age + (~is_held & 1), QUAD_WORDS(MOST_AGE)) & ~absorbed));
}

INLINE void judge_blocks(const adaptive_view *v, int x, int row) {
    const quad held = load_map(v, HELD_FRAMES, x, row), still = load_map(v, STILL_FRAMES, x, row),
               pooled = load_map(v, POOLED, x, row);
    const quad is_free = quad_where(held == 0), kept = QUAD(v->state->light.action == RELEARN ? 0 : 255);
    const quad is_guarded = quad_where(still >= (u32)GUARD_FRAMES) &
                            quad_where(load_map(v, STRIP_VOTES, x, (row + 2) / 4) >> 16 > (u32)GUARD_VOTES);
    const quad is_clear = quad_where(sum_around(v, HELD_FRAMES, x, row, 1) == 0) & ~is_guarded &
                          quad_where((pooled & (u32)LONG_SHADOW) == 0);
    const quad restlessness = load_map(v, RESTLESSNESS, x, row);
    quad clutter = load_map(v, CLUTTER, x, row);
    choose_absorbed(v, x, row, held, still, pooled, kept);

    clutter += is_clear & words_sub(pooled & 0xffff, clutter) * (u32)CLUTTER_RISE >> 8;
    clutter -= is_free & (clutter * (u32)CLUTTER_FALL + 1023) >> 10;
    store_map(v, CLUTTER, x, row, kept & words_min(clutter, QUAD_WORDS(MOST_CLUTTER)));
    const quad risen =
        restlessness + (is_clear & quad_where((pooled & 0xffff) > (u32)STIRRED_POOLED) & (u32)STIRRED_RISE);
    store_map(v, RESTLESSNESS, x, row, kept & words_min(words_sub(risen, (risen >> 9) + 1), QUAD_WORDS(MOST_RESTLESS)));
    store_map(v, LEARNS, x, row, is_clear | (is_free & quad_where(restlessness > (u32)RESTLESS)));
}

/* Beyond the model's edge lies background. */
INLINE void write_masks(const adaptive_view *v, int x, int row) {
    const adaptive_job *job = v->job;
    const int count = job->width - x;
    quad masks[4];
    UNROLL
    for (int i = 0; i < 4; i++)
        masks[i] = quad_load_unaligned(plane_at(v, job->has_flags ? FLAGGED_MASK : CLEAN_MASK, x + v->state->dx,
                                                TP_CLAMP(4 * row + i + v->state->dy, 0, job->height - 1)));
    UNROLL
    for (int i = 0; i < 4; i++) {
        if (4 * row + i >= job->height)
            break;
        GLOBAL u8 *to = v->mask + (4 * row + i) * job->mask.stride + x;
#ifdef TP_VECTORS
        v_store_part(to, count, (vu8)masks[i]);
#else
        if (count >= 4 && ((size_t)to & 3) == 0) {
            quad_store(to, masks[i]);
        } else {
            NO_UNROLL
            for (int k = 0; k < TP_MIN(count, 4); k++)
                to[k] = (u8)(masks[i] >> 8 * k);
        }
#endif
    }
}

INLINE void start_spreads(const adaptive_view *v, int x, int y, quad where) {
    NO_UNROLL
    for (int c = 0; c < v->colors; c++) {
        const quad own = load_plane(v, plane_of(v, CURRENT) + c, x, y);
        quad steps[2] = {0};
        UNROLL
        for (int i = 0; i < 4; i++) {
            const int dx = i == 0 ? -1 : i == 1, dy = i == 2 ? -1 : i == 3;
            const quad seen = in_view(v, x + dx, y + dy),
                       other = quad_load_unaligned(plane_at(v, plane_of(v, CURRENT) + c, x + dx, y + dy));
            steps[0] = quad_max(steps[0], seen & quad_sub(other, own));
            steps[1] = quad_max(steps[1], seen & quad_sub(own, other));
        }
        UNROLL
        for (int side = 0; side < 2; side++) {
            GLOBAL u8 *spread = plane_at(v, plane_of(v, ABOVE + side) + c, x, y);
            quad_store(spread, quad_select(where,
                                           quad_add(quad_scale(steps[side], FIRST_SHARE),
                                                    QUAD(c ? FIRST_COLOR_SPREAD : FIRST_SPREAD)),
                                           quad_load(spread)));
        }
    }
}

INLINE void absorb_pixels(const adaptive_view *v, int x, int y, quad where) {
    quad current[3], unlit[3], median[3], scene[3];
    load_colors(v, CURRENT, x, y, current);
    load_colors(v, MEDIAN, x, y, median);
    load_colors(v, PREDICTED, x, y, scene);
    apply_gain(v, current, (128 * 128 + 64) / words_max(gain_at(v, x, y / 4), QUAD_WORDS(65)), unlit);
    UNROLL
    for (int c = 0; c < 3; c++) {
        median[c] = quad_select(where, unlit[c], median[c]);
        scene[c] = quad_select(where, current[c], scene[c]);
    }
    store_colors(v, MEDIAN, x, y, median);
    store_colors(v, PREDICTED, x, y, scene);
}

INLINE quad next_spread(quad spread, quad distance, quad learns, quad draws, int fall) {
    const quad excess = quad_sub(distance, spread);
    /* The rise is at most the excess, so the bytes do not carry. */
    const quad risen = spread + (quad_nonzero(excess) & QUAD(1)) + quad_scale(excess, SPREAD_RISE);
    return quad_select(learns, quad_sub(risen, quad_below(draws, quad_add(QUAD(fall), spread)) & QUAD(1)), spread);
}

INLINE void learn_pixels(const adaptive_view *v, int x, int y, quad where) {
    quad current[3], scene[3], median[3], above[3], below[3];
    load_colors(v, CURRENT, x, y, current);
    load_colors(v, PREDICTED, x, y, scene);
    load_colors(v, MEDIAN, x, y, median);
    load_colors(v, ABOVE, x, y, above);
    load_colors(v, BELOW, x, y, below);
    const quad learns = where & load_map(v, LEARNS, x, y / 4);
    const quad spreads = learns | (where & quad_nonzero(load_plane(v, EVIDENCE, x, y) & QUAD(SWAYS)));
    const int fall = v->state->age < WARM_UP_FRAMES ? 2 * SPREAD_FALL : SPREAD_FALL;
    quad draws = (quad)LANE_NUMBERS + tp_random_position(v->job->key, x, y);
    TP_MIX(draws);
    UNROLL
    for (int c = 0; c < 3; c++)
        if (c < v->colors) {
            const quad over = quad_sub(current[c], scene[c]), under = quad_sub(scene[c], current[c]);
            const quad up = quad_nonzero(over) & learns & QUAD(1), down = quad_nonzero(under) & learns & QUAD(1);
            above[c] = next_spread(above[c], over, spreads, draws, fall);
            below[c] = next_spread(below[c], under, spreads, draws, fall);
            median[c] = quad_sub(quad_add(median[c], up), down);
            scene[c] += up - down;
        }
    store_colors(v, MEDIAN, x, y, median);
    store_colors(v, PREDICTED, x, y, scene);
    store_colors(v, ABOVE, x, y, above);
    store_colors(v, BELOW, x, y, below);
}

/* A stretch of a row of blocks. The CPU takes whole rows, so that it goes through memory in order. */
INLINE void learn_blocks(const adaptive_view *v, int first, int end, int row) {
    const int action = v->state->light.action;
    for (int x = first; x < end; x += 4 * LANES)
        write_masks(v, x, row);
    if (action == SKIP || action == COVERED)
        return;
    for (int x = first; x < end; x += 4 * LANES)
        judge_blocks(v, x, row);
    NO_UNROLL
    for (int y = 4 * row; y < TP_MIN(4 * row + 4, v->job->height); y++) {
        const bool learns = action != RELEARN && row_learns(v, y);
        for (int x = first; x < end; x += 4 * LANES) {
            const quad absorbed = action == RELEARN ? QUAD(255) : load_map(v, ABSORBED, x, row);
            if (quad_any(absorbed)) {
                start_spreads(v, x, y,
                              absorbed & in_view(v, x, y) &
                                  quad_where(load_map(v, RESTLESSNESS, x, row) <= (u32)RESTLESS));
                absorb_pixels(v, x, y, absorbed & in_view(v, x, y));
            }
            if (learns)
                learn_pixels(v, x, y, ~absorbed & in_view(v, x, y));
        }
    }
}

#endif

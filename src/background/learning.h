/* Which foreground becomes background, and what the background learns. */
#ifndef TP_LEARNING_H
#define TP_LEARNING_H

#include "background/lighting.h"
#include "background/rare_rows.h"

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
    UNROLL
    for (int y = 4 * row; y < 4 * row + 4; y++) {
        load_colors(v, PREDICTED, x, y, scene);
        UNROLL
        for (int c = 0; c < 3; c++)
            sums[c] += quad_sum(scene[c] & in_view(v, x, y));
    }
    return pack_means(sums);
}

/* `kept` is all ones, or 0 when the scene is learnt anew. */
INLINE quad choose_absorbed(const adaptive_view *v, int x, int row, quad held, quad still, quad pooled, quad kept) {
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
    store_map(v, AGE, x, row,
              kept & quad_select(is_back, QUAD_WORDS(MOST_AGE),
                                 words_min(age + (~is_held & 1), QUAD_WORDS(MOST_AGE)) & ~absorbed));
    return absorbed;
}

/* Gives those that are absorbed. */
INLINE quad judge_blocks(const adaptive_view *v, int x, int row, quad *learns) {
    const quad held = load_map(v, HELD_FRAMES, x, row), still = load_map(v, STILL_FRAMES, x, row),
               pooled = load_map(v, POOLED, x, row);
    const quad is_free = quad_where(held == 0), kept = QUAD(v->action == RELEARN ? 0 : 255);
    const quad is_guarded = quad_where(still >= (u32)GUARD_FRAMES) &
                            quad_where(load_map(v, STRIP_VOTES, x, (row + 2) / 4) >> 16 > (u32)GUARD_VOTES);
    const quad is_clear = quad_where(sum_around(v, HELD_FRAMES, x, row, 1) == 0) & ~is_guarded &
                          quad_where((pooled & (u32)LONG_SHADOW) == 0);
    const quad restlessness = load_map(v, RESTLESSNESS, x, row);
    quad clutter = load_map(v, CLUTTER, x, row);
    const quad absorbed = choose_absorbed(v, x, row, held, still, pooled, kept) | ~kept;

    clutter += is_clear & words_sub(pooled & 0xffff, clutter) * (u32)CLUTTER_RISE >> 8;
    clutter -= is_free & (clutter * (u32)CLUTTER_FALL + 1023) >> 10;
    store_map(v, CLUTTER, x, row, kept & words_min(clutter, QUAD_WORDS(MOST_CLUTTER)));
    const quad risen =
        restlessness + (is_clear & quad_where((pooled & 0xffff) > (u32)STIRRED_POOLED) & (u32)STIRRED_RISE);
    store_map(v, RESTLESSNESS, x, row, kept & words_min(words_sub(risen, (risen >> 9) + 1), QUAD_WORDS(MOST_RESTLESS)));
    *learns = is_clear | (is_free & quad_where(restlessness > (u32)RESTLESS));
    return absorbed;
}

/* Beyond the model's edge lies background. */
INLINE void write_masks(const adaptive_view *v, int x, int row) {
    const adaptive_job *job = v->job;
    const int count = job->width - x;
    quad masks[4];
    UNROLL
    for (int i = 0; i < 4; i++)
        masks[i] = load_shifted(v, job->has_flags ? FLAGGED_MASK : CLEAN_MASK, x + v->dx,
                                TP_CLAMP(4 * row + i + v->dy, 0, job->height - 1));
    UNROLL
    for (int i = 0; i < 4; i++) {
        if (4 * row + i >= job->height)
            break;
        GLOBAL u8 *to = v->mask + (4 * row + i) * job->mask.stride + x;
#ifdef TP_VECTORS
        v_prefetch((uintptr_t)to + 4 * job->mask.stride, V_BYTES);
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

INLINE quad first_spread(quad step, int color) {
    return quad_add(quad_scale(step, FIRST_SHARE), QUAD(color ? FIRST_COLOR_SPREAD : FIRST_SPREAD));
}

INLINE quad absorb_pixels(const adaptive_view *v, int x, int y, quad absorbed) {
    const quad where = absorbed & in_view(v, x, y), gain = gain_at(v, x, y / 4);
    const quad starts = where & quad_where(load_map(v, RESTLESSNESS, x, y / 4) <= (u32)RESTLESS);
    quad current[3], unlit[3], median[3], scene[3], above[3], below[3], seen[4];
    UNROLL
    for (int i = 0; i < 4; i++)
        seen[i] = in_view(v, x + (i == 1) - (i == 0), y + (i == 3) - (i == 2));
    load_colors(v, CURRENT, x, y, current);
    load_colors(v, MEDIAN, x, y, median);
    load_colors(v, PREDICTED, x, y, scene);
    load_colors(v, ABOVE, x, y, above);
    load_colors(v, BELOW, x, y, below);
    apply_gain(v, current, (128 * 128 + 64) / words_max(gain, QUAD_WORDS(65)), unlit);
    UNROLL
    for (int c = 0; c < 3; c++)
        if (c < v->colors) {
            quad most = current[c], least = current[c];
            UNROLL
            for (int i = 0; i < 4; i++) {
                const quad other =
                    load_shifted(v, plane_of(v, CURRENT) + c, x + (i == 1) - (i == 0), y + (i == 3) - (i == 2));
                most = quad_max(most, other & seen[i]);
                least = quad_min(least, other | ~seen[i]);
            }
            above[c] = quad_select(starts, first_spread(most - current[c], c), above[c]);
            below[c] = quad_select(starts, first_spread(current[c] - least, c), below[c]);
            median[c] = quad_select(where, unlit[c], median[c]);
            scene[c] = quad_select(where, current[c], scene[c]);
        }
    store_colors(v, MEDIAN, x, y, median);
    store_colors(v, PREDICTED, x, y, scene);
    store_colors(v, ABOVE, x, y, above);
    store_colors(v, BELOW, x, y, below);
    return QUAD(0);
}

/* A spread falls by a level if it is at least `least_falling`. */
INLINE quad next_spread(quad spread, quad distance, quad learns, quad least_falling) {
    const quad excess = quad_sub(distance, spread);
    /* The rise is at most the excess, so the bytes do not carry. */
    const quad risen = spread + (quad_nonzero(excess) & QUAD(1)) + quad_scale(excess, SPREAD_RISE);
    return quad_select(learns, quad_sub(risen, ~quad_below(spread, least_falling) & QUAD(1)), spread);
}

INLINE void learn_pixels(const adaptive_view *v, int x, int y, quad where, quad block_learns) {
    quad current[3], scene[3], median[3], above[3], below[3];
    load_colors(v, CURRENT, x, y, current);
    load_colors(v, PREDICTED, x, y, scene);
    load_colors(v, MEDIAN, x, y, median);
    load_colors(v, ABOVE, x, y, above);
    load_colors(v, BELOW, x, y, below);
    const quad learns = where & block_learns;
    const quad spreads = learns | (where & quad_nonzero(load_plane(v, EVIDENCE, x, y) & QUAD(SWAYS)));
    const int fall = v->age < WARM_UP_FRAMES ? 2 * SPREAD_FALL : SPREAD_FALL;
    quad draws = (quad)LANE_NUMBERS + tp_random_position(v->job->key, x, y);
    TP_MIX(draws);
    const quad least_falling = quad_sub(draws, QUAD(fall - 1));
    UNROLL
    for (int c = 0; c < 3; c++)
        if (c < v->colors) {
            const quad over = quad_sub(current[c], scene[c]), under = over + scene[c] - current[c];
            const quad up = quad_nonzero(over) & learns & QUAD(1), down = quad_nonzero(under) & learns & QUAD(1);
            above[c] = next_spread(above[c], over, spreads, least_falling);
            below[c] = next_spread(below[c], under, spreads, least_falling);
            median[c] = quad_sub(quad_add(median[c], up), down);
            scene[c] += up - down;
        }
    store_colors(v, MEDIAN, x, y, median);
    store_colors(v, PREDICTED, x, y, scene);
    store_colors(v, ABOVE, x, y, above);
    store_colors(v, BELOW, x, y, below);
}

INLINE bool learns_nothing(const adaptive_view *v) { return v->action == SKIP || v->action == COVERED; }

/* A CPU takes these steps each along a whole row of blocks: see adaptive_simd.c. */
INLINE void learn_blocks(const adaptive_view *v, int x, int row) {
    const int step = learning_step(v), first = first_learning_row(v, 4 * row),
              end = TP_MIN(4 * row + 4, v->job->height);
    write_masks(v, x, row);
    if (learns_nothing(v))
        return;
    quad learns;
    const quad absorbed = judge_blocks(v, x, row, &learns);
    NO_UNROLL
    for (int y = first; y < end; y += step)
        learn_pixels(v, x, y, ~absorbed & in_view(v, x, y), learns);
    ON_ROWS(absorb_pixels, v, x, row, absorbed)
}

#endif

/* Whether the mask ends at an edge of the frame, as an object does, or at an edge of the model, as a ghost does. */
#ifndef TP_OUTLINES_H
#define TP_OUTLINES_H

#include "background/rare_rows.h"

/* Counts for each pixel. The last two are for the watcher's flags. */
typedef struct outline_votes {
    quad ghost, faint, object, sharp, soft;
} outline_votes;

INLINE void vote_across(const adaptive_view *v, int x, int y, int dx, int dy, quad inside, quad crosses,
                        outline_votes *votes) {
    quad now[2][3], before[2][3];
    UNROLL
    for (int i = 0; i < 2; i++) {
        load_colors(v, CURRENT, x + i * dx, y + i * dy, now[i]);
        load_colors(v, PREDICTED, x + i * dx, y + i * dy, before[i]);
    }
    const quad errors[] = {quad_absdiff(now[0][0], before[0][0]), quad_absdiff(now[1][0], before[1][0])};
    const quad is_step =
        quad_below(quad_select(inside, errors[1], errors[0]),
                   quad_add(QUAD(OUTSIDE_MATCH), quad_scale(quad_select(inside, errors[0], errors[1]), OUTSIDE_SHARE)));
    const quad edge = total_distance(now[0], now[1]), old_edge = total_distance(before[0], before[1]);
    const quad is_ghost =
        quad_below(quad_add(quad_scale(edge, GHOST_EDGE_SHARE), QUAD(by_radius(v->job, GHOST_EDGE))), old_edge);
    const quad is_object =
        quad_below(quad_add(quad_scale(old_edge, OBJECT_EDGE_SHARE), QUAD(by_radius(v->job, OBJECT_EDGE))), edge);
    const quad is_faint = ~is_ghost & ~is_object & quad_below(edge, QUAD(by_radius(v->job, FAINT_EDGE)));
    const quad counts = crosses & row_in_view(v, y) & row_in_view(v, y + dy) & QUAD(1);
    votes->ghost += counts & is_step & is_ghost;
    votes->faint += counts & is_step & is_faint;
    votes->object += counts & is_object;
    votes->sharp += counts & is_step & is_object;
    votes->soft += counts & (is_ghost | is_faint | (is_object & ~is_step));
}

/* The row's votes in a byte each: for a ghost, for an object, and the sharp and the soft ones. */
INLINE quad vote_in_row(const adaptive_view *v, int x, int y, quad where) {
    const quad mask = load_plane(v, CLEAN_MASK, x, y), seen = columns_in_view(v, x);
    const quad across = mask ^ load_plane(v, CLEAN_MASK, x + 4, y), down = mask ^ load_plane(v, CLEAN_MASK, x, y + 4);
    outline_votes votes = {0};
    vote_across(v, x, y, 4, 0, mask, across & seen & columns_in_view(v, x + 4), &votes);
    vote_across(v, x, y, 0, 4, mask, down & seen, &votes);
    return quad_sum(votes.ghost * (u32)VOTE + votes.faint) | quad_sum(votes.object) * (u32)VOTE << 8 |
           quad_sum(votes.sharp) << 16 | quad_sum(votes.soft) << 24;
}

INLINE void write_flags(const adaptive_view *v, int x, int row, const quad *masks, quad votes, quad still) {
    const quad sharp = votes >> 16 & 255, soft = votes >> 24;
    const quad flags = QUAD(TP_FOREGROUND) | (quad_where(still == 0) & QUAD(TP_HAS_CHANGED)) |
                       (quad_where(sharp > soft) & QUAD(TP_SHARP_OUTLINE)) |
                       (quad_where(sharp < soft) & QUAD(TP_SOFT_OUTLINE));
    UNROLL
    for (int i = 0; i < 4; i++) {
        quad current[3], scene[3], contrast = QUAD(0);
        if (quad_any(masks[i])) {
            load_colors(v, CURRENT, x, 4 * row + i, current);
            load_colors(v, PREDICTED, x, 4 * row + i, scene);
            contrast =
                quad_min(quad_add(total_distance(current, scene), QUAD(4)), QUAD(TP_CONTRAST)) & QUAD(TP_CONTRAST);
        }
        quad_store(plane_at(v, FLAGGED_MASK, x, 4 * row + i), masks[i] & (flags | contrast));
    }
}

INLINE void vote_on_outlines(const adaptive_view *v, int x, int row) {
    prefetch_maps(v, 1 << STILL_FRAMES | 1 << HELD_FRAMES | 1 << OUTLINE_VOTES, x, row);
    prefetch_blocks(v, CLEAN_MASK, 1, x, row + 1);
    quad masks[4], any = QUAD(0), outline = QUAD(0), votes = QUAD(0);
    UNROLL
    for (int i = 0; i < 4; i++) {
        const int y = 4 * row + i;
        any |= masks[i] = load_plane(v, CLEAN_MASK, x, y);
        outline |= as_row_bit(
            (masks[i] ^ load_plane(v, CLEAN_MASK, x + 4, y)) | (masks[i] ^ load_plane(v, CLEAN_MASK, x, y + 4)), i);
    }
    const quad still = load_map(v, STILL_FRAMES, x, row), held = load_map(v, HELD_FRAMES, x, row);
    ADD_OVER_ROWS(votes, vote_in_row, v, x, row, outline)
    store_map(v, OUTLINE_VOTES, x, row,
              (quad_where(still >= (u32)VOTING_FRAMES) & votes & 255) | (votes & 0xff00) << 8);
    store_map(v, HELD_FRAMES, x, row, (held + 1) & quad_where(any != 0));
    if (v->job->has_flags)
        write_flags(v, x, row, masks, votes, still);
}

#endif

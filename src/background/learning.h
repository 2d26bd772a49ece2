/* Only the background learns, so an object that stops stays an object. What is wrongly foreground, such as the ghost of
 * something that has left, shows at its outline: the edge there is in the model, and not in the frame. */
#ifndef TP_LEARNING_H
#define TP_LEARNING_H

#include "background/adaptive.h"

enum {
    LEARNING_ROWS = 4,   /* One row in so many learns in a frame, which saves most of the traffic to memory. */
    WARM_UP_FRAMES = 32, /* At first, all of them do. */
    FIRST_NOISE = 8,
    FAINT_EDGE = 10,
    SURE_GHOST_FRAMES = 4,
    GRADUAL_FRAMES = 20,
};

INLINE quad edge_between(const adaptive_view *v, int plane, int x, int y, int dx, int dy) {
    quad a[3], b[3];
    load_colors(v, plane, x, y, a);
    load_colors(v, plane, x + dx, y + dy, b);
    return quad_add(quad_absdiff(a[0], b[0]), color_distance(a, b));
}

INLINE void vote_across(const adaptive_view *v, int x, int y, int dx, int dy, quad columns, quad *ghost, quad *object) {
    const quad inside = load_plane(v, CLEAN_MASK, x, y), crosses = inside ^ load_plane(v, CLEAN_MASK, x + dx, y + dy);
    const quad own = load_plane(v, EVIDENCE, x, y), other = load_plane(v, EVIDENCE, x + dx, y + dy);
    const quad counts = crosses & quad_nonzero(quad_select(inside, own, other)) & columns & row_in_view(v, y) &
                        row_in_view(v, y + dy) & QUAD(1);
    const quad edge = edge_between(v, CURRENT, x, y, dx, dy),
               old_edge = edge_between(v, sample_plane(v, 0), x, y, dx, dy);
    const quad faint = quad_below(edge, by_radius(v, FAINT_EDGE));
    *ghost += counts & (faint | quad_below(quad_twice(edge), old_edge));
    *object += counts & ~faint & quad_below(old_edge, edge);
}

INLINE quad foreground_blocks(const adaptive_view *v, int x, int row) {
    quad foreground = QUAD(0);
    UNROLL
    for (int i = 0; i < 4; i++)
        foreground |= load_plane(v, CLEAN_MASK, x, 4 * row + i);
    return quad_where(foreground != 0);
}

INLINE void vote_on_ghosts(const adaptive_view *v, int x, int row) {
    quad ghost = QUAD(0), object = QUAD(0), outline = QUAD(0), jumped = quad_load(map_at(v, HAS_JUMPED, x, row));
    const quad foreground = foreground_blocks(v, x, row);
    UNROLL
    for (int i = 0; i < 4; i++) {
        const int y = 4 * row + i;
        const quad own = load_plane(v, CLEAN_MASK, x, y);
        outline |= (own ^ load_plane(v, CLEAN_MASK, x + 4, y)) | (own ^ load_plane(v, CLEAN_MASK, x, y + 4));
        jumped |= load_plane(v, EVIDENCE, x, y) & QUAD(JUMPED);
    }
    if (quad_any(outline)) {
        const quad seen = columns_in_view(v, x), both_seen = seen & columns_in_view(v, x + 4);
        UNROLL
        for (int i = 0; i < 4; i++) {
            vote_across(v, x, 4 * row + i, 4, 0, both_seen, &ghost, &object);
            vote_across(v, x, 4 * row + i, 0, 4, seen, &ghost, &object);
        }
    }
    quad_store(map_at(v, GHOST_VOTES, x, row), count_votes(ghost, object));
    quad_store(map_at(v, HAS_JUMPED, x, row), jumped & foreground);
}

/* Adds one to a map where the condition holds, and clears it elsewhere. */
INLINE quad count_frames(const adaptive_view *v, int map, int x, int row, quad holds) {
    const quad frames = (quad_load(map_at(v, map, x, row)) + 1) & holds;
    quad_store(map_at(v, map, x, row), frames);
    return frames;
}

/* The blocks whose foreground becomes background. */
INLINE quad absorbed_blocks(const adaptive_view *v, int x, int row) {
    const quad foreground = foreground_blocks(v, x, row),
               held_frames = count_frames(v, HELD_FRAMES, x, row, foreground);
    quad is_ghost = QUAD(0), is_gradual = QUAD(0);
    if (quad_any(foreground)) {
        const quad votes = sum_around(v, GHOST_VOTES, x, row, 3);
        is_ghost = foreground & quad_where((votes & 0xffff) > (votes >> 16) * 2 + 8);
        /* Such as a patch of sun. An object makes pixels jump from one frame to the next as it arrives. */
        is_gradual = quad_where(held_frames > GRADUAL_FRAMES) & quad_where(sum_around(v, HAS_JUMPED, x, row, 1) == 0);
    }
    const quad ghost_frames = count_frames(v, GHOST_FRAMES, x, row, is_ghost);
    return is_gradual | quad_where(ghost_frames >= SURE_GHOST_FRAMES) |
           quad_where(held_frames > (u32)v->job->hold_frames);
}

/* Of each pixel's neighbour in one of nine places, or its own where the frame does not show that. */
INLINE void load_neighbours(const adaptive_view *v, int x, int y, int place, quad wanted, const quad *current,
                            quad *values) {
    x += place % 3 - 1;
    y += place / 3 - 1;
    const quad usable = wanted & in_view(v, x, y);
    UNROLL
    for (int c = 0; c < 3; c++)
        values[c] = c < v->colors ? quad_select(usable, quad_load_unaligned(plane_at(v, CURRENT + c, x, y)), current[c])
                                  : current[c];
}

INLINE void seed_samples(const adaptive_view *v, int x, int y, quad where, const quad *current, bool from_neighbours) {
    NO_UNROLL
    for (int sample = 0; sample <= v->job->samples; sample++) {
        quad values[3];
        load_neighbours(v, x, y, (sample + 4) % 9, QUAD(from_neighbours ? 255 : 0), current, values);
        store_colors(v, sample_plane(v, sample), x, y, where, values);
    }
}

INLINE quad step_towards(quad value, quad target, quad steps) {
    return quad_min(quad_max(target, quad_sub(value, steps)), quad_add(value, steps));
}

INLINE void learn_background(const adaptive_view *v, int x, int y, u32 row_key, quad learns, const quad *current) {
    const adaptive_job *job = v->job;
    const int plane = sample_plane(v, 1 + (int)((row_key >> 8 & 0xfff) * (u32)job->samples >> 12));
    const int place = (int)((row_key >> 20) * 9 >> 12);
    quad draws = (quad)LANE_NUMBERS + tp_random_position(job->key, x, y), values[3];
    TP_MIX(draws);

    /* The noise is the median distance to a sample, in quarters. */
    load_colors(v, plane, x, y, values);
    const quad distances[] = {quad_absdiff(current[0], values[0]), color_distance(current, values)};
    const quad steps = learns & QUAD(2);
    UNROLL
    for (int i = 0; i < 2; i++)
        quad_store(plane_at(v, NOISE + i, x, y),
                   step_towards(load_plane(v, NOISE + i, x, y), quad_twice(quad_twice(distances[i])), steps));

    /* A value that the samples lack is always taken, so noisy pixels learn faster. */
    const quad is_new = quad_nonzero(load_plane(v, EVIDENCE, x, y));
    const quad takes = is_new | quad_below(draws, QUAD(v->state->age < WARM_UP_FRAMES ? 255 : job->update_chance));
    const quad beside = quad_load_unaligned(plane_at(v, CLEAN_MASK, x + place % 3 - 1, y + place / 3 - 1));
    load_neighbours(v, x, y, place, ~is_new & ~beside & quad_nonzero(draws & QUAD(1)), current, values);
    store_colors(v, plane, x, y, learns & takes, values);

    load_colors(v, sample_plane(v, 0), x, y, values);
    UNROLL
    for (int c = 0; c < 3; c++)
        values[c] = step_towards(values[c], current[c], QUAD(1));
    store_colors(v, sample_plane(v, 0), x, y, learns, values);
}

/* Beyond the model's edge lies background. */
INLINE void write_masks(const adaptive_view *v, int x, int row) {
    const adaptive_job *job = v->job;
    const int count = job->width - x;
    quad masks[4];
    UNROLL
    for (int i = 0; i < 4; i++)
        masks[i] = quad_load_unaligned(
            plane_at(v, CLEAN_MASK, x + v->state->dx, TP_CLAMP(4 * row + i + v->state->dy, 0, job->height - 1)));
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

INLINE void learn_pixels(const adaptive_view *v, int x, int y, int action, quad absorbed) {
    const u32 row_key = tp_mix(~v->job->key + y);
    const bool row_learns = row_key % LEARNING_ROWS == 0 || v->state->age < WARM_UP_FRAMES;
    if (action != RELEARN && !row_learns && !quad_any(absorbed))
        return;
    quad current[3];
    load_colors(v, CURRENT, x, y, current);
    const quad seen = in_view(v, x, y), foreground = load_plane(v, CLEAN_MASK, x, y);
    if (action == RELEARN) {
        seed_samples(v, x, y, seen, current, true);
        quad_store(plane_at(v, NOISE, x, y), QUAD(FIRST_NOISE));
        quad_store(plane_at(v, NOISE + 1, x, y), QUAD(FIRST_NOISE / 2));
        return;
    }
    if (quad_any(absorbed & foreground))
        seed_samples(v, x, y, absorbed & foreground & seen, current, false);
    if (row_learns)
        learn_background(v, x, y, row_key, seen & ~foreground, current);
}

/* A stretch of a row of blocks. The CPU takes whole rows, so that it goes through memory in order. */
INLINE void learn_blocks(const adaptive_view *v, int first, int end, int row) {
    const int action = v->state->light.action;
    for (int x = first; x < end; x += 4 * LANES) {
        write_masks(v, x, row);
        if (action != SKIP)
            quad_store(map_at(v, ABSORBED, x, row), absorbed_blocks(v, x, row));
    }
    NO_UNROLL
    for (int y = 4 * row; action != SKIP && y < TP_MIN(4 * row + 4, v->job->height); y++)
        for (int x = first; x < end; x += 4 * LANES)
            learn_pixels(v, x, y, action, quad_load(map_at(v, ABSORBED, x, row)));
}

/* Back from the model's colours, into the job's frame. */
INLINE void draw_scene(const adaptive_view *v, int x, int y) {
    const adaptive_job *job = v->job;
    for (int i = x; i < TP_MIN(x + 4 * LANES, job->width); i++) {
        GLOBAL const u8 *median = plane_at(v, sample_plane(v, 0), i, y);
        GLOBAL u8 *pixel = v->frame + y * job->frame.stride + i * job->channels;
        const int first = v->colors > 1 ? *plane_at(v, sample_plane(v, 0) + 1, i, y) - 128 : 0;
        const int third = v->colors > 1 ? *plane_at(v, sample_plane(v, 0) + 2, i, y) - 128 : 0;
        const int green = *median - ((first + third + 1) >> 1),
                  values[] = {green + 2 * first, green, green + 2 * third, 255};
        UNROLL
        for (int c = 0; c < 4; c++)
            if (c < job->channels)
                pixel[c] = (u8)TP_CLAMP(values[c], 0, 255);
    }
}

#endif
